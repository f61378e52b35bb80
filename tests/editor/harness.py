"""Starts real VS Code (code-server, in Chromium) with the packaged extension installed."""

import contextlib
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlencode

import psutil
from playwright.sync_api import sync_playwright

from tests.editor.tools import PATIENCE, ROOT, program, until
from tests.editor.window import Window, change_settings

SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "json.schemaDownload.enable": False,
    "remote.autoForwardPorts": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def package():
    """Build the .vsix as a release would."""
    subprocess.run([program("npm"), "run", "--silent", "package"], cwd=ROOT, check=True)
    return max(ROOT.glob("dist/*.vsix"), key=os.path.getmtime)


@contextlib.contextmanager
def vscode(
    vsix, workspace, *, settings=None, env=None, ask_trust=False, beside=(), size=(1440, 900)
):
    """A window on a folder or a .code-workspace file. `beside` are folders of more extensions."""
    launcher, chromium = (
        program("code-server"),
        program("chromium", "chromium-browser", "google-chrome"),
    )
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name,
        contextlib.ExitStack() as stack,
    ):
        profile = Path(name)
        change_settings(profile, SETTINGS | (settings or {}))
        for extension in beside:
            shutil.copytree(extension, profile / "extensions" / extension.name)
        address = stack.enter_context(_serve(launcher, profile, vsix, env or {}, ask_trust))
        playwright = stack.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)
        stack.callback(browser.close)
        page = browser.new_page(
            viewport={"width": size[0], "height": size[1]},
            permissions=["clipboard-read", "clipboard-write"],
        )
        page.set_default_timeout(PATIENCE * 1000)
        kind = "folder" if workspace.is_dir() else "workspace"
        page.goto(f"{address}?{urlencode({kind: workspace})}")
        page.wait_for_selector(".explorer-folders-view .monaco-list-row")
        yield Window(page, profile)


@contextlib.contextmanager
def _serve(launcher, profile, vsix, env, ask_trust):
    prefix = launcher.parents[1]
    # Its launcher would take any `node` on PATH, and on an older one no extension starts.
    command = [
        prefix / "bin/node",
        prefix / "share/code-server/out/node/entry.js",
        f"--config={profile}/config.yaml",
        f"--user-data-dir={profile}/data",
        f"--extensions-dir={profile}/extensions",
    ]
    env = {
        **os.environ,
        "EXTENSIONS_GALLERY": "{}",
        "VSCODE_CLI": "1",  # take this environment, not a login shell's
        "XDG_DATA_HOME": str(profile / "share"),
        "XDG_RUNTIME_DIR": str(profile),
        "XDG_STATE_HOME": str(profile / "state"),
        **env,
    }
    subprocess.run([*command, f"--install-extension={vsix}"], env=env, check=True)
    command += ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-proxy", "--disable-telemetry"]
    command += ["--disable-update-check", "--disable-getting-started-override"]
    command += [] if ask_trust else ["--disable-workspace-trust"]
    log = profile / "code-server.log"
    with log.open("w") as output:
        server = psutil.Popen(
            command, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        yield until(lambda: re.search(r"listening on (http://\S+)", log.read_text()))[1]
    finally:
        family = [server, *server.children(recursive=True)]
        for process in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.terminate()
        for process in psutil.wait_procs(family, timeout=5)[1]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
