import pytest

from paredown.core.version import Patch, Source
from paredown.languages.registry import parse
from paredown.languages.tests import case_index, case_rows, find_tests, found_on_line

JAVASCRIPT = r"""
describe('cart', () => {
  beforeEach(() => { /x/.test('y'); });
  it('it\'s "a" (b)* \u00e9', () => {});
  describe.each([['a'], ['b']])('in %s', (shop) => {
    test.concurrent.each([[1, 2], [3, 4], [5, 6]])('adds %i', async (a, b) => {}, 100);
  });
  for (const kind of KINDS) it(`sells ${kind}`, () => {});
  it.each`
    a    | b
    ${1} | ${2}
    ${3} | ${4}
  `('takes $a', ({ a }) => {});
  it.todo('later');
});
const KINDS = ['red wine', 'wine'];
test('A::b costs 5%d', { timeout: 1 }, async (t) => {
  await t.test('child ' + n, function () {});
});
"""
GO = """package a
func TestMain(m *testing.M) {}
func Testify() {}
func TestAdd(t *testing.T) {
	tests := []struct{ name, in string }{
		{name: "no items", in: "one"},
		{name: "one", in: "x"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {})
	}
	t.Run(`a\\b`, check)
}
func (s *CartSuite) SetupTest() {}
func (s *CartSuite) TestTotal() { s.Run("empty", func() {}) }
func TestCart(t *testing.T) { suite.Run(t, new(CartSuite)) }
"""
RUST = """
fn add() {}
#[cfg(test)]
mod tests {
    fn helper() {}
    #[test]
    // why
    #[should_panic]
    fn overflows() {}
    #[cfg(test)]
    fn not_one() {}
    mod deep {
        #[tokio::test(flavor = "x")]
        async fn waits() {}
    }
    #[rstest]
    #[case(1)]
    #[case::two(2)]
    fn counts(#[case] n: u8) {}
}
"""
JAVA = '''
class CartTest {
    @BeforeEach void setUp() {}
    @org.junit.Test(expected = E.class) public void total() {}
    @Nested class Empty {
        @ParameterizedTest @CsvSource({"a, 1", "b, 2"}) void csv(String s, int n) {}
    }
    @ParameterizedTest @MethodSource("sums") void adds(int a) {}
    static Stream<Arguments> sums() { return Stream.of(arguments(1), arguments(2)); }
    @ParameterizedTest @CsvSource(textBlock = """
        # no row
        x, 1
        y, 2
        """) void block(String s, int n) {}
}
'''
R = r"""
helper <- function() 1
test_that("a \"b\" works", { expect_true(TRUE) })
describe("cart", {
  for (n in c(1, 2)) testthat::it(r"(is \d)", { })
})
"""
PYTHON = """
@pytest.fixture(scope="module")
def test_data(): ...
def helper():
    def test_inner(): ...
class TestCart:
    @mark
    def test_total(self): ...
"""
SOURCES = {
    "a.js": JAVASCRIPT,
    "a.ts": JAVASCRIPT,
    "a.go": GO,
    "a.rs": RUST,
    "A.java": JAVA,
    "a.R": R,
}
IN_JAVASCRIPT = [
    'cart::it\'s "a" (b)* é',
    "cart::in %s::adds %i",
    "cart::sells ${kind}",
    "cart::takes $a",
    "A::b costs 5%d",
    "A::b costs 5%d::child ${n}",
]
NAMES = {
    "a.js": IN_JAVASCRIPT,
    "a.ts": IN_JAVASCRIPT,
    "a.go": [
        "TestAdd",
        "TestAdd::${tt.name}",
        "TestAdd::a\\b",
        "TestCart::TestTotal",
        "TestCart::TestTotal::empty",
        "TestCart",
    ],
    "a.rs": ["tests::overflows", "tests::deep::waits", "tests::counts"],
    "A.java": ["CartTest::total", "CartTest::Empty::csv", "CartTest::adds", "CartTest::block"],
    "a.R": ['a "b" works', "cart::is \\d"],
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("path", NAMES)
def test_names_are_spelled_as_in_the_source(path, newline):
    text = SOURCES[path].replace("\n", newline).encode()
    assert [test.name for test in find_tests(path, text)] == NAMES[path]


def test_any_python_function_may_be_a_test_but_a_fixture_or_an_inner_one():
    found = find_tests("a.py", PYTHON.encode())
    assert [(t.name, t.named_as_test) for t in found] == [
        ("helper", False),
        ("TestCart::test_total", True),
    ]
    assert PYTHON[found[1].start :].startswith("@mark")


def test_other_files_have_no_tests():
    assert find_tests("a.txt", JAVASCRIPT.encode()) == find_tests("a.json", b"{}") == []


def test_a_line_means_the_innermost_test():
    names = [found_on_line("a.go", GO.encode(), line) for line in (2, 5, 10)]
    assert [test and test.name for test in names] == [None, "TestAdd", "TestAdd::${tt.name}"]
    assert found_on_line("a.rs", RUST.encode(), 6).name == "tests::overflows"


@pytest.mark.parametrize(
    ("running", "name"),
    [
        (["cart", 'it\'s "a" (b)* é'], IN_JAVASCRIPT[0]),
        (["cart", "in a", "adds 3"], "cart::in %s::adds %i"),
        (["cart", "sells wine"], "cart::sells ${kind}"),
        (["A::b costs 5%d"], "A::b costs 5%d"),
        (["A::b costs 55"], None),
    ],
)
def test_only_a_template_stands_for_other_names(running, name):
    found = [t.name for t in find_tests("a.js", JAVASCRIPT.encode()) if t.runs_as(running)]
    assert found == ([name] if name else [])


@pytest.mark.parametrize(
    ("path", "name", "case", "rows"),
    [
        ("a.js", "cart::in %s::adds %i", {"position": (4, 6)}, ["['b']", "[3, 4]"]),
        ("a.js", "cart::in %s::adds %i", {"position": (4, 7)}, []),
        ("a.js", "cart::takes $a", {"position": (1, 2)}, ["${3} | ${4}"]),
        ("a.ts", "cart::sells ${kind}", {"title": "sells red wine"}, ["'red wine'"]),
        ("a.go", "TestAdd::${tt.name}", {"title": "no_items"}, ['{name: "no items", in: "one"}']),
        ("a.go", "TestAdd::${tt.name}", {"title": "one"}, ['{name: "one", in: "x"}']),
        ("a.rs", "tests::counts", {"position": (1, 2)}, ["#[case::two(2)]"]),
        ("A.java", "CartTest::Empty::csv", {"position": (1, 2)}, ['"b, 2"']),
        ("A.java", "CartTest::adds", {"position": (0, 2)}, ["arguments(1)"]),
        ("A.java", "CartTest::block", {"position": (1, 2)}, ["y, 2"]),
        ("a.R", "cart::is \\d", {"position": (1, 2)}, ["2"]),
    ],
)
def test_a_case_is_traced_to_its_rows(path, name, case, rows):
    text = SOURCES[path].encode()
    places = case_rows(path, Source.original(text), name, **case)
    assert [text[slice(*place.span)].decode() for place in places] == rows


def test_a_case_does_not_slide_when_other_rows_go():
    name, original = "cart::in %s::adds %i", Source.original(JAVASCRIPT.encode())
    rows = case_rows("a.js", original, name, position=(4, 6))

    def index_without(*parts):
        starts = [(original.text.index(part), len(part)) for part in parts]
        source = original.patched(Patch(start, start + size) for start, size in starts)
        return case_index("a.js", source, name, rows)

    assert index_without() == 4
    assert index_without(b"[1, 2], ") == 2
    assert index_without(b"[1, 2], ", b"['a'], ") == 0
    assert index_without(b"[3, 4], ") is None


def test_a_line_in_a_callback_means_the_statement_there():
    text = b"it('a', () => {\n  f();\n  expect(() => { g() }).toThrow();\n});\n"
    file = parse("a.js", Source.original(text))
    found = [text[slice(*file.statement_on_line(line))] for line in (2, 3)]
    assert found == [b"f();", b"expect(() => { g() }).toThrow();"]


def test_a_helper_of_another_file_may_declare_tests():
    code = b"""
        import { testRule, testSetUp, testEqual } from './helpers';
        const testOwn = (title, n) => it(title, () => f(n));
        testSetUp('database', {});
        describe('rules', () => {
          testRule('daily', 1);
          testRule('weekly', 7);
          testOwn('a', 1);
          testOwn('b', 2);
          it('compares', () => { testEqual('a', 'a'); testEqual('b', 'b'); });
        });
    """
    tests = find_tests("a.test.ts", code)
    assert [t.name for t in tests] == [
        "${title}",
        "rules::daily",
        "rules::weekly",
        "rules::compares",
    ]
    assert tests[2].runs_as(["rules", "weekly [every 7 days]"])
