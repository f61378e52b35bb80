"""docs/dev/protocol.md lists exactly the commands and fields that the server has."""

import json
import re

import msgspec

from paredown.jobs.options import OPTIONS
from paredown.lsp import protocol
from tests.editor.tools import ROOT

PAGE = (ROOT / "docs/dev/protocol.md").read_text(encoding="utf-8")
MANIFEST = json.loads((ROOT / "vscode-extension/package.json").read_text(encoding="utf-8"))


def table(heading):
    """The first two cells of each row that starts with code."""
    section = PAGE.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return dict(re.findall(r"^\| `(.+?)` \| (.+?) \|", section, re.MULTILINE))


def fields(struct, prefix=""):
    return [
        prefix + f.encode_name + ("" if f.required else "?") for f in msgspec.structs.fields(struct)
    ]


async def test_commands(client):
    kinds = {*protocol.Command.__subclasses__(), *protocol.AtATest.__subclasses__()}
    kinds.remove(protocol.AtATest)
    commands = {kind.name: f"`{{{', '.join(fields(kind))}}}`" for kind in kinds}
    assert table("Commands") == commands
    assert set(client.greeting.capabilities.execute_command_provider.commands) == set(commands)


def test_updates():
    assert f"`{protocol.Update.method}`" in PAGE and f"`{protocol.UPDATES_CAPABILITY}`" in PAGE
    assert set(table("Updates")) == {
        *fields(protocol.Update),
        *fields(protocol.FileUpdate, "files[]."),
        *fields(protocol.ProgressUpdate, "progress."),
        *fields(protocol.Refusal, "error."),
    }


def test_what_a_window_is_asked():
    kinds = set(protocol.Message.__subclasses__()) - {protocol.Update}
    assert table("A window") == {kind.method: f"`{{{', '.join(fields(kind))}}}`" for kind in kinds}
    source = "".join(file.read_text() for file in ROOT.glob("vscode-extension/src/*.ts"))
    assert set(re.findall(r'"(paredown/\w+)"', source)) == {*table("A window"), "paredown/update"}


def test_the_extensions_settings_are_known_to_the_server_and_documented():
    settings = MANIFEST["contributes"]["configuration"]["properties"]
    assert {name.removeprefix("paredown.") for name in settings} - OPTIONS.keys() == {
        "lens",
        "readTerminal",
        "serverPath",
    }
    manual = (ROOT / "docs/editors.md").read_text(encoding="utf-8")
    assert [name for name in settings if f"`{name}`" not in manual] == []


def test_a_workspace_cannot_set_what_a_project_may_not():
    settings = MANIFEST["contributes"]["configuration"]["properties"]
    personal = {name for name, option in OPTIONS.items() if option.about.is_personal}
    scopes = {name: settings[f"paredown.{name}"]["scope"] for name in personal - {"apply", "out"}}
    assert set(scopes.values()) == {"machine"}


def test_a_workspace_cannot_name_the_server_since_opening_a_file_starts_it():
    settings = MANIFEST["contributes"]["configuration"]["properties"]
    assert settings["paredown.serverPath"]["scope"] == "machine"


def test_the_extension_uses_no_proposed_api():
    # code-server would grant them, and desktop VS Code would not.
    assert "enabledApiProposals" not in MANIFEST


def test_the_extension_does_not_start_in_an_untrusted_folder():
    assert MANIFEST["capabilities"]["untrustedWorkspaces"]["supported"] is False
