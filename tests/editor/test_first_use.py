"""From installing the .vsix to a first result, past each thing that can be missing."""

import os
import sys
from pathlib import Path

import pytest

from tests.editor.harness import vscode
from tests.editor.shop import TESTS, Shop, line_of
from tests.editor.tools import until
from tests.editor.window import REDUCED, SOURCE


@pytest.fixture
def shop(tmp_path):
    shop = Shop(tmp_path / "shop")
    shop.pytest()
    return shop


@pytest.fixture
def machine(tmp_path):
    """All that is on the window's PATH, which has no Python at first, and pip's settings."""
    folder = tmp_path / "machine"
    folder.mkdir()
    for source in map(Path, os.get_exec_path()):
        for tool in ("git", "ps", "sh"):
            if (source / tool).exists() and not (folder / tool).exists():
                (folder / tool).symlink_to(source / tool)
    return folder


@pytest.fixture
def window(vsix, shop, machine):
    env = {"PATH": str(machine)}
    with vscode(vsix, shop.root, env=env, ask_trust=True) as window:
        yield window


def install_python(machine, *, online):
    """A Python whose new environments can reach the package index, or cannot."""
    offline = """
        [ "$3" = venv ] && printf '[install]\\nno-index = true\\n' >"$4/pip.conf"
    """
    script = machine / "python3"
    script.write_text(f'#!/bin/sh\n{"" if online else offline}\nexec "{sys.executable}" "$@"\n')
    script.chmod(0o755)


def test_install_and_go(window, shop, machine):
    storage = window.profile / "data/User/globalStorage/paredown.paredown"
    window.open(shop.file)
    window.page.wait_for_selector(".statusbar-item :text('Restricted Mode')")
    offered = window.commands_like("Minimize failing test")
    assert not any("paredown" in title for title in offered)
    assert not window.messages() and not storage.exists()

    window.palette("Workspaces: Manage Workspace Trust")
    window.page.locator(".workspace-trust-editor .monaco-button", has_text="Trust").first.click()
    assert "Install one" in window.message("needs Python 3.11 or newer")
    window.keys.press("Escape")

    install_python(machine, online=False)
    window.palette("Notifications: Clear All Notifications")
    window.open(shop.file)
    window.palette("paredown: Find failing tests in this file")
    window.message("Setting up paredown")
    assert "Check your network" in window.message("could not download")
    assert not list(storage.iterdir())

    install_python(machine, online=True)
    window.click_button("Try again")
    window.message("only this once")
    until(window.lenses, patience=600)
    assert len(list(storage.iterdir())) == 1

    shop.hold()
    window.go_to(line_of("ring twice"))
    window.light_bulb("Minimize failing test")
    seen = [until(lambda: window.text(REDUCED), TESTS.__eq__)]
    while len(seen) < 3:
        shrunk, step = (lambda text: 0 < len(text) < len(seen[-1])), (lambda: shop.step(pause=1))
        seen.append(until(lambda: window.text(REDUCED), shrunk, meanwhile=step))
    until(window.lenses, lambda rows: "· Stop" in str(rows))
    shop.release()

    window.message("test_bulk_order: 37 → ")
    window.click_button("More…")
    window.choose("Replace file")
    window.message("Its 3 other tests will go.")
    window.click_button("Replace")
    until(window.text, lambda text: text == window.text(REDUCED))
    assert "def test_bulk_order" in window.text() and "note" not in window.text()
    window.focus(SOURCE)
    window.keys.press("Control+z")
    until(window.whole_text, TESTS.__eq__)
    assert shop.file.read_text() == TESTS

    window.set({"paredown.serverPath": "no/such/paredown"})
    window.message("paredown.serverPath names no executable")
