"""A job from start to end, as the protocol shows it."""

from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.uris import to_fs_path

from paredown.results.reasons import why_it_stays
from tests.editor.shop import TESTS, Shop, line_of
from tests.lsp.client import connect, until
from tests.systems import system_without

BULK = line_of("def test_bulk_order")


def has_shrunk(client, job):
    return any(update["files"][0]["cut"] for update in client.updates_of(job))


async def test_each_smaller_version_is_streamed(client, shop):
    uri = client.open(shop.file)
    job = (await client.click((await client.actions(uri, BULK + 2))["Minimize failing test"]))[
        "job"
    ]
    end = await client.ending(job)

    sizes = [len(update["files"][0]["text"]) for update in client.updates_of(job)]
    assert sizes == sorted(sizes, reverse=True) and len(set(sizes)) > 2
    (file,) = end["files"]
    assert file["uri"] == uri
    assert file["text"] == Path(end["report"]["path"], "files/tests/test_cart.py").read_text()
    assert "def test_bulk_order" in file["text"] and "note" not in file["text"]
    assert (end["report"]["status"], end["report"]["evidence"]) == ("minimal", "baseline")
    assert end["report"]["explanation"] in end["progress"]["message"]
    kinds = [bar.value["kind"] for bar in client.bars]
    assert (kinds[0], set(kinds[1:-1]), kinds[-1]) == ("begin", {"report"}, "end")
    assert shop.file.read_text() == TESTS and not client.edits and not client.shown
    titles = await until(lambda: client.lens_titles(uri), lambda rows: len(rows[BULK]) > 1)
    assert titles[BULK] == ["Minimize failing test", "Add to file", "Confirm the fix", "More…"]

    line = line_of("cart.add", file["text"])
    where = types.HoverParams(
        types.TextDocumentIdentifier(file["preview"]), types.Position(line, 6)
    )
    hover = await client.text_document_hover_async(where)
    (needed,) = [each for each in end["report"]["needed"] if each["line"] == line + 1]
    assert hover.contents == types.MarkupContent("plaintext", why_it_stays(needed["without"]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_positions_with_emoji_crlf_and_form_feeds(tmp_path, encoding):
    tests = (
        "from shop import Cart\n\f\n# \u2028\n"
        "def test_é():\n"
        "    cart = Cart()\n"
        '    cart.note("😀"); cart.add("é", 2, len("🎉🎉🎉🎉🎉é🎉🎉🎉🎉")); '
        "assert cart.total() == 20\n"
        '    cart.note("🎉")'
    ).replace("\n", "\r\n")
    shop = Shop(tmp_path / "a shop 🎉", tests)
    async with connect(tmp_path, encoding=encoding) as client:
        uri = client.open(shop.file)
        job = await client.minimize(uri, 4)
        (file,) = (await client.ending(job))["files"]
        left = tests
        for cut in reversed(file["cut"]):
            span = client.span(tests, cut)
            left = left[: span.start] + left[span.stop :]
        assert "😀" not in left and "".join(left.split()) == "".join(file["text"].split())

        await client.command("paredown.apply", job=job, mode="replace")
        await until(lambda: client.edits)
        assert client.texts[uri] == file["text"] and "\r\n" in file["text"]


async def test_a_case_is_picked_and_unsaved_text_is_what_is_reduced(client, shop):
    uri = client.open(shop.file, TESTS.replace("10, 11]", "10, 77]"))
    job = await client.minimize(uri, 0, test="tests/test_cart.py::test_quantity[77]")
    end = await client.ending(job)
    assert end["report"]["test"] == "tests/test_cart.py::test_quantity[77]"
    assert "77" in end["files"][0]["text"] and "10" not in end["files"][0]["text"]


async def test_a_project_behind_a_link_keeps_the_users_spelling(shop, tmp_path):
    (tmp_path / "link").symlink_to(shop.root)
    async with connect(tmp_path / "link", options={"max-candidates": 2}) as client:
        uri = (tmp_path / "link/tests/test_cart.py").as_uri()  # not even open
        end = await client.ending(await client.minimize(uri, BULK))
        assert end["files"][0]["uri"] == uri
        assert end["report"]["status"] == "stopped"


@pytest.mark.parametrize("how", ["command", "progress bar"])
async def test_stop_keeps_the_best_so_far(client, shop, how):
    shop.hold()
    uri = client.open(shop.file)
    job = await client.minimize(uri, BULK)
    await until(lambda: has_shrunk(client, job), meanwhile=shop.step)
    assert await client.minimize(uri, BULK + 1) == job
    (stop,) = (await client.lenses(uri))[BULK]
    assert stop.title.startswith("37 → ") and stop.title.endswith(" s · Stop")
    if how == "command":
        await client.click(stop)
    else:
        cancel = types.WorkDoneProgressCancelParams(client.bars[0].token)
        client.window_work_done_progress_cancel(cancel)
    await until(
        lambda: client.updates[-1], lambda u: "Stopping" in str(u["actions"]) or "report" in u
    )
    shop.release()
    end = await client.ending(job)
    assert end["report"]["status"] == "stopped"
    assert len(end["files"][0]["text"]) < len(TESTS)


async def test_a_plain_editor_is_shown_a_file_that_shrinks(shop):
    shop.hold()
    async with connect(shop.root, updates=False) as client:
        await client.minimize(client.open(shop.file), BULK)
        (shown,) = await until(lambda: client.shown, meanwhile=shop.step)
        preview = Path(to_fs_path(shown.uri))
        assert shown.take_focus is False and not preview.is_relative_to(shop.root)
        client.open(preview)  # and never reads it again
        first = client.texts[shown.uri]
        shop.release()
        assert "AssertionError" in await client.message("test_bulk_order: 37 → ")
        assert len(preview.read_text()) < len(first) < len(TESTS)
        await until(lambda: client.texts[shown.uri], preview.read_text().__eq__)

        await client.click((await client.actions(shown.uri, 0))["Open bug report"])
        await until(lambda: client.shown[-1].uri.endswith("/report.md"))
        assert not client.updates
    assert not preview.exists()


async def test_a_test_that_passes_is_refused_and_loses_its_lens(client, shop):
    shop.pytest()
    shop.fix()
    uri = client.open(shop.file)
    assert BULK in await client.lenses(uri)
    end = await client.ending(await client.minimize(uri, BULK), "failed")
    assert end["error"]["code"] == "passes"
    assert "no failure to keep" in await client.message("see paredown.python")
    assert list(await client.lenses(uri)) == [line_of("@pytest.mark")]


async def test_settings_override_the_project_but_a_default_interpreter_does_not(client, shop):
    uri = client.open(shop.file)
    client.settings = {"python": "no/such/python"}
    end = await client.ending(await client.minimize(uri, BULK), "failed")
    assert str(shop.root.parent / "no/such/python") in end["error"]["message"]

    client.settings = {"python": "", "default-python": "/no/such/python", "serverPath": "x"}
    client.settings |= {
        "baseline": "none",
        "max-candidates": 1,
        "apply": "replace",
        "timeout": None,
    }
    end = await client.ending(await client.minimize(uri, BULK))
    assert end["report"]["evidence"] == "failure"
    assert shop.file.read_text() == TESTS


async def test_bad_commands_are_explained(client):
    assert await client.command("paredown.stop", job="gone") is None
    await client.message("Minimize the test again.")
    assert await client.command("paredown.minimize", uri="untitled:Untitled-1") is None
    await client.message("Save it in your project")
    with pytest.raises(JsonRpcInvalidParams, match="mode"):
        await client.command("paredown.apply", job="gone", mode="append")


async def test_a_job_that_cannot_be_confined_runs_only_if_the_user_agrees(shop, tmp_path):
    async with connect(tmp_path, env=system_without(tmp_path, "bubblewrap", "Landlock")) as client:
        uri = client.open(shop.file)
        client.answer = "Cancel"
        refused = await client.ending(await client.minimize(uri, BULK), "failed")
        assert refused["error"]["code"] == "no-write-guard"
        client.answer, client.settings = "Run unconfined", {"max-candidates": 0}
        assert (await client.ending(await client.minimize(uri, BULK)))["report"]
        assert ["cannot be confined" in str(each) for each in client.questions] == [True, True]
