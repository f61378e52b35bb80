"""Test Explorer items, in the shapes that each extension's source gives them."""

import pytest

from paredown.lsp import items

PYTHON, GO, JS = "/w/tests/test_cart.py", "/w/cart/cart_test.go", "/w/src/cart.test.ts"
IN_PYTHON, IN_GO = ["w", "tests", "test_cart.py"], ["example.com/w", "cart", "cart_test.go"]
IN_JS = ["w", "src", "cart.test.ts"]


def named(file: str, id: str, *labels: str) -> str | None:
    return items.test_of(items.ExplorerItem(id, list(labels), f"file://{file}"))


@pytest.mark.parametrize(
    ("id", "labels", "name"),
    [
        (f"{PYTHON}::test_total", ["test_total"], "test_total"),
        (f"{PYTHON}::TestCart", ["TestCart"], "TestCart"),
        (f"{PYTHON}::T::test_a[x.py::y]", ["T", "test_a", "[x.py::y]"], "T::test_a[x.py::y]"),
        (f"file:///w@@vsc@@{PYTHON}::test_a[1-2]", ["test_a", "[1-2]"], "test_a[1-2]"),
        ("./tests/test_cart.py::test_total", ["test_total"], "test_total"),
        (f"{PYTHON}\\Cart\\test_total", ["Cart", "test_total"], "Cart::test_total"),
        ("(n=2)", ["Cart", "test_total", "(n=2)"], "Cart::test_total"),
        ("[empty]", ["test_a", "[1-2]", "[empty]"], "test_a[1-2]"),
        (PYTHON, [], None),
    ],
)
def test_python(id: str, labels: list[str], name: str | None) -> None:
    assert named(PYTHON, id, *IN_PYTHON, *labels) == name


@pytest.mark.parametrize(
    ("end", "labels", "name"),
    [
        ("test#TestTotal", ["TestTotal"], "TestTotal"),
        ("test#TestTotal%2Fno_items", ["TestTotal", "no_items"], "TestTotal::no_items"),
        ("test#TestA%2F50%25%2301", ["TestA", "50%#01"], "TestA::50%#01"),
        ("test#%28%2ACartSuite%29.TestAdd", ["TestCart", "TestAdd"], "CartSuite::TestAdd"),
        ("fuzz#FuzzParse", ["FuzzParse"], "FuzzParse"),
        ("file", [], None),
    ],
)
def test_go(end: str, labels: list[str], name: str | None) -> None:
    assert named(GO, f"file://{GO}?{end}", *IN_GO, *labels) == name


@pytest.mark.parametrize(
    ("id", "labels", "name"),
    [
        (f"{JS}#cart adds 2", ["cart", "adds 2"], "cart::adds 2"),
        (f"{JS}#cart adds#1", ["cart", "adds"], "cart::adds"),
        (f"{JS}#cart.test.ts costs $5", ["cart.test.ts", "costs $5"], "cart.test.ts::costs $5"),
        (f"{JS}#cart", ["cart"], "cart"),
        (f"{JS}#cart adds %i", ["cart", "adds %i"], None),
        (JS, [], None),
    ],
)
def test_jest(id: str, labels: list[str], name: str | None) -> None:
    assert named(JS, id, *IN_JS, *labels) == name


@pytest.mark.parametrize(
    ("id", "labels", "name"),
    [
        ("-1730f876b4_0_1", ["cart.test.ts", "cart", "adds 2"], "cart::adds 2"),
        ("1730876_2", ["cart.test.ts [unit]", "costs $a"], "costs $a"),
        ("1730876_0_1-dynamic", ["cart.test.ts", "cart", "adds %i"], None),
        ("1730876_0-dynamic_0_1730876_1", ["cart.test.ts", "in EUR", "adds"], None),
        (f"{JS}unit", ["cart.test.ts [unit]"], None),
    ],
)
def test_vitest(id: str, labels: list[str], name: str | None) -> None:
    assert named(JS, id, "w", "src", *labels) == name


def test_a_folder_names_no_test() -> None:
    assert named("/w/tests", "/w/tests", "w", "tests") is None
    assert named("/w/cart", "file:///w/cart?package", "example.com/w", "cart") is None


def test_the_items_of_other_extensions_are_left_to_their_positions() -> None:
    assert named(JS, "a30a6eba63-12f6b87ea5", *IN_JS, "adds", "chromium") is None


def test_a_file_s_name_is_escaped_only_in_its_uri() -> None:
    assert named("/w/my%20cart.test.ts", "12_0", "w", "my cart.test.ts", "adds") == "adds"
