"""What real runners printed in a terminal, turned into the failing tests of each file."""

import pytest

from paredown.languages.registry import TEST_SUFFIXES
from paredown.languages.tests import find_tests
from paredown.lsp.documents import read_text
from paredown.lsp.folders import module_folder, project_folder
from paredown.lsp.records import still_failing
from paredown.lsp.terminals import Terminals
from paredown.readers.console.lines import LineSplitter
from paredown.readers.console.listener import MOST_NAMES
from paredown.readers.console.locations import SourceFile
from tests.lsp.terminal.record import ROOT, RUNS, recorded, write_projects

OUTPUTS = recorded()
PYTEST, UNITTEST = "py/tests/test_cart.py", "ut/shop/test_cart.py"
GO, JAVA = "go/cart/cart_test.go", "jvm/src/test/java/shop/CartTest.java"
PYTEST_ROWS = ["TestRows::test_row[a - b]", "TestRows::test_row[x.y [z]]"]
IN_PYTEST = {PYTEST: ["test_total", *PYTEST_ROWS, "test_setup"]}
IN_UNITTEST = {UNITTEST: ["Cart::test_rows", "Cart::test_total"]}
IN_GO = {GO: ["TestTotal", "TestRows::two_items", "TestRows::a/b"]}
SUMS, ADDS_2, ADDS_3 = "cart::sums up", "cart::rows::adds 2", "cart::rows::adds 3"
IN_RUST = {"rs/shop/src/cart.rs": ["tests::total"], "rs/shop/tests/orders.rs": ["total"]}
METHODS = ("rows[2]", "rows[3]", "total", "Coupons::expire")
IN_JAVA = {JAVA: [f"CartTest::{method}" for method in METHODS]}
PAYS = "pays a bill whose name is so long that it does not fit on one line of the report at all"
IN_CATCH2 = {"cpp/till_test.cc": [PAYS, "sums up"]}
IN_R = {"r/tests/testthat/test-cart.R": ["sums up", "coupons::expire"]}


def script(runner, *names):
    suffix = "mjs" if runner == "vitest" else "js"
    return {f"{runner}/test/cart.test.{suffix}": list(names or (SUMS, ADDS_2, ADDS_3))}


