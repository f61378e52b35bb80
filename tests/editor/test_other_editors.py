"""Neovim and Helix, set up exactly as docs/editors.md says."""

import os
import re
import subprocess
import time
from pathlib import Path

import pytest

from tests.editor.shop import TESTS, Shop, line_of
from tests.editor.tools import PATIENCE, ROOT, SERVER, program, until


def documented(language):
    page = (ROOT / "docs/editors.md").read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


@pytest.fixture
def env(tmp_path):
    homes = {
        f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CACHE", "CONFIG", "DATA", "STATE")
    }
    return {**os.environ, **homes, "PATH": f"{SERVER.parent}{os.pathsep}{os.environ['PATH']}"}


def test_neovim(tmp_path, env):
    shop = Shop(tmp_path / "shop", TESTS.replace("pencil", "✏️ pencil 🎉"))
    shop.pytest()
    shop.hold()
    (tmp_path / "init.lua").write_text(documented("lua"), encoding="utf-8")
    script = Path(__file__).with_name("neovim.lua")
    command = [
        program("nvim"),
        "-n",
        "-u",
        tmp_path / "init.lua",
        "-l",
        script,
        shop.file,
        shop.turnstile,
        str(PATIENCE),
    ]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=3 * PATIENCE)
    assert (done.returncode, done.stdout) == (0, "all seen"), done.stderr


def test_helix(tmp_path, env):
    shop = Shop(tmp_path / "shop")
    settings = Path(env["XDG_CONFIG_HOME"], "helix/languages.toml")
    settings.parent.mkdir(parents=True)
    settings.write_text(documented("toml"))
    # One key, since a busy Helix reads Escape and the key after it as a single chord.
    settings.with_name("config.toml").write_text('[keys.normal]\nF2 = "code_action"\n')
    helix = [program("hx"), f"{shop.file}:{line_of('ring twice') + 1}"]

    def tmux(*arguments):
        command = [program("tmux"), "-u", "-f", os.devnull, "-S", "tmux", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=env, check=True, capture_output=True, text=True
        ).stdout

    def screen():
        return tmux("capture-pane", "-p")

    def choose(title):
        def list_actions():
            tmux("send-keys", "F2")
            time.sleep(1)

        until(screen, lambda text: title in text, meanwhile=list_actions)

    tmux("new-session", "-d", "-x", "160", "-y", "50", "-c", shop.root, *helix)
    try:
        until(screen, lambda text: "NOR" in text)
        choose("Minimize failing test")
        tmux("send-keys", "Enter")
        until(screen, lambda text: "test_cart.min.py" in text)
        until(screen, lambda text: "37 → " in text)
        until(screen, lambda text: (text.count("ring twice"), text.count("() == 24")) == (1, 2))
        choose("Add to file")
        tmux("send-keys", "Enter")
        until(screen, lambda text: "def test_bulk_order_minimal():" in text)
    finally:
        tmux("kill-server")
