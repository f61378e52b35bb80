"""Tests of the other runners: where they are, which are known to fail, and a whole job."""

import pytest

from paredown.lsp.folders import start_folder
from tests.lsp.client import until
from tests.toolchains import need

MINIMIZE = "Minimize failing test"
SCRIPT = "describe('cart', () => {\n  it('adds', () => {})\n  it('sums up', () => {})\n})\n"
JVM = "class CartTest {\n  @Test void adds() {}\n  @Test void sums() {}\n}\n"
KOTLIN = "class CartTest {\n  @Test fun adds() {}\n  @Test fun `sums up`() {}\n}\n"
GO = "package cart\nfunc TestAdds(t *testing.T) {}\nfunc TestSums(t *testing.T) {}\n"
RUST = "mod tests {\n  #[test] fn adds() {}\n  #[test] fn sums() {}\n}\n"
R = 'library(cart)\ntest_that("adds", {})\ntest_that("sums up", {})\n'
CPP = "#include <gtest/gtest.h>\nTEST(Cart, Adds) {}\nTEST(Cart, Sums) {}\n"
CATCH2 = '#include <catch.hpp>\nTEST_CASE("adds") {}\nTEST_CASE("sums up", "[cart]") {}\n'
VITEST = ".vitest/junit/output.xml"
SUREFIRE, GRADLE = "target/surefire-reports/TEST-a.xml", "build/test-results/test/TEST-a.xml"
NEXTEST, BAZEL = "target/nextest/ci/junit.xml", "bazel-testlogs/cart/cart_test/test.xml"
# File, text, report; then the failures of its second test, and of a namesake of its first.
REPORTS = [
    ("a.test.js", SCRIPT, "junit.xml", ("cart sums up",) * 2, ("till adds",) * 2),
    ("a.test.tsx", SCRIPT, "junit.xml", ("a.test.tsx", "cart > sums up"), ("b.ts", "cart > adds")),
    ("a.test.js", SCRIPT, VITEST, ("a.test.js", "cart > sums up"), ("b.js", "cart > adds")),
    (
        "e2e/a.spec.js",
        SCRIPT,
        "results.xml",
        ("a.spec.js", "cart \u203a sums up"),
        ("b.js", "adds"),
    ),
    ("CartTest.java", JVM, SUREFIRE, ("x.CartTest", "sums(int)[2]"), ("x.TillTest", "adds")),
    ("CartTest.kt", KOTLIN, GRADLE, ("x.CartTest", "sums up()"), ("x.TillTest", "adds()")),
    ("cart/a_test.go", GO, "report.xml", ("x/cart", "TestSums/a_row"), ("x/till", "TestAdds")),
    ("src/cart.rs", RUST, NEXTEST, ("x", "cart::tests::sums"), ("x", "till::tests::adds")),
    ("tests/test-a.R", R, "junit.xml", ("a", "sums_up"), ("b", "subtracts")),
    ("cart/a_test.cc", CPP, BAZEL, ("Cart", "Sums"), ("Till", "Adds")),
    ("a_test.cc", CATCH2, "build/a.xml", ("a.global", "sums up/twice"), ("b.global", "pays")),
]
NODE_TESTS = """\
import assert from "node:assert";
import { test } from "node:test";
import { total } from "./cart.mjs";

test("is empty", () => {
  assert.equal(total([]), 0);
});

test("sums up", () => {
  const unused = [1, 2, 3];
  assert.equal(unused.length, 3);
  assert.equal(total([10]), 10);
});
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


async def test_each_runners_report_puts_a_lens_on_its_failing_test(client, tmp_path):
    for number, (name, text, report, *failures) in enumerate(REPORTS):
        project = tmp_path / str(number)
        for manifest in ("package.json", "pom.xml", "go.mod", "Cargo.toml", "WORKSPACE"):
            write(project / manifest, "")
        cases = (f'<testcase classname="{c}" name="{n}"><failure/></testcase>' for c, n in failures)
        write(project / report, f"<testsuite>{''.join(cases)}</testsuite>")
        uri = client.open(write(project / name, text))
        rows = {"CartTest.java": ["[2]"], "cart/a_test.go": ["a_row"]}.get(name, [])
        assert await client.lens_titles(uri) == {2: [MINIMIZE, *rows]}, name
        assert {MINIMIZE, "Which change broke this?"} < set(await client.actions(uri, 1)), name


async def test_ctests_own_log_puts_a_lens_on_its_failing_test(client, tmp_path):
    log = "1/2 Test: Cart.Adds\nTest Passed.\n2/2 Test: Cart.Sums\nOutput:\nTest Failed.\n"
    write(tmp_path / "CMakeLists.txt", "")
    write(tmp_path / "build/Testing/Temporary/LastTest.log", log)
    uri = client.open(write(tmp_path / "tests/cart_test.cc", CPP))
    assert await client.lens_titles(uri) == {2: [MINIMIZE]}


@pytest.mark.parametrize(("git", "expected"), [(True, "all/core"), (False, "all")])
def test_outside_git_a_module_starts_with_its_siblings(tmp_path, git, expected):
    write(tmp_path / "all/pom.xml", "")
    write(tmp_path / "all/core/pom.xml", "")
    if git:
        (tmp_path / ".git").mkdir()
    assert start_folder(tmp_path / "all/core/src/ATest.java", tmp_path) == tmp_path / expected


async def test_a_javascript_test_is_found_minimized_added_and_run(client, tmp_path):
    need("node")
    write(tmp_path / "web/package.json", "{}")
    write(tmp_path / "web/cart.mjs", "export const total = (all) => Math.min(all[0] ?? 0, 9);\n")
    uri = client.open(write(tmp_path / "web/cart.test.mjs", NODE_TESTS))
    await client.command("paredown.findFailures", uri=uri)
    await client.message("1 of 2 tests failed")
    assert await client.lens_titles(uri) == {8: [MINIMIZE]}

    job = (await client.click((await client.lenses(uri))[8][0]))["job"]
    (file,) = (await client.ending(job))["files"]
    assert "total([10])" in file["text"] and "unused" not in file["text"]
    assert "// ⋯" in file["excerpt"]
    await client.command("paredown.run", job=job)
    await client.message("The reduced test fails")
    await client.command("paredown.apply", job=job, mode="add")
    await client.message("Added sums up")
    assert client.texts[uri].count("total([10])") == 2
    await client.command("paredown.save", job=job)
    await until(lambda: client.shown[-1].uri.endswith("/web/cart.minimal.test.mjs"))
