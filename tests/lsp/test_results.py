"""What can be done with a result."""

import re
from pathlib import Path

import pytest

from tests.editor.shop import BUG, TESTS, Shop, commit_all, line_of
from tests.lsp.client import until


@pytest.fixture
async def job(client, shop):
    job = await client.minimize(client.open(shop.file), line_of("def test_bulk_order"))
    await client.ending(job)
    return job


async def test_edits_made_meanwhile_are_never_lost(client, shop, job):
    uri, edited = shop.file.as_uri(), TESTS + "\n\ndef test_mine():\n    pass\n"
    client.change(uri, edited)
    await client.command("paredown.apply", job=job, mode="replace")
    await client.message("would lose your edits")

    shop.hold()
    await client.command("paredown.apply", job=job, mode="add")
    await until(lambda: "Checking" in client.bars[-1].value.get("title", ""))
    client.change(uri, edited := "# typed during the check\n" + edited)
    await client.lenses(uri)  # so the server has seen the change
    shop.release()
    await client.message("changed meanwhile")
    assert not client.edits

    for _ in "double click":
        await client.command("paredown.apply", job=job, mode="add")
    name = (await client.message("Added ")).split()[1]
    await client.command("paredown.apply", job=job, mode="add")
    await client.message("added already")
    assert len(client.edits) == 1
    cursor = client.shown[0]
    assert (cursor.uri, cursor.take_focus) == (uri, True)
    assert cursor.selection.start.line == line_of(f"def {name}", client.texts[uri])
    remaining = iter(client.texts[uri].splitlines())
    assert all(line in remaining for line in edited.splitlines())
    shop.file.write_text(client.texts[uri])
    output = shop.pytest()
    assert f"FAILED tests/test_cart.py::{name}" in output and "4 failed, 4 passed" in output


async def test_replacing_asks_first_when_told_to(client, shop, job):
    client.answer = "Cancel"
    await client.command("paredown.apply", job=job, mode="replace", ask=True)
    assert "3 other tests will go" in (await until(lambda: client.questions))[0]
    mark = Path(client.updates[-1]["report"]["path"], ".prunable")
    assert mark.exists()
    client.answer = "Replace"
    await client.command("paredown.apply", job=job, mode="replace", ask=True)
    await until(lambda: client.edits)
    assert (len(client.questions), len(client.edits), mark.exists()) == (2, 1, False)
    assert client.texts[shop.file.as_uri()] == client.updates[-1]["files"][0]["text"]


async def test_saving_overwrites_nothing(client, shop, job):
    shop.write("tests/test_cart_minimal.py", "# mine\n")
    await client.command("paredown.save", job=job)
    (shown,) = await until(lambda: client.shown)
    saved = shop.file.with_name("test_cart_minimal2.py")
    assert shown.uri == saved.as_uri()
    assert saved.read_text() == client.updates[-1]["files"][0]["text"]
    assert shop.file.with_name("test_cart_minimal.py").read_text() == "# mine\n"


async def test_a_fix_counts_only_if_the_original_passes_too(client, shop, job):
    uri = shop.file.as_uri()
    shop.fix()
    client.change(uri, TESTS.replace("len(cart.items) == 2", "len(cart.items) == 3"))
    await client.command("paredown.confirmFix", job=job)
    message = await client.message("Not fixed yet.")
    assert "The reduced test passes. The original fails: " in message and "2 == 3" in message
    assert [each.range.start.line for each in client.diagnostics[uri]] == [line_of("items) == 2")]


@pytest.mark.parametrize("bug", ["committed", "not committed", "outside git"])
async def test_a_confirmed_fix_leads_to_a_regression_test(client, tmp_path, bug):
    shop = Shop(tmp_path / "shop", git=bug != "outside git")
    if bug == "committed":
        commit_all(shop.root)
    uri, line = client.open(shop.file), line_of("def test_bulk_order")
    client.settings = {"baseline": "none", "max-candidates": 0}
    first = await client.ending(await client.minimize(uri, line))
    correct = (shop.root / "shop.py").read_text().replace(*reversed(BUG))
    client.open(shop.root / "shop.py", correct)  # the fix is not even saved
    await client.command("paredown.confirmFix", job=first["job"])
    await client.message("Fixed: both")
    lenses = str(await client.lens_titles(first["files"][0]["preview"]))
    assert "✓ Fixed" in lenses and "✗" not in lenses

    await client.click((await client.actions(uri, line))["Make the regression test"])
    job = (await until(lambda: client.updates[-1], lambda u: u["job"] != first["job"]))["job"]
    end = await client.ending(job)
    assert end["report"]["evidence"] == "fix"
    code = "[0-9a-f]{7}" if bug == "committed" else "the code before the fix"
    assert re.search(f"It fails on {code}, and passes now", end["progress"]["message"])
    assert "Add to file" in (await client.lens_titles(uri))[line]

    await client.command("paredown.apply", job=job, mode="add")
    await client.message("It passes, and fails without the fix.")
    assert "def test_bulk_order_minimal():" in client.texts[uri]


async def test_a_passing_test_that_misses_the_bug_is_refused(client, shop):
    shop.fix()
    actions = await client.actions(client.open(shop.file), line_of("def test_notes"))
    (argument,) = (action := actions["Minimize as a regression test…"]).arguments
    job = (await client.command(action.command, **argument, broken="HEAD"))["job"]
    assert (await client.ending(job, "failed"))["error"]["code"] == "not-caught"
    await client.message("this test does not catch the bug")
