"""The extension at work: jobs from start to end, and all that can be done with a result."""

import re
import sys

import psutil
import pytest

from tests.editor.shop import TESTS, commit_all, line_of
from tests.editor.tools import until
from tests.editor.window import LENS, REDUCED, SOURCE

MINIMIZE = "Minimize failing test"
BULK = "def test_bulk_order():"
QUANTITY = '@pytest.mark.parametrize("quantity", [1, 10, 11])'
FAILING = {BULK: [MINIMIZE], QUANTITY: [MINIMIZE, "[10]", "[11]"]}
PROGRESS = re.compile(r"\d+ → (\d+) lines · (\d+) runs? · \d+\.\d s · Stop")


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
    window.page.wait_for_selector(f"{REDUCED} .view-zones :text-matches('lines\\\\scut')")
    window.photograph("running")
    window.click_lens("· Stop")
    until(window.lenses, lambda rows: "Stopping…" in str(rows) or "Resume" in str(rows))
    shop.release()
    best = int(re.search(r"→ (\d+) lines. Stopped early", window.message("Stopped early"))[1])
    until(lambda: window.lenses(REDUCED), lambda rows: "Resume" in str(rows))
    window.photograph("stopped")

    shop.hold()
    window.palette("paredown: Resume")
    assert until(lambda: progress(window))[0] == best
    assert window.tabs() == ["test_cart.py", "test_bulk_order (minimized)"]
    shop.release()
    until(window.lenses, lambda rows: "Add to file" in str(rows) and "Resume" not in str(rows))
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
    assert not window.dimmed() and "".join(typed) not in window.text(REDUCED)

    window.click_lens("More…", REDUCED)
    window.choose("Replace file")
    window.message("would lose your edits")
    window.page.locator(f"{REDUCED} {LENS} > a", has_text="Add").dblclick()
    name = window.message("It fails there the same way").split()[1]
    until(window.text, lambda shown: f"def {name}(" in shown)
    window.keys.press("Control+z")
    until(window.text, lambda shown: name not in shown)
    window.keys.press("Control+y")
    added = window.whole_text()
    assert added.count("_minimal") == 1 and "changed meanwhile" not in str(window.messages())
    remaining = iter(added.splitlines())
    assert f"def {name}(" in added and all(line in remaining for line in edited.splitlines())
    window.keys.press("Control+z")
    until(window.whole_text, edited.__eq__)


def test_saving_saves_your_own_file_however_many_diffs_open(window, open_shop):
    shop = open_shop(TESTS.replace('cart.notes == ["fragile"]', "cart.total()").replace(", 11", ""))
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
    until(window.choices)
    window.photograph("more")
    window.choose("Run it")
    window.message("The reduced test fails: ")
    until(lambda: str(window.lenses(REDUCED)), lambda rows: "✗ AssertionError" in rows)
    reduced = window.text(REDUCED)
    assert "It passes on HEAD" in str(window.lenses(REDUCED)) and not window.hidden_lenses()
    window.photograph("result")
    assert window.hover("24", REDUCED) == "This is where the test fails."

    window.focus(REDUCED)  # its title bar has buttons only then
    cuts = window.page.locator(f"{REDUCED} .view-zones .line-delete")
    for is_shown in False, True, False:
        until(cuts.count, lambda count, is_shown=is_shown: bool(count) == is_shown)
        window.page.locator(".editor-actions").get_by_label("Show or hide what was cut").click()
    window.page.locator(".editor-actions").get_by_label("Copy bug report").click()
    window.message("on the clipboard")
    report = window.clipboard()
    assert all(words in report for words in (reduced.strip(), pytest.__version__, "AssertionError"))

    window.palette("paredown: Confirm the fix")
    window.message("Not fixed yet.")
    shop.fix()
    window.palette("paredown: Confirm the fix")
    window.message("Fixed: both the reduced test and the original test_bulk_order pass.")
    until(lambda: str(window.lenses(REDUCED)), lambda rows: "✓ Fixed" in rows and "✗" not in rows)
    window.photograph("fixed")

    window.palette("paredown: Save the reduced test as a new file")
    until(window.tabs, lambda tabs: "test_cart_minimal.py" in tabs)
    assert shop.file.with_name("test_cart_minimal.py").read_text() == reduced

    window.click_lens("Make the regression test", REDUCED)
    window.message("It fails on the code before the fix, and passes now.")
    window.photograph("regression")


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

    window.go_to(line_of("ring twice"))
    window.palette("paredown: Show the diff")
    dimmed = until(lambda: window.dimmed(REDUCED), lambda lines: "ring twice" in str(lines))
    assert all("note" in line for line in dimmed) and not window.hidden_lenses()
    window.photograph("no-baseline")
    window.click_lens("Take the short version", REDUCED)
    until(lambda: window.text(REDUCED), lambda text: "pencil" in text and "twice" not in text)
    window.photograph("short")
    window.go_to(line_of("a gift"))
    window.palette("paredown: Add the reduced test to its file")
    window.message("Added test_quantity")


def test_a_refusal_is_a_message_and_the_folders_interpreter_is_used(window, open_shop):
    shop = open_shop(folder="second")
    fails_there = "import os\ndef pytest_runtest_call():\n    assert 'SELECTED' not in os.environ\n"
    shop.write("conftest.py", fails_there)
    shop.fix()
    minimize(window)
    window.message("no failure")  # paredown.toml names another interpreter
    until(window.tabs, ["test_cart.py"].__eq__)
    window.photograph("refusal")
    window.click_button("Open the setting")
    window.page.wait_for_selector(".settings-editor [data-key='paredown.python']")
    window.tidy()
    window.open(shop.file)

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
    data.write_text('{\n  "name": "pen",\n  "note": "gift",\n  "price": ["BAD"]\n}\n')
    load = shop.file.with_name("load.py")
    load.write_text("import json, sys\n[*map(float, json.load(sys.stdin)['price'])]\n")
    window.open(data)
    window.palette("paredown: Minimize this file…")
    box = window.page.get_by_placeholder("python load.py {}")
    # Tests that failed earlier in this window are offered first.
    entry = window.page.locator(".quick-input-list").get_by_text("Enter a command…")
    box.or_(entry).filter(visible=True).wait_for()
    if entry.is_visible():
        entry.click()
    command = f"MODE=1 {sys.executable} -S {shop.root.name}/{load.relative_to(shop.root)} < {{}}"
    box.fill(command.replace("load.py", "laod.py"))
    box.press("Enter")
    window.message("laod.py")
    window.photograph("misspelt")
    window.click_button("Edit the command")
    box.fill(command)
    box.press("Enter")
    assert "ValueError" in window.message("order.json: 5 →")
    until(lambda: window.text(REDUCED), lambda text: "price" in text and "gift" not in text)
    until(lambda: str(window.lenses()), lambda lenses: "Replace file" in lenses)
    window.photograph("input")
    window.palette("paredown: Show the nearest passing version")
    window.message("from the nearest version that passes")
    assert window.tabs().count("order.json (minimized)") == 1
    window.photograph("nearest")
