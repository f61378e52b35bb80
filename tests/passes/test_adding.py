import pytest

from paredown.core.version import Source
from paredown.languages.registry import parse
from paredown.passes.adding import ways_to_add
from paredown.passes.rules import wanted_by_neighbours
from tests.projects import text


def ways(path, original, test, newline="\n"):
    """The reduced file is the original less its lines with `noise`."""
    lines = [line + newline for line in text(original).splitlines()]
    texts = lines, [line for line in lines if "noise" not in line]
    file, reduced = (parse(path, Source.original("".join(t).encode())) for t in texts)
    found = ways_to_add(file, reduced, test)
    return [(name, new.decode()) for name, new in found]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_test_alone_comes_first_and_then_its_group(newline):
    group = "describe('cart', () => {\n  beforeEach(noise);\n%s});\n"
    test = "  it('adds [1]%s', () => {\n%s    add();\n  });%s\n"
    original = test % ("", "    noise();\n", " // end")
    assert ways("a.js", group % original, "cart::adds [1]", newline) == [
        (name, new.replace("\n", newline))
        for name, new in [
            (
                "cart::adds [1] (minimal)",
                group % (original + "\n" + test % (" (minimal)", "", "")),
            ),
            (
                "cart (minimal)::adds [1]",
                group % original
                + "\ndescribe('cart (minimal)', () => {\n%s});\n" % (test % ("", "", " // end")),
            ),
        ]
    ]


def test_a_go_subtest_brings_its_function_and_its_table():
    function = (
        "func TestAdd%s(t *testing.T) {\n\tfor _, n := range []string{\n%s"
        '\t\t"b",\n\t} {\n\t\tt.Run(n, func(t *testing.T) {})\n\t}\n}\n'
    )
    original = "package a\n\n" + function % ("", '\t\t"noise",\n')
    assert ways("a_test.go", original, "TestAdd::b") == [
        ("TestAddMinimal::${n}", original + "\n" + function % ("Minimal", ""))
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_python_test_comes_alone_and_then_with_its_helpers_renamed(newline):
    fixture = "@pytest.fixture\ndef db%s():\n%s    return 1\n"
    test = '@pytest.mark.usefixtures("db%s")\ndef test_a%s():\n    assert 0  # why\n'
    original = "\n\n".join(["import pytest\n", fixture % ("", "    noise()\n"), test % ("", "")])
    alone = [test % ("", "_minimal")]
    together = [fixture % ("_minimal", ""), test % ("_minimal", "_minimal")]
    assert ways("test_a.py", original, "test_a[1]", newline) == [
        ("test_a_minimal", "\n\n".join([original, *added]).replace("\n", newline))
        for added in (alone, together)
    ]


@pytest.mark.parametrize(
    ("path", "original", "test", "names"),
    [
        (
            "test_a.py",
            "class Base:\n    def test_a(self): ...\nclass TestB(Base):\n    noise\n    b = 2\n",
            "TestB::test_a",
            ["TestB::test_a_minimal", "TestBMinimal::test_a"],
        ),
        (
            "a.rs",
            "mod tests {\n    #[test]\n    fn adds() {}\n    fn adds_minimal() {}\n}\n",
            "tests::adds",
            ["tests::adds_minimal2", "tests_minimal::adds"],
        ),
        (
            "A.java",
            "class A {\n    @ParameterizedTest\n    void adds(int n) {}\n}\n",
            "A::adds(int)[2]",
            ["A::addsMinimal"],
        ),
        ("a.R", 'test_that("adds", {\n})\n', "adds", ["adds (minimal)"]),
        ("a.js", "it('adds', () => {});\n", "gone", []),
    ],
)
def test_the_new_name_is_one_that_the_file_does_not_have(path, original, test, names):
    assert [name for name, _ in ways(path, original, test)] == names


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        (
            {
                "p/a_test.go": "package p\nvar tests, used, far = 1, 2, 3\nfunc helper() {}",
                "p/b_test.go": "package p\nfunc TestB() { tests := used; helper(tests) }",
                "q/c_test.go": "package q\nvar x = far",
            },
            {b"used", b"helper"},
        ),
        (
            {
                "test/A.java": "class A { static int used, other, unused; }",
                "test/B.java": "class B { int x = A.used; }",
                "test/other/A.java": "class A { int unused; }",
                "test/D.java": "/** Like {@link A#unused}. */ class D {}",
                "test/C.java": "class C { int other; }",
            },
            {b"A", b"used"},
        ),
        (
            {
                "src/a.rs": "mod tests { pub fn used() {} pub fn unused() {} fn own() {} }",
                "src/b.rs": "use crate::a::tests::used; fn own() {}",
            },
            {b"used"},
        ),
    ],
)
def test_what_other_files_of_the_package_use_is_wanted(files, wanted):
    path = next(iter(files))
    file = parse(path, Source.original(files[path].encode()))
    assert wanted_by_neighbours(file, files, lambda path: files[path].encode()) == wanted
