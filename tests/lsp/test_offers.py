"""Code actions and lenses: where they are offered, and what they know of failures."""

import psutil
import pytest
from lsprotocol import types

from tests.editor.shop import TESTS, Shop, line_of
from tests.lsp.client import connect, until

MINIMIZE = "Minimize failing test"
BULK, QUANTITY = line_of("def test_bulk_order"), line_of("@pytest.mark")
FAILING = {BULK: [MINIMIZE], QUANTITY: [MINIMIZE, "[10]", "[11]"]}


async def test_the_action_is_offered_anywhere_in_a_test_and_nowhere_else(client, shop):
    uri = client.open(shop.file)
    for words in ("def test_empty", "ring twice", "@pytest.mark", '== ["fragile"]'):
        assert MINIMIZE in await client.actions(uri, line_of(words))
    for line in (line_of("import pytest"), BULK - 1, 1000):
        assert await client.actions(uri, line) == {}
    assert await client.actions("untitled:Untitled-1", BULK) == {}


async def test_nothing_is_run_before_the_user_asks(client, shop):
    shop.write("conftest.py", f"open({str(shop.root / 'ran')!r}, 'w')\n")
    uri = client.open(shop.file)
    assert await client.lenses(uri) == {}
    assert await client.actions(uri, BULK)
    (child,) = psutil.Process(client.pid).children(recursive=True)
    assert child.cmdline()[-1] == "paredown.lsp.outline_process"
    assert not (shop.root / "ran").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["-o", "cache_dir=.cache/pytest"],
        ["-p", "no:cacheprovider", "--junitxml=junit.xml"],
        ["-p", "no:cacheprovider", "--junitxml=../test-results/shop.xml"],
    ],
    ids=["lastfailed", "moved cache", "junit", "junit above the project"],
)
async def test_lenses_follow_the_runners_records(client, shop, arguments):
    uri = client.open(shop.file)
    assert await client.lenses(uri) == {}
    shop.pytest(*arguments)
    await until(lambda: client.lens_titles(uri), FAILING.__eq__)
    assert client.refreshes
    shop.fix()
    shop.pytest(*arguments)
    await until(lambda: client.lens_titles(uri), {}.__eq__)


async def test_the_newest_record_wins(client, shop):
    shop.pytest("--junitxml=junit.xml")
    shop.fix()
    shop.pytest("-k", "bulk")
    assert await client.lens_titles(client.open(shop.file)) == {QUANTITY: FAILING[QUANTITY]}


async def test_broken_records_are_passed_over(client, shop):
    shop.pytest()
    shop.write(".pytest_cache/v/cache/nodeids", '["tests/test_ca')
    shop.write("junit.xml", "<testsuite><testcase")
    shop.write("other/v/cache/lastfailed", "7")
    assert await client.lens_titles(client.open(shop.file)) == FAILING


async def test_classes_inheritance_and_odd_names(client, tmp_path):
    tests = """\
import pytest

class Base:
    def test_shared(self): assert 0

class TestChild(Base):
    @pytest.mark.parametrize("x", ["a::b [c]", "$(zap) [go](command:quit)"])
    def test_own(self, x): assert 0

def check_custom(): assert 0
"""
    shop = Shop(tmp_path / "shop", tests)
    shop.pytest("-o", "python_functions=test check", "--junitxml=junit.xml")
    uri = client.open(shop.file)
    lenses = await client.lenses(uri)
    assert {line: sorted(each.title for each in row) for line, row in lenses.items()} == {
        3: [MINIMIZE, "TestChild::test_shared"],
        6: [MINIMIZE, "[$ (zap) [go] (command:qui…", "[a::b [c]]"],
        9: [MINIMIZE],
    }
    case = (await client.actions(uri, 7))[f"{MINIMIZE} [a::b [c]]"]
    assert case.arguments[0]["test"] == "TestChild::test_own[a::b [c]]"
    assert MINIMIZE in await client.actions(uri, 9)


async def test_the_lens_setting(shop):
    shop.pytest()
    async with connect(shop.root, options={"lens": "off"}) as client:
        uri = client.open(shop.file)
        assert await client.lenses(uri) == {}
        client.settings = {"lens": "all"}
        client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))
        others = {line_of("def test_empty"): [MINIMIZE], line_of("def test_notes"): [MINIMIZE]}
        assert await client.lens_titles(uri) == FAILING | others


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
async def test_lenses_move_with_edits_whatever_ends_a_line(client, shop, end):
    shop.pytest()
    uri = client.open(shop.file)
    client.change(uri, ("# 🎉 \u2028 \x1c\n\f\n" + TESTS).replace("\n", end))
    assert await client.lens_titles(uri) == {line + 2: row for line, row in FAILING.items()}


async def test_a_text_that_crashes_the_parser_costs_only_its_own_answers(client, shop):
    uri = client.open(shop.file)
    assert await client.actions(uri, BULK)
    (parser,) = psutil.Process(client.pid).children()
    client.change(
        uri, "".join(f"{' ' * depth}if x:\n" for depth in range(1500)) + " " * 1500 + "'a'\n"
    )
    assert await client.actions(uri, BULK) == {}
    client.change(uri, TESTS + "\n")
    assert MINIMIZE in await client.actions(uri, BULK)
    assert not parser.is_running(), "this text no longer crashes the parser: find a deeper one"


async def test_finding_failures_gives_lenses_and_diagnostics_until_they_pass(client, shop):
    uri = client.open(shop.file)
    await client.click((await client.actions(uri, BULK))["Find failing tests in this file"])
    await client.message("test_cart.py: 3 of 6 tests failed.")
    assert await client.lens_titles(uri) == FAILING
    found = [
        (TESTS[client.span(TESTS, each.range)], each.message) for each in client.diagnostics[uri]
    ]
    assert [code for code, _ in found] == [
        "assert cart.total() == 24",
        *["assert cart.total() == quantity"] * 2,
    ]
    assert "test_bulk_order" in found[0][1] and "18 == 24" in found[0][1]

    client.change(uri, "\n\n" + TESTS)
    shop.fix()
    shop.pytest("-k", "quantity")
    (left,) = await until(lambda: client.diagnostics[uri], lambda found: len(found) == 1)
    assert left.range.start.line == line_of("== 24") + 2
