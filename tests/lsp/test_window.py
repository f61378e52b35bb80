"""An editor that has a window: the view, the questions, and which result an action means."""

import shutil
import subprocess
from pathlib import Path

from tests.editor.shop import TESTS, Shop, line_of
from tests.editor.tools import SERVER
from tests.lsp.client import connect, until
from tests.lsp.test_other_jobs import COMMAND, LOAD, opened

BULK, QUANTITY, NOTES = (line_of(f"def test_{name}") for name in ("bulk", "quantity", "notes"))
AT_ONCE = {"max-candidates": 0}


def labels(rows):
    return [row["label"] for row in rows]


def child(row, label):
    return next(each for each in row["children"] if label in each["label"])


def at(line):
    return {"line": line, "character": 0}


async def test_results_are_listed_and_can_be_used_after_a_reload(shop):
    async with connect(shop.root, window=True) as window:
        first = await window.ending(await window.minimize(window.open(shop.file), BULK))
        (before,) = await window.rows()
        _, buttons = await window.toast("test_bulk_order: 37 → ")
        assert buttons == ["Add to file", "Confirm the fix", "More…"]
    assert (before["label"], before["description"]) == ("test_bulk_order", "12 → 4 lines")
    failure, evidence, *actions = labels(before["children"])
    assert failure.startswith("AssertionError") and evidence.startswith("It passes on HEAD")
    assert actions == buttons

    shop.file.write_text("# since edited\n" + TESTS)
    async with connect(shop.root, window=True) as window:
        (after,) = await window.rows()
        assert labels([after, *after["children"]]) == labels([before, *before["children"]])
        assert not window.updates and not window.asked
        await window.choose(after["command"])
        assert (await window.request("showDiff"))["takeFocus"]
        for side in "text", "excerpt":
            assert window.updates[-1]["files"][0][side].split() == first["files"][0][side].split()
        uri = window.open(shop.file)
        await window.choose(child(after, "Add to file")["command"])
        await window.message("Added test_bulk_order_minimal")
        assert window.texts[uri].startswith("# since edited")

        command = [SERVER, "test", f"{shop.file}::test_quantity[11]", "--max-candidates=0"]
        subprocess.run(command, cwd=shop.root, capture_output=True)
        await window.rows(lambda rows: labels(rows) == ["test_quantity[11]", "test_bulk_order"])
        shutil.rmtree(first["report"]["path"])
        await window.rows(lambda rows: labels(rows) == ["test_quantity[11]"])


async def test_an_action_by_name_is_for_the_test_at_the_cursor(window, shop):
    uri, window.settings = window.open(shop.file), AT_ONCE
    bulk = await window.ending(await window.minimize(uri, BULK))
    await window.ending(await window.minimize(uri, QUANTITY, test="test_quantity[11]"))

    await window.command("paredown.act", action="report", uri=uri, position=at(BULK + 1))
    assert "test_bulk_order" in (await window.request("copy"))["text"].partition("\n")[0]
    assert "pick" not in dict(window.asked)

    window.asked.clear()
    window.replies["pick"] = "test_bulk_order"
    await window.command("paredown.act", action="show", uri=uri, position=at(NOTES))
    assert labels((await window.request("pick"))["choices"]) == labels(await window.rows())
    assert (await window.request("showDiff"))["preview"] == bulk["files"][0]["preview"]


async def test_of_several_failing_cases_the_user_picks_one(window, shop):
    uri, window.settings = window.open(shop.file), AT_ONCE
    dismissed = await window.ending(await window.minimize(uri, QUANTITY + 1), "failed")
    assert dismissed["error"]["code"] == "interrupted"
    assert not (window.messages or window.questions)
    window.replies["pick"] = "[11]"
    end = await window.ending(await window.minimize(uri, QUANTITY + 1))
    choices = labels((await window.request("pick"))["choices"])
    assert choices == ["test_quantity[10]", "test_quantity[11]"]
    assert end["report"]["test"].endswith("::test_quantity[11]")


async def test_a_row_that_passes_is_refused_and_the_others_keep_their_lens(window, tmp_path):
    tests = TESTS.replace("[1, 10, 11]", "[\n    1,\n    10,\n]")
    uri = window.open(Shop(tmp_path / "shop", tests).file)
    end = await window.ending(await window.minimize(uri, line_of("    1,", tests)), "failed")
    assert end["error"]["code"] == "passes"
    assert await window.lens_titles(uri) == {QUANTITY - 1: ["Minimize failing test", "[10]"]}


async def test_a_result_keeps_its_actions_beside_an_export_that_goes_where_it_is_told(
    shop, tmp_path
):
    async with connect(shop.root, window=True, options=AT_ONCE) as window:
        uri = window.open(shop.file)
        await window.ending(await window.minimize(uri, BULK))
        export = (await window.actions(uri, BULK))["Export minimal project…"]
        assert await window.click(export) is None
        assert (await window.request("saveAs"))["path"] == str(tmp_path / "shop-minimal")
        window.replies["saveAs"] = str(tmp_path / "to send")
        end = await window.ending((await window.click(export))["job"])
        assert end["report"]["path"] == str(tmp_path / "to send")
        assert (await window.request("showReport"))["takeFocus"] is False
        assert {"Add to file", "Show the tree"} <= set(await window.actions(uri, BULK))
        assert "Add to file" in (await window.lens_titles(uri))[BULK]
    async with connect(shop.root, window=True) as window:
        assert labels(await window.rows()) == ["Project for test_bulk_order", "test_bulk_order"]


