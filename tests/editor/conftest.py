import json
import re
import sys
from pathlib import Path

import pytest

from tests.editor.harness import package, vscode
from tests.editor.shop import Shop, commit_all
from tests.editor.tools import ROOT, SERVER


def pytest_itemcollected(item):
    """These share windows, and the .vsix in dist/, and so one process."""
    item.add_marker(pytest.mark.xdist_group("dist"))


@pytest.fixture(scope="session")
def vsix():
    return package()


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """In its second folder, the Python extension has selected an interpreter of its own."""
    root = tmp_path_factory.mktemp("workspace")
    (root / "first").mkdir()
    (root / "second/.vscode").mkdir(parents=True)
    python = root / "selected-python"
    python.write_text(f'#!/bin/sh\nexport SELECTED=1\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    (root / "second/.vscode/settings.json").write_text(
        json.dumps({"python.defaultInterpreterPath": str(python)})
    )
    (root / "both.code-workspace").write_text(
        json.dumps({"folders": [{"path": "first"}, {"path": "second"}]})
    )
    return root


@pytest.fixture(scope="module")
def shared_window(vsix, workspace):
    """It has two workspace folders, and each test makes a project of its own in one."""
    settings = {"paredown.serverPath": str(SERVER)}
    beside = [Path(__file__).with_name("python-stand-in")]
    with vscode(
        vsix, workspace / "both.code-workspace", settings=settings, beside=beside
    ) as window:
        yield window


@pytest.fixture
def window(shared_window):
    yield shared_window
    shared_window.tidy()


@pytest.fixture
def open_shop(window, workspace, request):
    """Makes a project nested in a workspace folder, and opens its tests."""
    shops = []

    def open_shop(*arguments, folder="first", **more):
        name = re.sub(r"\W", "_", request.node.name)[5:45]
        shops.append(Shop(workspace / folder / name, *arguments, **more))
        window.open(shops[-1].file)
        return shops[-1]

    yield open_shop
    for shop in shops:
        shop.release()


@pytest.fixture
def project(workspace, request):
    """Makes a project of files, whose last commit lacks the bug: `(file, good, bad)`."""

    def project(files, bug):
        root = workspace / "first" / re.sub(r"\W", "_", request.node.name)[5:45]
        root.mkdir()
        for name, text in files.items():
            (root / name).write_text(text)
        commit_all(root)
        (root / bug[0]).write_text(files[bug[0]].replace(*bug[1:]))
        return root

    return project


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """A failing test leaves a picture of its window in dist/screenshots."""
    try:
        return (yield)
    except Exception:
        if window := item.funcargs.get("window"):
            name = re.sub(r"\W", "_", item.name)
            window.page.screenshot(path=ROOT / "dist/screenshots" / f"{name}.png")
        raise
