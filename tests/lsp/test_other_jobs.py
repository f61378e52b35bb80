"""Files, changes, projects, the nearest passing version, and resuming."""

import shlex
import sys
from pathlib import Path

from tests.editor.shop import commit_all
from tests.lsp.client import connect, until

LOAD = "import sys\nif b'BAD' in open(sys.argv[1], 'rb').read():\n    raise ValueError('bad')\n"
COMMAND = f"{shlex.quote(sys.executable)} -S load.py {{}}"
PRICES = "def price():\n    return 1\n\n\ndef name():\n    return 'pen'\n"
TEST = "from prices import price\n\n\ndef test_price():\n    assert price() == 1\n"
READER = "def test_rows():\n    for row in open('rows.txt'):\n        int(row)\n"


def opened(client, path, text):
    path.write_text(text)
    return client.open(path)


async def click(client, ending, title):
    action = next(action for action in ending["actions"] if action["title"] == title)
    return await client.choose(action)


async def test_a_file_shrinks_under_a_command_that_is_remembered(client, tmp_path):
    (tmp_path / "load.py").write_text(LOAD)
    uri = opened(client, tmp_path / "in put.txt", "saved\n")
    client.change(uri, "one\nBAD\ntwo\n")
    assert (await client.command("paredown.fileChoices", uri=uri))["choices"] == []
    job = (await client.command("paredown.minimizeFile", uri=uri, command=COMMAND))["job"]
    end = await client.ending(job)
    assert end["files"][0]["text"].strip() == "BAD"
    assert (await client.command("paredown.fileChoices", uri=uri))["command"] == COMMAND

    (pair,) = (await client.ending((await click(client, end, "Nearest passing"))["job"]))["files"]
    assert "BAD" in pair["text"] and "BAD" not in pair["passing"]
    await client.command("paredown.apply", job=job, mode="replace")
    await until(lambda: client.texts[uri].strip() == "BAD")


async def test_a_binary_file_is_never_sent_but_can_be_saved(client, tmp_path):
    (tmp_path / "load.py").write_text(LOAD)
    (file := tmp_path / "a.bin").write_bytes(b"\0\1\xffBAD\0")
    answer = await client.command("paredown.minimizeFile", uri=file.as_uri(), command=COMMAND)
    end = await client.ending(answer["job"])
    assert end["files"][0]["excerpt"] == "(7 bytes of binary data)\n"
    assert "7 → 3 bytes" in end["progress"]["message"]
    assert "Replace file" not in [action["title"] for action in end["actions"]]
    await click(client, end, "Save as new file")
    await until(lambda: client.shown)
    assert (tmp_path / "a_minimal.bin").read_bytes() == b"BAD"


async def test_a_data_file_is_offered_the_failing_test_that_reads_it(client, tmp_path):
    (tmp_path / "test_rows.py").write_text(READER)
    (tmp_path / "junit.xml").write_text(
        '<testsuite><testcase classname="test_rows" name="test_rows"><failure/></testcase>'
        "</testsuite>"
    )
    uri = opened(client, tmp_path / "rows.txt", "1\n2\nx\n3\n")
    client.answer = "Run the failing test test_rows in test_rows.py"
    await client.command("paredown.minimizeFile", uri=uri)
    (file,) = (await client.ending((await until(lambda: client.updates))[0]["job"]))["files"]
    assert (file["uri"], file["text"].strip()) == (uri, "x")


async def test_the_change_that_broke_a_test_is_shown_and_its_project_exported(client, tmp_path):
    (prices := tmp_path / "prices.py").write_text(PRICES)
    (tmp_path / "unused.txt").write_text("unused\n")
    uri = opened(client, tmp_path / "test_prices.py", TEST)
    commit_all(tmp_path)
    prices.write_text(PRICES.replace("1", "2").replace("pen", "ink"))
    actions = await client.actions(uri, 4)

    end = await client.ending((await client.click(actions["Which change broke this?"]))["job"])
    assert "test_price was broken by prices.py:2." in end["progress"]["message"]
    (shown,) = await until(lambda: client.shown)
    assert (shown.uri, shown.selection.start.line) == (prices.as_uri(), 1)
    guilty = client.open(prices)
    client.change(guilty, "\n" + prices.read_text())
    assert await client.lens_titles(guilty) == {2: ["Broke test_price", "Show the patch"]}
    (mark,) = await until(lambda: client.diagnostics.get(guilty))
    assert mark.message == "Broke test_price: this was changed since the last commit."
    client.change(guilty, PRICES)
    await until(lambda: not client.diagnostics[guilty])
    assert await client.lenses(guilty) == {}
    client.change(guilty, prices.read_text())

    client.settings = {"max-candidates": 6}
    end = await client.ending((await client.click(actions["Export minimal project…"]))["job"])
    await until(lambda: client.shown[-1].uri.endswith("/report.md"))
    tree = {file.name for file in Path(end["report"]["path"], "files").iterdir()}
    assert tree == {"README.md", "prices.py", "test_prices.py"}


async def test_a_stopped_job_is_offered_at_the_next_start(tmp_path):
    (tmp_path / "load.py").write_text(LOAD)
    async with connect(tmp_path, options={"max-candidates": 0}) as client:
        uri = opened(client, tmp_path / "input.txt", "one\nBAD\ntwo\n")
        answer = await client.command("paredown.minimizeFile", uri=uri, command=COMMAND)
        stopped = await client.ending(answer["job"])
        assert stopped["actions"][0]["title"] == "Resume"
    async with connect(tmp_path) as client:
        client.answer, client.settings = "Resume", {"max-candidates": 100}
        end = await client.ending((await until(lambda: client.updates))[0]["job"])
        assert client.questions == ["paredown did not finish its job on input.txt. Go on with it?"]
        assert end["report"]["path"] == stopped["report"]["path"]
        assert end["files"][0]["text"].strip() == "BAD"
