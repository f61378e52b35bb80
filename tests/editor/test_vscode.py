"""The extension at work, in one window with two workspace folders and a project for each test."""

import json
import re
import sys
from pathlib import Path

import psutil
import pytest

from tests.editor.harness import vscode
from tests.editor.shop import TESTS, Shop, commit_all, line_of
from tests.editor.tools import SERVER, until
from tests.editor.window import ORIGINAL, REDUCED, SOURCE
from tests.lsp.test_languages import NODE_TESTS
from tests.toolchains import need

MINIMIZE = "Minimize failing test"
BULK = "def test_bulk_order():"
QUANTITY = '@pytest.mark.parametrize("quantity", [1, 10, 11])'
FAILING = {BULK: [MINIMIZE], QUANTITY: [MINIMIZE, "[10]", "[11]"]}
PROGRESS = re.compile(r"\d+ → (\d+) lines · (\d+) runs? · \d+\.\d s · Stop")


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


def minimize(window, words=BULK, text=TESTS):
    window.go_to(line_of(words, text))
    window.palette(f"paredown: {MINIMIZE}")


def progress(window, line=BULK):
    """The lines left and the runs so far, as the lens at the test shows them."""
    found = PROGRESS.fullmatch(window.lenses().get(line, [""])[0])
    return found and tuple(map(int, found.groups()))


def saved_reports(window):
    return set(window.profile.glob("state/paredown/results/*/report.json"))


def test_lenses_stand_above_exactly_the_failing_tests(window, open_shop):
    shop = open_shop()
    shop.pytest()
    until(window.lenses, FAILING.__eq__)
    shop.fix()
    shop.pytest("-p", "no:cacheprovider", "--junitxml=junit.xml", "-k", "bulk")
    until(window.lenses, {QUANTITY: FAILING[QUANTITY]}.__eq__)
    window.set({"paredown.lens": "all"})
    try:
        until(window.lenses, lambda rows: len(rows) == 4 and rows[BULK] == [MINIMIZE])
    finally:
        window.set({"paredown.lens": None})
    until(window.lenses, {QUANTITY: FAILING[QUANTITY]}.__eq__)


def test_finding_failures_then_minimizing_one_case(window, open_shop):
    open_shop()
    window.palette("paredown: Find failing tests in this file")
    window.message("3 of 6 tests failed")
    until(window.lenses, FAILING.__eq__)
    window.page.wait_for_selector(f"{SOURCE} .squiggly-error")
    assert "18 == 24" in window.hover("24", SOURCE)
    window.click_lens(r"\[11\]")
    window.message("test_quantity[11]: 37 → ")
    until(lambda: window.text(REDUCED), lambda text: "11" in text and "10" not in text)


def test_progress_dimming_and_stop(window, open_shop):
    shop = open_shop()
    shop.hold()
    earlier = saved_reports(window)
    window.go_to(line_of("ring twice"))
    window.right_click(window.cursor(), MINIMIZE)
    first = until(lambda: progress(window))
    # Runs pass only until the first cut is on disk, so the job cannot outrun a slow window.
    until(lambda: saved_reports(window) - earlier, meanwhile=shop.step)
    until(lambda: progress(window), lambda now: now and now[0] < first[0] and now[1] > first[1])
    until(window.dimmed, lambda lines: "def test_empty():" in lines)
    assert BULK not in window.dimmed()
    until(lambda: window.text(ORIGINAL), lambda text: "lines cut" in text)
    window.click_lens("· Stop")
    until(window.lenses, lambda rows: "Stopping…" in str(rows) or "Add to file" in str(rows))
    shop.release()
    window.message("Stopped early")
    window.palette("View: Close Editors in Other Groups")
    until(window.dimmed, [].__eq__)


def test_what_is_left_of_a_long_file_is_on_the_screen(window, open_shop):
    filler = "".join(
        f"def test_{number}():\n    assert Cart().items == []\n\n\n" for number in range(150)
    )
    text = TESTS.replace(BULK, filler + BULK)
    open_shop(text)
    window.go_to(line_of(BULK, text))
    window.keys.press("Control+;")
    window.keys.press("m")
    window.message("test_bulk_order: 637 → ")
    until(lambda: window.text(REDUCED), lambda left: "import Cart" in left and "== 24" in left)


def test_typing_meanwhile_is_neither_interrupted_nor_overwritten(window, open_shop):
    shop = open_shop()
    shop.hold()
    minimize(window)
    typed = []

    def type_on():
        window.keys.type("#")
        typed.append("#")
        shop.step()

    until(
        lambda: window.text(REDUCED),
        lambda text: text and "test_empty" not in text,
        meanwhile=type_on,
    )
    shop.release()
    until(window.messages, lambda messages: "37 → " in str(messages))
    window.keys.type(" mine")
    edited = TESTS.replace(BULK, f"{BULK}{''.join(typed)} mine")
    assert window.whole_text() == edited
    assert not window.dimmed() and "##" not in window.text(REDUCED)

    window.click_lens("Replace file", REDUCED)
    window.message("would lose your edits")
    window.click_lens("Add to file", REDUCED)
    name = window.message("It fails there the same way").split()[1]
    added = window.whole_text()
    remaining = iter(added.splitlines())
    assert f"def {name}(" in added and all(line in remaining for line in edited.splitlines())
    window.keys.press("Control+z")
    until(window.whole_text, edited.__eq__)


