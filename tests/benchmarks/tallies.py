"""One program and its 300-line test file, written for each runner."""

from dataclasses import dataclass, replace

LINES = 300
EDITED = "9001"
"""A number in the failing test that has no bearing on its failure."""
_FAILING = (
    *("new a", "new b", "add a 5", f"add b {EDITED}", "size b 1", "add a 30", "total a 35"),
    *("add b 4", "undo b", "size b 1", "add a -7", "size a 3", "add b 8", "undo a", "size a 2"),
    *("add b 2", "size b 3", "total a 35", "add a 1", "size a 3"),
)


@dataclass(frozen=True)
class Tally:
    """Undoing a negative entry does not restore the total. `BUG` in the code marks where."""

    code_file: str
    code: str
    bug: str
    test_file: str
    target: str
    head: str
    test: str
    new: str
    call: str
    check: str
    indent: int
    tail: str = ""
    more: tuple[tuple[str, str], ...] = ()

    def source(self, buggy):
        return self.code.replace("BUG", self.bug if buggy else "last")

    def tests(self):
        tests = [self._test("undo", _FAILING)]
        while (text := self.head + "\n".join(tests) + self.tail).count("\n") < LINES:
            n = len(tests)
            steps = ("new a", f"add a {n}", "add a 3", f"total a {n + 3}", "undo a", "size a 1")
            tests.insert(len(tests) * (n % 2), self._test(f"sum{n}", steps))
        return text

    def _test(self, name, steps):
        body = "".join(f"{' ' * self.indent}{self._step(*step.split())}\n" for step in steps)
        return self.test.replace("NAME", name).replace("BODY", body)

    def _step(self, verb, tally, number=""):
        if verb == "new":
            return self.new.format(tally)
        if verb in ("add", "undo"):
            return self.call.format(tally, verb, number)
        return self.check.format(tally, verb, number)


