"""`paredown.readOutput` through the real server, and the rows of reports."""

import pytest

from paredown.languages.tests import find_tests
from paredown.lsp.records import read_records, still_failing
from tests.lsp.client import until
from tests.lsp.terminal.record import ROOT, recorded, write_projects
from tests.toolchains import need

MINIMIZE = "Minimize failing test"
OUTPUTS = recorded()


@pytest.fixture
def projects(tmp_path):
    write_projects(tmp_path)
    return tmp_path


async def send(client, name, folder, **more):
    output = OUTPUTS[name].replace(ROOT, str(folder.parent))
    await client.command("paredown.readOutput", output=output, folder=str(folder), **more)


async def test_a_row_of_a_file_opened_later_has_a_lens_that_minimizes_it(client, projects):
    need("go")
    await send(client, "go", projects / "go", command="go test ./...")
    assert await client.lenses(client.open(projects / "go/till/till_test.go")) == {}
    uri = client.open(projects / "go/cart/cart_test.go")
    lenses = await client.lenses(uri)
    titles = [[command.title for command in row] for row in lenses.values()]
    assert titles == [[MINIMIZE], [MINIMIZE, "two_items", "a/b"]]
    client.settings = {"max-candidates": 1}
    job = (await client.click([*lenses.values()][1][2]))["job"]
    assert "bad row a/b" in (await client.ending(job))["report"]["failure"]["message"]


async def test_lenses_and_diagnostics_go_after_a_fix(client, projects):
    uri = client.open(projects / "py/tests/test_cart.py")
    await client.command("paredown.findFailures", uri=uri)
    await until(lambda: client.diagnostics.get(uri), lambda found: len(found or ()) == 4)
    await send(client, "pytest -k fixed", projects / "py", command="pytest -k row")
    await until(lambda: client.diagnostics[uri], lambda found: len(found) == 2)
    await send(client, "pytest fixed", projects / "py")
    await until(lambda: client.diagnostics[uri], lambda found: not found)
    assert await client.lenses(uri) == {}


async def test_the_folder_is_a_uri_or_an_absolute_path(client, projects):
    folder = (projects / "jest").as_uri()
    await client.command("paredown.readOutput", output=OUTPUTS["jest"], folder=folder)
    assert len(await client.lenses(client.open(projects / "jest/test/cart.test.js"))) == 2
    await client.command("paredown.readOutput", output="", folder="jest")
    await client.message("needs an absolute path")


EACH = "describe('cart', () => { it.each([1, 2])('adds %i', () => {}) })"
TWO_HOLES = "describe.each(a)('%s', () => { it.each(b)('%s', () => {}) })"
TABLE = "package a\nfunc TestA(t *testing.T) { t.Run(tt.name, func(t *testing.T) {}) }"
PARAMETERS = "class ATest { @ParameterizedTest void adds(int n) {} }"
CASES = "mod tests { #[rstest] #[case(1)] fn adds(#[case] n: u8) {} }"


@pytest.mark.parametrize(
    ("file", "text", "owner", "passes", "fails", "expected"),
    [
        ("a.test.js", EACH, None, "cart adds 1", ["cart adds 2"], "cart::adds 2"),
        ("a.test.js", EACH, "a.test.js", "cart > adds 1", ["cart > adds 2"], "cart::adds 2"),
        ("a.test.js", EACH, "cart", "adds 1", ["adds 2"], "cart::adds 2"),
        ("a.test.js", TWO_HOLES, None, "a b", ["a b c"], "%s::%s"),
        ("a_test.go", TABLE, "a", "TestA/one", ["TestA", "TestA/a/b"], "TestA::a/b"),
        ("ATest.java", PARAMETERS, "ATest", "adds(int)[1]", ["adds(int)[2]"], "ATest::adds[2]"),
        ("a.rs", CASES, "x", "a::tests::adds::c1", ["a::tests::adds::c2"], "tests::adds::c2"),
        ("a.cc", "TEST_P(A, Adds) {}", "Small/A", "Adds/0", ["Adds/1"], "A::Adds[Small/1]"),
    ],
)
def test_a_report_marks_a_row(tmp_path, file, text, owner, passes, fails, expected):
    cases = [(passes, ""), *((name, "<failure/>") for name in fails)]
    written = (f'<testcase classname="{owner or n}" name="{n}">{x}</testcase>' for n, x in cases)
    (tmp_path / "junit.xml").write_text(f"<testsuite>{''.join(written)}</testsuite>")
    records = read_records(tmp_path / file, tmp_path, tmp_path, find_tests(file, text.encode()))
    assert still_failing(records, {}) == [expected]


def test_ctests_log_numbers_a_row_as_googletest_does(tmp_path):
    log = tmp_path / "build/Testing/Temporary/LastTest.log"
    log.parent.mkdir(parents=True)
    log.write_text("1/1 Test: Small/A.Adds/7\n[  FAILED  ] Small/A.Adds/0, where\nTest Failed.\n")
    (tmp_path / "CMakeLists.txt").touch()
    tests = find_tests("a.cc", b"TEST_P(A, Adds) {}")
    records = read_records(tmp_path / "a.cc", tmp_path, tmp_path, tests)
    assert still_failing(records, {}) == ["A::Adds[Small/0]"]