def test_saving_saves_your_own_file_however_many_diffs_open(window, open_shop):
    shop = open_shop(TESTS.replace('cart.notes == ["fragile"]', "cart.total()"))
    shop.configure(python=sys.executable, baseline="none", **{"max-candidates": 0})
    minimize(window)
    window.message("test_bulk_order: 37 → ")

    def type_and_save_during_a_job(test):
        before = shop.file.read_text()
        minimize(window, f"def {test}(")
        until(window.tabs, lambda tabs: f"{test} (minimized)" in tabs)
        window.keys.type("#")
        window.keys.press("Control+s")
        assert window.active_tab() == "test_cart.py"
        until(shop.file.read_text, re.sub(f"def {test}.*", r"\g<0>#", before).__eq__)

    shop.hold()
    type_and_save_during_a_job("test_quantity")
    window.palette("View: Move Editor into Next Group")  # where the diffs are
    until(window.page.locator(".editor-group-container").count, (1).__eq__)
    type_and_save_during_a_job("test_notes")

    window.focus(REDUCED)
    window.keys.press("Control+s")
    shop.release()
    until(window.lenses, lambda rows: "Stop" not in str(rows) and "Add to file" in str(rows))
    assert not window.page.locator(".quick-input-widget").is_visible(), "Save As has opened"


def test_all_that_a_result_offers(window, open_shop):
    shop = open_shop()
    minimize(window)
    message = window.message("test_bulk_order: 37 → ")
    assert "AssertionError" in message and "passes on HEAD" in message
    window.click_button("More…")
    window.page.locator(".quick-input-list .label-name", has_text="Run it").click()
    window.message("The reduced test fails: ")
    until(lambda: str(window.lenses(REDUCED)), lambda rows: "✗ AssertionError" in rows)
    reduced = window.text(REDUCED)
    assert window.hover("pencil", REDUCED) == "This makes the call that the test is about."

    window.focus(REDUCED)  # its title bar has buttons only then
    window.page.locator(".editor-actions").get_by_label("Copy bug report").click()
    window.message("on the clipboard")
    report = window.clipboard()
    assert all(words in report for words in (reduced.strip(), pytest.__version__, "AssertionError"))

    window.palette("paredown: Confirm the fix")
    window.message("Not fixed yet.")
    shop.fix()
    window.palette("paredown: Confirm the fix")
    window.message("Fixed: both the reduced test and the original test_bulk_order pass.")
    until(window.lenses, {}.__eq__)

    window.click_lens("Save as new file", REDUCED)
    until(window.tabs, lambda tabs: "test_cart_minimal.py" in tabs)
    assert shop.file.with_name("test_cart_minimal.py").read_text() == reduced


def test_a_regression_test_is_made_from_the_fix(window, open_shop):
    shop = open_shop()
    commit_all(shop.root)
    shop.fix()
    window.go_to(line_of(BULK))
    window.right_click(window.cursor(), "Minimize as a regression test…")
    window.page.wait_for_selector(".quick-input-title:has-text('Minimize as a regression test')")
    assert window.page.locator(".quick-input-box input").input_value() == "HEAD"
    window.keys.press("Enter")
    assert re.search(r"It fails on HEAD \(\w+\), and passes now", window.message("37 → "))
    window.click_button("Add to file")
    window.message("It passes, and fails without the fix.")
    assert "def test_bulk_order_minimal():" in window.whole_text()


def test_two_jobs_at_once_from_the_gutter_and_the_test_explorer(window, open_shop):
    shop = open_shop(name="test_explored.py", git=False)
    shop.hold()
    icons = window.page.locator(f"{SOURCE} .testing-run-glyph")
    until(icons.count, (4).__eq__)
    window.right_click(sorted(icons.all(), key=lambda icon: icon.bounding_box()["y"])[1], MINIMIZE)
    until(lambda: progress(window))

    window.palette("Testing: Focus on Test Explorer View")
    window.right_click(
        window.page.locator(".test-explorer .label", has_text="test_quantity[11]"), MINIMIZE
    )
    until(lambda: progress(window) and progress(window, QUANTITY))
    shop.release()
    until(window.lenses, lambda rows: str(rows).count("Add to file") == 2)
    assert {"test_bulk_order (minimized)", "test_quantity[11] (minimized)"} <= set(window.tabs())
    assert "o passing version" in window.message("test_quantity[11]: 37 → ")


