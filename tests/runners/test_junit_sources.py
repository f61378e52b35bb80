"""The reports in tests/cases/junit are what the real runners wrote for the projects beside them.

Only their paths were changed, and Surefire's properties and the frameworks' frames left out.
"""

import pytest

from paredown.readers.junit import Problem, ReportedCase, read_cases
from paredown.readers.junit_sources import Tracer
from paredown.readers.naming import may_be_in
from tests.projects import REPOSITORY

SAMPLES = REPOSITORY / "tests/cases/junit"
CART = ["cart::adds", "cart::when empty::sums up", "cart::holds ${n} (of 2)", "rounds"]
JEST = {"test/cart.test.js": CART, "test/old/cart.test.js": ["drawer::opens"]}
NODE = {
    "test/broken.test.mjs": [""],
    "test/cart.test.mjs": [*CART, "outer::adds", 'says "a" & <b>'],
    "test/old/cart.test.mjs": ["drawer::opens"],
}
GO = ["TestAdd::one item", "TestTable::${name}"]
JVM = [f"CartTest::{name}" for name in ("Empty::sums", "adds", "holds[2]", "rounds", "shared")]
FAILURES = {
    "py/pytest": {
        "tests/test_broken.py": [""],
        "tests/test_cart.py": [
            *("test_total", "test_names[a.b::c [d]]", "test_twice", "test_never", "test_subs"),
            *("TestCart::test_shared", "TestCart::TestInner::test_total"),
        ],
    },
    "jest/jest-junit": JEST,
    "jest/jest-junit-with-files": JEST | {"test/broken.test.js": [""]},
    "vitest/vitest": JEST | {"test/broken.test.js": [""], "test/old/cart.test.js": ["drawer"]},
    "node/node-20": NODE,
    "node/node-26": NODE,
    "go/gotestsum": {"broken/broken_test.go": [""], "cart/cart_test.go": [*GO, "TestFlaky"]},
    "go/gotestsum-rerun": {"cart/cart_test.go": [*GO, "TestFlaky (flaky)"]},
    "rust/nextest": {
        "crates/shop-core/src/cart.rs": ["tests::adds"],
        "crates/shop-core/src/lib.rs": ["tests::flaky (flaky)"],
        "crates/shop-core/tests/api.rs": ["adds"],
    },
    "jvm/surefire-*": {
        "src/test/java/shop/BrokenTest.java": ["BrokenTest"],
        "src/test/java/shop/CartTest.java": [*JVM, "CartTest::flaky (flaky)"],
    },
    "jvm/gradle-*": {
        "src/test/java/shop/BrokenTest.java": ["BrokenTest"],
        "src/test/java/shop/CartTest.java": [*JVM, "CartTest::flaky"],
    },
}


def cases_of(reports):
    found = sorted(SAMPLES.glob(f"{reports}.xml"))
    return [case for report in found for case in read_cases(report.read_bytes())]


def files_in(folder):
    found = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}


def traced(files, cases):
    return Tracer(files, files.__getitem__).failures(cases)


def failed(owner, name, text=""):
    return ReportedCase(owner, name, "failed", (Problem("", "", text),))


@pytest.mark.parametrize("reports", FAILURES)
@pytest.mark.parametrize("prefix", ["", "apps/shop/"])
def test_each_failure_is_traced_to_its_test_and_no_namesake(reports, prefix):
    files = files_in(SAMPLES / reports.partition("/")[0])
    found = traced({prefix + path: text for path, text in files.items()}, cases_of(reports))
    names = [(t.test.file, t.test.name + " (flaky)" * t.case.is_flaky) for t in found]
    expected = [(prefix + file, name) for file, own in FAILURES[reports].items() for name in own]
    assert sorted(names) == sorted(expected)


