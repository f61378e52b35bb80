"""VS Code starts the server for its agents. No agent is at hand, so no tool is called."""

import psutil
import pytest

from tests.editor.harness import vscode
from tests.editor.tools import SERVER, until


@pytest.mark.heavy
def test_it_starts_in_the_workspace_with_the_users_confinement(vsix, tmp_path):
    (tmp_path / "test_a.py").write_text("")
    settings = {"paredown.serverPath": str(SERVER), "paredown.sandbox": "bwrap"}

    def started():
        ours = psutil.Process().children(recursive=True)
        found = (p.as_dict(["cmdline", "cwd"]) for p in ours if p.is_running())
        return [(p["cmdline"][-2:], p["cwd"]) for p in found if "mcp" in (p["cmdline"] or ())]

    with vscode(vsix, tmp_path, settings=settings | {"chat.disableAIFeatures": False}) as window:
        window.open(tmp_path / "test_a.py")
        window.palette("MCP: List Servers")
        rows = window.page.locator(".quick-input-list .monaco-list-row")
        rows.filter(has_text="paredown").first.click()
        rows.filter(has_text="Start Server").click()
        assert until(started) == [(["mcp", "--sandbox=bwrap"], str(tmp_path))]