def test_a_refusal_is_a_message_and_the_folders_interpreter_is_used(window, open_shop):
    shop = open_shop(folder="second")
    fails_there = "import os\ndef pytest_runtest_call():\n    assert 'SELECTED' not in os.environ\n"
    shop.write("conftest.py", fails_there)
    shop.fix()
    minimize(window)
    window.message("no failure")  # paredown.toml names another interpreter
    until(window.tabs, ["test_cart.py"].__eq__)

    shop.configure()
    window.palette("paredown: Find failing tests in this file")
    window.message("6 of 6 tests failed")


def test_a_job_or_a_server_that_crashes_is_got_over(window, open_shop):
    shop = open_shop()
    shop.hold()

    def kill(last_argument):
        until(lambda: progress(window))
        family = psutil.Process().children(recursive=True)
        next(each for each in family if each.cmdline()[-1:] == [last_argument]).kill()

    minimize(window)
    kill("paredown.jobs")
    window.message("The job ended unexpectedly")
    until(window.lenses, {}.__eq__)
    minimize(window)
    kill("lsp")
    until(window.tabs, ["test_cart.py"].__eq__)
    shop.release()
    minimize(window)
    window.message("test_bulk_order: 37 → ")


def test_several_reduced_files_are_one_diff(window, open_shop):
    conftest = """\
import pytest

from shop import Cart


@pytest.fixture
def cart():
    cart = Cart()
    cart.note("from the fixture")
    cart.add("pencil", 2, 12)
    return cart
"""
    tests = "def test_total(cart):\n    cart.note('urgent')\n    assert cart.total() == 24\n"
    open_shop(tests, files={"tests/conftest.py": conftest})
    minimize(window, "def test_total", tests)
    window.click_button("Show all 2 files")
    sides = ".multiDiffEntry .editor.modified"
    both = until(lambda: window.text(sides), lambda text: "== 24" in text and "def cart" in text)
    assert "note" not in both
    headers = window.page.locator(".multiDiffEntry .header").all_inner_texts()
    assert "test_cart.py" in headers[0] and "conftest.py" in headers[1]


def test_the_walkthrough_plays_the_animation(window):
    window.palette("Welcome: Open Walkthrough...")
    window.page.locator(".quick-input-list .label-name", has_text="paredown").click()
    picture = window.page.locator(".getting-started-media img")
    until(lambda: picture.evaluate("picture => picture.naturalWidth"))


def test_any_file_is_minimized_by_a_command_that_is_asked_for(window, open_shop):
    shop = open_shop()
    data = shop.file.with_name("order.json")
    data.write_text('{\n  "name": "pen",\n  "note": "gift",\n  "price": "BAD"\n}\n')
    load = shop.file.with_name("load.py")
    load.write_text("import json, sys\nfloat(json.load(open(sys.argv[1]))['price'])\n")
    window.open(data)
    window.palette("paredown: Minimize this file…")
    box = window.page.get_by_placeholder("python load.py {}")
    # Tests that failed earlier in this window are offered first.
    entry = window.page.locator(".quick-input-list").get_by_text("Enter a command…")
    box.or_(entry).filter(visible=True).wait_for()
    if entry.is_visible():
        entry.click()
    box.fill(f"{sys.executable} -S {shop.root.name}/{load.relative_to(shop.root)} {{}}")
    box.press("Enter")
    assert "ValueError" in window.message("order.json: 5 →")
    until(lambda: window.text(REDUCED), lambda text: "price" in text and "gift" not in text)
    until(lambda: str(window.lenses(REDUCED)), lambda lenses: "Nearest passing" in lenses)
    until(lambda: str(window.lenses()), lambda lenses: "Replace file" in lenses)


def test_a_javascript_test_leads_to_its_change_and_shrinks_in_colour(window, open_shop):
    need("node")
    folder = open_shop().file.parent
    (folder / "package.json").write_text("{}")
    (code := folder / "cart.mjs").write_text("export const total = (all) => all[0] ?? 0;\n")
    (tests := folder / "cart.test.mjs").write_text(NODE_TESTS)
    commit_all(folder)
    code.write_text("export const total = (all) => Math.min(all[0] ?? 0, 9);\n")
    window.open(tests)
    window.go_to(line_of("const unused", NODE_TESTS))
    window.right_click(window.cursor(), MINIMIZE)
    window.message("sums up: 13 →")
    window.page.wait_for_selector(f"{REDUCED} .view-line span.mtk1 ~ span:not(.mtk1)")
    window.focus(SOURCE)
    window.palette("paredown: Which change broke this?")
    window.message("sums up was broken by cart.mjs:1.")
    until(window.tabs, lambda tabs: "cart.mjs" in tabs)
    assert window.active_tab() == "cart.test.mjs"