_PYTEST = Tally(
    code_file="tally.py",
    code="""class Tally:
    def __init__(self): self.entries, self.sum = [], 0
    def add(self, n): self.entries.append(n); self.sum += n
    def undo(self): last = self.entries.pop(); self.sum -= BUG
    def total(self): return self.sum
    def size(self): return len(self.entries)
""",
    bug="max(last, 0)",
    test_file="tests/test_tally.py",
    target="test_undo",
    head="from tally import Tally\n\n\n",
    test="def test_NAME():\nBODY",
    new="{} = Tally()",
    call="{}.{}({})",
    check="assert {}.{}() == {}",
    indent=4,
)
_UNITTEST = replace(
    _PYTEST,
    target="TallyTest::test_undo",
    head="import unittest\n\nfrom tally import Tally\n\n\nclass TallyTest(unittest.TestCase):\n",
    test="    def test_NAME(self):\nBODY",
    check="self.assertEqual({}.{}(), {})",
    indent=8,
)
_BAZEL = replace(
    _UNITTEST,
    code_file="counting/tally.py",
    test_file="counting/tally_test.py",
    head=_UNITTEST.head.replace("from tally", "from counting.tally"),
    tail='\n\nif __name__ == "__main__":\n    unittest.main()\n',
    more=(("counting/BUILD", 'py_test(name = "tally_test", srcs = glob(["*.py"]))\n'),),
)
_JAVASCRIPT = """class Tally {
  constructor() { this.entries = []; this.sum = 0; }
  add(n) { this.entries.push(n); this.sum += n; }
  undo() { const last = this.entries.pop(); this.sum -= BUG; }
  total() { return this.sum; }
  size() { return this.entries.length; }
}
"""
_JEST = Tally(
    code_file="src/tally.cjs",
    code=_JAVASCRIPT + "module.exports = { Tally };\n",
    bug="Math.max(last, 0)",
    test_file="src/tally.test.js",
    target="undo",
    head='const { Tally } = require("./tally.cjs");\n\n',
    test='test("NAME", () => {\nBODY});\n',
    new="const {} = new Tally();",
    call="{}.{}({});",
    check="expect({}.{}()).toBe({});",
    indent=2,
)
_VITEST = replace(
    _JEST,
    code_file="src/tally.mjs",
    code=f"export {_JAVASCRIPT}",
    test_file="test/tally.test.mjs",
    head='import { expect, test } from "vitest";\nimport { Tally } from "../src/tally.mjs";\n\n',
)
_NODE = replace(
    _VITEST,
    head='import assert from "node:assert/strict";\nimport test from "node:test";\n'
    'import { Tally } from "../src/tally.mjs";\n\n',
    check="assert.equal({}.{}(), {});",
)
_GO = Tally(
    code_file="tally/tally.go",
    code="""package tally
type Tally struct { entries []int; sum int }
func (t *Tally) add(n int) { t.entries = append(t.entries, n); t.sum += n }
func (t *Tally) undo() {
    last := t.entries[t.size()-1]; t.entries = t.entries[:t.size()-1]; t.sum -= BUG
}
func (t *Tally) total() int { return t.sum }
func (t *Tally) size() int { return len(t.entries) }
""",
    bug="max(last, 0)",
    test_file="tally/tally_test.go",
    target="Test_undo",
    head='package tally\n\nimport "testing"\n\n',
    test="func Test_NAME(t *testing.T) {\nBODY}\n",
    new="{} := new(Tally)",
    call="{}.{}({})",
    check='if got := {}.{}(); got != {} {{ t.Fatalf("got %d", got) }}',
    indent=4,
)
_CARGO = Tally(
    code_file="meter/src/lib.rs",
    code="""#[derive(Default)]
pub struct Tally { entries: Vec<i32>, sum: i32 }
impl Tally {
    pub fn add(&mut self, n: i32) { self.entries.push(n); self.sum += n }
    pub fn undo(&mut self) { let last = self.entries.pop().unwrap(); self.sum -= BUG }
    pub fn total(&self) -> i32 { self.sum }
    pub fn size(&self) -> usize { self.entries.len() }
}
""",
    bug="last.max(0)",
    test_file="meter/tests/tally.rs",
    target="undo",
    head="use meter::Tally;\n\n",
    test="#[test]\nfn NAME() {\nBODY}\n",
    new="let mut {} = Tally::default();",
    call="{}.{}({});",
    check="assert_eq!({}.{}(), {});",
    indent=4,
)
_JUNIT = Tally(
    code_file="core/src/main/java/shop/Tally.java",
    code="""package shop;
public class Tally {
    private final java.util.ArrayDeque<Integer> entries = new java.util.ArrayDeque<>();
    private int sum;
    public void add(int n) { entries.push(n); sum += n; }
    public void undo() { int last = entries.pop(); sum -= BUG; }
    public int total() { return sum; }
    public int size() { return entries.size(); }
}
""",
    bug="Math.max(last, 0)",
    test_file="junit5/src/test/java/shop/TallyTest.java",
    target="TallyTest::undo",
    head="package shop;\n\nimport static org.junit.jupiter.api.Assertions.assertEquals;\n\n"
    "import org.junit.jupiter.api.Test;\n\nclass TallyTest {\n",
    test="    @Test\n    void NAME() {\nBODY    }\n",
    new="Tally {} = new Tally();",
    call="{}.{}({});",
    check="assertEquals({2}, {0}.{1}());",
    indent=8,
    tail="}\n",
)
_TESTTHAT = Tally(
    code_file="R/tally.R",
    code="""tally <- function() {
  entries <- c(); sum <- 0
  list(
    add = function(n) { entries <<- c(n, entries); sum <<- sum + n },
    undo = function() { last <- entries[1]; entries <<- entries[-1]; sum <<- sum - BUG },
    total = function() sum,
    size = function() length(entries)
  )
}
""",
    bug="max(last, 0)",
    test_file="tests/testthat/test-tally.R",
    target="undo",
    head="",
    test='test_that("NAME", {\nBODY})\n',
    new="{} <- tally()",
    call="{}${}({})",
    check="expect_equal({}${}(), {})",
    indent=2,
)

TALLIES = {
    "pytest": _PYTEST,
    "unittest": _UNITTEST,
    "jest": _JEST,
    "vitest": _VITEST,
    "node": _NODE,
    "go": _GO,
    "cargo": _CARGO,
    "maven": _JUNIT,
    "gradle": _JUNIT,
    "testthat": _TESTTHAT,
    "bazel": _BAZEL,
}
