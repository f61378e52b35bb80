"""A passing version must still make the check at which the test failed."""

import pytest

from paredown.analysis.observations import Observations
from paredown.core.test_id import TestId
from paredown.core.version import Place, Source, Version
from paredown.languages.registry import parse
from paredown.passes.neighbours import FailingCheck, input_neighbours


def check_of(path, name, marked):
    source = Source.original(marked.replace("$0", "").encode())
    line = marked[: marked.index("$0")].count("\n") + 1
    place = Place(path, parse(path, source).statement_on_line(line))
    return FailingCheck(
        Version({path: source}, (TestId(path, name),)), path, Observations(failing=(place,))
    )


@pytest.mark.parametrize(
    ("path", "name", "marked", "wired"),
    [
        (
            "t.py",
            "test_a",
            "def test_a():\n  if a:\n    $0assert b\n",
            "    assert 0\n    assert b",
        ),
        ("t.py", "test_a", "def test_a():\n  if a:\n    $0pytest.fail()\n", "  assert 0\n  if a:"),
        (
            "a_test.go",
            "TestA",
            "package a\nfunc TestA(t *testing.T) {\n\tif f() != 2 {\n\t\t$0t.Fail()\n\t}\n}\n",
            "\tpanic(0);\n\tif f() != 2 {",
        ),
        (
            "a_test.go",
            "TestA",
            "package a\nfunc TestA(t *testing.T) {\n\tif f() != 2 {\n\t\t$0log.Fatal(1)\n\t}\n}\n",
            "\tpanic(0);\n\tif f() != 2 {",
        ),
        (
            "a_test.go",
            "TestA",
            "package a\nfunc TestA(t *testing.T) {\n\tif a {\n\t\t$0assert.Error(t, f())\n\t}\n}\n",
            "\t\tpanic(0);\n\t\tassert.Error",
        ),
        (
            "ATest.java",
            "ATest::a",
            "class ATest {\n @Test void a() {\n  $0assertEquals(2, f());\n }\n}\n",
            "  if (true) throw new Error();\n  assertEquals",
        ),
        (
            "tests/a.rs",
            "a",
            "#[test]\nfn a() {\n $0assert_eq!(f(), 2);\n}\n",
            " if true { panic!() }\n assert_eq!",
        ),
        ("test-a.R", "a", 'test_that("a", {\n $0expect_true(f())\n})\n', " stop()\n expect_true"),
    ],
)
def test_the_tripwire_stands_where_the_check_is_decided(path, name, marked, wired):
    check = check_of(path, name, marked)
    tripped = check.tripped(check.failing).sources[path]
    assert wired in tripped.text.decode()
    assert parse(path, tripped).parses


def test_no_neighbour_weakens_the_check():
    body = 'want = ["a b", -1]\n    $0assert not_(f("c d", -2)) == want\n'
    check = check_of("t.py", "test_a", f"def test_a():\n    {body}")
    texts = [near.contents["t.py"].decode() for near in check.neighbours(["t.py"])]
    assert all('want = ["a b", -1]' in text and ") == want" in text for text in texts)
    assert any('f("c d", 2)' in text for text in texts)
    assert any('f("c ", -2)' in text for text in texts)


def test_a_short_input_is_tried_without_each_letter():
    version = Version({"a.py": Source.original(b'int("12a")')})
    assert b'int("12")' in [near.contents["a.py"] for near in input_neighbours(version, ["a.py"])]