@pytest.mark.parametrize("reports", ["py/pytest", "go/gotestsum", "rust/nextest", "jvm/gradle-*"])
def test_other_languages_in_the_repository_are_not_mistaken(reports):
    folder = reports.partition("/")[0]
    alone = traced(files_in(SAMPLES / folder), cases_of(reports))
    together = traced(files_in(SAMPLES), cases_of(reports))
    assert [str(t.test) for t in together] == [f"{folder}/{t.test}" for t in alone]


def test_every_rust_namesake_is_told_from_the_others():
    cases = [failed(case.owner, case.name) for case in cases_of("rust/nextest")]
    found = {t.case.title: str(t.test) for t in traced(files_in(SAMPLES / "rust"), cases)}
    assert found == {
        "shop-core cart::tests::adds": "crates/shop-core/src/cart.rs::tests::adds",
        "shop-core cart::tests::empty::adds": "crates/shop-core/src/cart.rs::tests::empty::adds",
        "shop-core tests::adds": "crates/shop-core/src/lib.rs::tests::adds",
        "shop-core tests::flaky": "crates/shop-core/src/lib.rs::tests::flaky",
        "shop-core::api adds": "crates/shop-core/tests/api.rs::adds",
        "till tests::adds": "crates/till/src/lib.rs::tests::adds",
        "till::bin/till tests::adds": "crates/till/src/main.rs::tests::adds",
    }


@pytest.mark.parametrize(
    ("folder", "owner", "name", "test"),
    [
        ("go", "example.com/shop", "TestAdd", "shop_test.go::TestAdd"),
        ("go", "example.com/shop/old/cart", "TestAdd", "old/cart/cart_test.go::TestAdd"),
        ("go", "old/cart", "TestAdd", "old/cart/cart_test.go::TestAdd"),
        ("py", "tests.old.test_till", "test_total", "tests/old/test_till.py::test_total"),
        ("py", "tests.base", "base.Shared", "tests/base.py::base.Shared"),  # a doctest
        ("py", "tests.test_gone", "test_yonder", "None"),
        (
            "jvm",
            "shop.old.CartTest",
            "adds()",
            "src/test/java/shop/old/CartTest.java::CartTest::adds",
        ),
    ],
)
def test_the_owner_tells_namesakes_apart(folder, owner, name, test):
    assert [str(t.test) for t in traced(files_in(SAMPLES / folder), [failed(owner, name)])] == [
        test
    ]


@pytest.mark.parametrize("reports", ["node/node-20", "jest/jest-junit"])
@pytest.mark.parametrize(("nth", "folder"), [(0, "test"), (1, "test/old")])
def test_without_a_stack_its_place_in_the_report_tells_them_apart(reports, nth, folder):
    cases = cases_of(reports)
    index = [number for number, case in enumerate(cases) if case.name.strip() == "rounds"][nth]
    cases = [
        ReportedCase(
            c.owner, c.name, "failed", (Problem("", "", ""),) * (n == index), suite=c.suite
        )
        for n, c in enumerate(cases)
    ]
    (found,) = traced(files_in(SAMPLES / reports.partition("/")[0]), cases)
    assert (found.test.file.rpartition("/")[0], found.test.name) == (folder, "rounds")


def test_a_computed_title_does_not_take_the_failure_of_a_written_one():
    files = {"a.test.js": b"describe(x, () => it(y, f)); it('adds up', () => {})"}
    files["b.test.js"] = b"describe(x, () => { it(y, () => {}) })"
    assert [str(t.test) for t in traced(files, [failed("", "adds up")])] == ["a.test.js::adds up"]


@pytest.mark.parametrize("reports", ["node/node-20", "node/node-26"])
def test_a_todo_that_fails_is_no_failure(reports):
    skipped = [case.name for case in cases_of(reports) if case.outcome == "skipped"]
    assert skipped == ["cart > later", "cart > one day", "unfinished"]


def test_the_stack_keeps_a_failure_from_a_namesakes_file():
    (case,) = (c for c in cases_of("node/node-20") if c.name == "rounds" and c.problems)
    paths = ("test/cart.test.mjs", "test/old/cart.test.mjs")
    assert [may_be_in(case, path) for path in paths] == [True, False]