async def test_a_resumed_job_goes_on_at_its_test_and_in_its_diff(window, shop):
    uri, window.settings = window.open(shop.file), {"max-candidates": 3}
    stopped = await window.ending(await window.minimize(uri, BULK + 2))
    (best,) = stopped["files"]
    window.settings = {"max-candidates": 100}
    shop.hold()
    job = (await window.choose(stopped["actions"][0]))["job"]
    assert (await window.choose(stopped["actions"][0]))["job"] == job
    (row,) = (await window.lens_titles(uri)).items()
    assert row[0] == BULK and row[1][0].startswith(f"37 → {best['text'].count(chr(10))} lines")
    shop.release()
    end = await window.ending(job)
    files = [update["files"][0] for update in window.updates_of(job)]
    assert {file["preview"] for file in files} == {best["preview"]}
    assert max(len(file["text"]) for file in files) == len(best["text"]) > len(files[-1]["text"])
    (row,) = await window.rows()
    assert end["report"]["status"] == "minimal" and "Resume" not in labels(row["children"])


async def test_a_job_that_is_stopped_or_refused_leaves_the_last_result_in_its_diff(window, shop):
    uri, window.settings = window.open(shop.file), AT_ONCE
    first = await window.ending(await window.minimize(uri, BULK))
    shop.hold()
    await window.command("paredown.stop", job=(again := await window.minimize(uri, BULK)))
    end = await window.ending(again, "failed")
    assert end["files"][0]["preview"] == first["files"][0]["preview"]
    await until(lambda: window.updates[-1], lambda update: update["job"] == first["job"])
    assert [row["id"] for row in await window.rows()] == [first["job"]]
    assert not window.messages and len(window.questions) == 1


async def test_a_refusal_has_a_button_for_its_remedy(window, shop):
    window.answer = "Go to line 3"
    uri = window.open(shop.file, TESTS.replace("from shop import Cart", "from shop import (Cart"))
    await window.minimize(uri, BULK)
    (shown,) = await until(lambda: window.shown)
    assert (shown.uri, shown.selection.start.line) == (uri, 2)

    window.change(uri, TESTS)
    window.answer, window.settings = "Open the setting", {"python": "no/such/python"}
    await window.minimize(uri, BULK)
    assert await window.request("showSetting") == {"name": "paredown.python"}
    assert "paredown.python" in window.questions[-1] and "--python" not in window.questions[-1]


async def test_the_short_version_is_dimmed_and_can_be_taken(window, tmp_path):
    shop = Shop(tmp_path / "shop", git=False)
    uri = window.open(shop.file)
    end = await window.ending(job := await window.minimize(uri, BULK))
    (file,) = end["files"]
    spare = [file["text"].splitlines()[each["start"]["line"]] for each in file["spare"]]
    assert spare and all("note" in line for line in spare)
    take, why = (await window.lenses(file["preview"]))[file["spare"][0]["start"]["line"]]
    assert (take.title, why.title) == (
        "Take the short version",
        "Fails alike without these; the fix may need them",
    )
    await window.click(take)
    (short,) = (await until(lambda: window.updates[-1], lambda u: u["files"] != [file]))["files"]
    assert short["text"] == Path(end["report"]["path"], "unverified/tests/test_cart.py").read_text()
    assert short["spare"] == [] and "may not pass" in str(await window.lens_titles(file["preview"]))
    await window.command("paredown.apply", job=job, mode="add")
    await window.message("Added ")
    assert window.texts[uri].count("note") == TESTS.count("note") + short["text"].count("note")


async def test_each_command_is_a_job_and_only_one_that_works_is_remembered(window, tmp_path):
    (tmp_path / "load.py").write_text(LOAD)
    uri = opened(window, tmp_path / "input.txt", "one\nBAD\ntwo\n")
    window.settings, misspelt = AT_ONCE, COMMAND.replace("load.py", "laod.py")
    piped = f"cat {{}} | {COMMAND.replace('{}', '/dev/stdin')}"
    good, bad = [
        (await window.command("paredown.minimizeFile", uri=uri, command=command))["job"]
        for command in (piped, misspelt)
    ]
    window.answer = "Edit the command"
    await window.ending(good)
    assert "laod.py" in (await window.ending(bad, "failed"))["error"]["message"]
    assert (await window.request("input"))["value"] == misspelt
    assert (await window.command("paredown.fileChoices", uri=uri))["command"] == piped


async def test_a_triage_fills_the_view_and_a_cause_opens_its_lines_and_its_test(shop):
    async with connect(shop.root, window=True) as window:
        await window.ending((await window.command("paredown.triage"))["job"])
        (triage,) = await window.rows()
        assert (triage["label"], triage["description"]) == ("Triage of shop", "1 cause for 3 tests")
        assert list(await window.lenses(window.open(shop.file))) == [BULK, QUANTITY - 1]
        code = (shop.root / "shop.py").as_uri()
        ((line, (broke, _)),) = (await window.lens_titles(code)).items()
        assert broke.endswith(" and 2 other tests")
    async with connect(shop.root, window=True) as window:
        (triage,) = await window.rows()
        cause = child(triage, f"3 tests: shop.py:{line + 1}")
        assert cause["description"] == "regression"
        await window.choose(cause["command"])
        await window.request("showDiff")
        assert (window.shown[0].uri, window.shown[0].selection.start.line) == (code, line)
        assert "cart.total()" in window.updates[-1]["files"][0]["text"]
        assert list(await window.lenses(code)) == [line]
        shop.write("conftest.py", "import shop\nshop.min = lambda quantity, _: quantity\n")
        shop.pytest()
        await until(lambda: window.lenses(code), {}.__eq__)
        await window.command("paredown.triage")
        await window.message("pass")
        assert not window.questions