FAILURES = {
    **dict.fromkeys(
        ("pytest", "pytest -q", "pytest -v", "pytest xdist", "pytest below"), IN_PYTEST
    ),
    **dict.fromkeys(("unittest", "unittest -v", "unittest 3.9", "unittest below"), IN_UNITTEST),
    "django": IN_UNITTEST,
    **dict.fromkeys(("go", "go -v", "go below", "go cd"), IN_GO),
    **{f"go {crash}": {GO: ["TestPanic"]} for crash in ("panic", "goroutine", "timeout")},
    **dict.fromkeys(("jest", "jest one file", "jest below", "jest watch"), script("jest")),
    "jest workspaces": {"mono/web/test/cart.test.js": ["sums up"]},
    **dict.fromkeys(("vitest", "vitest verbose", "vitest watch"), script("vitest")),
    "vitest project": {"hooks/my cart.test.mjs": ["cart::1 > 1"]},
    "mocha": script("mocha"),
    **dict.fromkeys(("node", "node 22", "node tap"), script("node")),
    **dict.fromkeys(("playwright", "playwright line"), script("playwright")),
    **dict.fromkeys(("cargo", "cargo below", "nextest"), IN_RUST),
    "cargo -q": {"rs/shop/src/cart.rs": ["tests::total"]},
    **dict.fromkeys(("maven", "gradle"), IN_JAVA),
    "ctest": {"cpp/cart_test.cc": ["Cart::Total"], **IN_CATCH2},
    "googletest": {"cpp/cart_test.cc": ["Cart::Total", "Rows::Add[Small/1]"]},
    "catch2": IN_CATCH2,
    **dict.fromkeys(("testthat", "testthat check", "testthat file"), IN_R),
}
# A run with failures, another after it, and the failures that are left.
SEQUELS = [
    *(
        (name, f"{name} fixed", {})
        for name in FAILURES
        if f"{name} fixed" in RUNS and name != "go panic"
    ),
    ("pytest", "pytest -q fixed", {}),
    ("pytest", "pytest -k fixed", {PYTEST: ["test_total", "test_setup"]}),
    ("pytest", "pytest one fixed", {PYTEST: [*PYTEST_ROWS, "test_setup"]}),
    ("pytest", "pytest -x", IN_PYTEST),
    ("pytest", "pytest -rN", IN_PYTEST),
    ("unittest", "unittest -k fixed", IN_UNITTEST),
    ("unittest", "django one fixed", {UNITTEST: ["Cart::test_rows"]}),
    ("go below", "go make fixed", {}),
    ("go", "go row fixed", {GO: ["TestTotal", "TestRows::a/b"]}),
    ("go", "go -v row fixed", IN_GO),
    ("go", "go panic fixed", {GO: [*IN_GO[GO], "TestPanic"]}),
    ("go panic", "go", IN_GO),
    ("jest", "jest -t fixed", script("jest", SUMS, ADDS_3)),
    ("jest", "vitest fixed", script("jest")),
    ("vitest", "vitest -t fixed", script("vitest", ADDS_2, ADDS_3)),
    ("vitest project", "vitest hook", FAILURES["vitest project"]),
    ("mocha", "mocha -g fixed", script("mocha", ADDS_2, ADDS_3)),
    ("mocha", "node fixed", script("mocha")),
    ("playwright", "playwright -g fixed", script("playwright", ADDS_2, ADDS_3)),
    ("cargo", "cargo one fixed", {"rs/shop/tests/orders.rs": ["total"]}),
    ("maven", "maven one fixed", IN_JAVA),
    ("googletest", "googletest one fixed", {"cpp/cart_test.cc": ["Rows::Add[Small/1]"]}),
    ("catch2", "catch2 one fixed", {"cpp/till_test.cc": [PAYS]}),
]


class Workspace:
    def __init__(self, root):
        write_projects(root)
        report = root / "jvm/build/test-results/test/TEST-till.CartTest.xml"
        report.parent.mkdir(parents=True)
        report.write_text('<testsuite><testcase name="total()"/></testsuite>')
        self.root = root
        self.files = [self.source(path) for path in root.rglob("*") if path.suffix in TEST_SUFFIXES]

    def source(self, path, text=None):
        text = text or path.read_text()
        folders = module_folder(path, self.root), project_folder(path, self.root)
        return SourceFile(path, text, find_tests(path.name, text.encode()), *folders, read_text)

    def run(self, name):
        """Its output, folder and command line."""
        folder, command = RUNS[name]
        output = OUTPUTS[name].replace(ROOT, self.root.as_posix())
        return output, self.root / folder, command.rpartition("; ")[2]

    def failing(self, *runs, terminals=None):
        terminals = terminals or Terminals()
        for run in runs:
            terminals.read(*(self.run(run) if isinstance(run, str) else run))
        found = ((file, still_failing(terminals.about(file), {})) for file in self.files)
        return {f.path.relative_to(self.root).as_posix(): set(names) for f, names in found if names}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("projects").resolve())


def sets(failures):
    return {file: set(names) for file, names in failures.items()}


@pytest.mark.parametrize("name", FAILURES)
def test_failures_and_no_namesakes(workspace, name):
    assert workspace.failing(name) == sets(FAILURES[name])


@pytest.mark.parametrize(("first", "second", "left"), SEQUELS, ids=lambda v: str(v)[:20])
def test_a_failure_goes_only_when_its_test_has_passed(workspace, first, second, left):
    assert workspace.failing(first, second) == sets(left)


@pytest.mark.parametrize("name", FAILURES)
def test_output_may_be_cut_anywhere(workspace, name):
    terminals, (output, *source) = Terminals(), workspace.run(name)
    for start in range(0, len(output), 7):
        terminals.read(output[start : start + 7], *source, "a", more=True)
    terminals.read("", *source, "a")
    assert workspace.failing(terminals=terminals) == sets(FAILURES[name])


@pytest.mark.parametrize(
    "runner", ["jest", "vitest", "mocha", "node", "go", "cargo", "pytest", "unittest", "testthat"]
)
def test_a_command_that_never_ends_is_followed_run_by_run(workspace, runner):
    terminals, (failed, *source) = Terminals(), workspace.run(runner)
    fixed = workspace.run(f"{runner} fixed")[0]
    for output, expected in [(failed, FAILURES[runner]), (fixed, {})] * 2:
        terminals.read(output, *source, "watch", more=True)
        assert workspace.failing(terminals=terminals) == sets(expected)


@pytest.mark.parametrize("name", FAILURES)
def test_the_command_line_is_not_needed(workspace, name):
    output, folder, _ = workspace.run(name)
    assert workspace.failing((output, folder)) == sets(FAILURES[name])


@pytest.mark.parametrize(
    ("first", "second", "command"),
    [
        ("go", "go row fixed", "./test.sh TestRows/two"),
        ("go", "go row fixed", "RUN=TestRows/two make test"),
        ("go", "go row fixed", "go test -run $ROW ./..."),
        ("go", "go fixed", "go test -short ./..."),
        ("go", "go fixed", r"go test -run '\p{Lu}' ./..."),
        ("vitest", "vitest -t fixed", "npm test -- -t 'sums nothing'"),
        ("pytest", "pytest one fixed", "make test"),
        ("unittest", "unittest -k fixed", "make test"),
    ],
)
def test_a_filter_that_cannot_be_seen_or_understood_clears_nothing(
    workspace, first, second, command
):
    output, folder, _ = workspace.run(second)
    assert workspace.failing(first, (output, folder, command)) == sets(FAILURES[first])


def test_but_the_same_command_again_clears_what_it_no_longer_reports(workspace):
    runs = [(*workspace.run(name)[:2], "./test.sh --fast") for name in ("go", "go fixed")]
    assert workspace.failing(*runs) == {}


@pytest.mark.parametrize("runner", ["jest", "vitest"])
def test_a_file_with_a_focused_test_has_not_run_whole(workspace, runner):
    ((name, failures),) = script(runner).items()
    path, terminals = workspace.root / name, Terminals()
    terminals.read(*workspace.run(runner))
    terminals.read(*workspace.run(f"{runner} fixed"))
    focused = workspace.source(path, path.read_text().replace('it("is', 'it.only("is'))
    assert still_failing(terminals.about(focused), {}) == failures
    assert still_failing(terminals.about(workspace.source(path)), {}) == failures


def test_a_build_that_fails_clears_nothing(workspace):
    output = "# example.com/shop/cart\nFAIL\texample.com/shop/cart [build failed]\n"
    assert workspace.failing("go", (output, workspace.root / "go", "go test ./...")) == sets(IN_GO)


def test_a_run_in_another_project_marks_nothing(workspace, tmp_path):
    for name in ("go", "cargo", "mocha", "maven", "ctest", "jest", "pytest", "testthat"):
        assert workspace.failing((OUTPUTS[name], tmp_path)) == {}


def test_a_run_with_too_many_tests_keeps_the_first_and_clears_nothing(workspace):
    passes = "".join(f"--- PASS: TestMany/{n} (0.00s)\n" for n in range(MOST_NAMES))
    output = f"--- FAIL: TestLast (0.00s)\n{passes}FAIL\texample.com/shop/cart\t1s\n"
    terminals = Terminals()
    terminals.read(output, workspace.root / "go")
    (file,) = (file for file in workspace.files if file.path == workspace.root / GO)
    (verdicts,) = terminals.about(file)
    assert (verdicts.failed, verdicts.ran) == ({"TestLast": True}, ())


def test_the_splitter():
    splitter = LineSplitter()
    drawn = "\x1b]633;C\a\x1b[31mone\x1b(B\x1b[m\x1b[K two\r\nwait\rthree\x1b[2Cfour\x1b[1Afive\r"
    assert splitter.lines(drawn) == ["one two", "wait"]
    assert splitter.lines("\n" + "x" * 10**6) == ["three  four", "five"]
    assert splitter.lines("\n") == ["x" * 1000]
