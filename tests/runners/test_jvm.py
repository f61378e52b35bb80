import os
from pathlib import Path

import psutil
import pytest

from paredown.adapters.jvm.adapter import SUPPORT
from paredown.core.errors import ParedownError
from paredown.core.outcome import Kind
from paredown.core.test_id import TestId
from paredown.core.version import Source
from paredown.languages.tests import find_tests
from paredown.readers.junit import Problem
from paredown.readers.jvm.failures import failed
from paredown.readers.jvm.names import Names
from paredown.readers.jvm.reports import ReportReader
from paredown.readers.record import Capture
from paredown.readers.traces import Site
from paredown.sandbox.processes import MARKER, Ending
from tests.corpus.cases import all_cases
from tests.runners.sessions import places, runner_for
from tests.toolchains import need

FILE, CODE = "src/test/java/shop/CartTest.java", "src/main/java/shop/Cart.java"
TEXT = b"""/* package wrong; */ package shop;
class CartTest {
    @Test @DisplayName("adds \\"one\\" (x)") void add() {}
    @ParameterizedTest void addAll(int n) {}
    @Nested class Inner { @Test void add() {} }
}
"""
SITE = Site(Path("/copy"), Path("/temp"), files={FILE, CODE})


def names(text=TEXT):
    return Names(FILE, text, find_tests(FILE, text))


def record(files, status=1, selected="CartTest::add", match=None):
    reader = ReportReader(names(), [TestId(FILE, selected)], SITE, SUPPORT)
    return reader.record(Capture(Ending(status), files, SITE.root, SITE.temp), match)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("add", "CartTest::add"),
        ("Inner::add", "CartTest::Inner::add"),
        ("shop.CartTest$Inner#add", "CartTest::Inner::add"),
        ("CartTest.addAll(int)[2]", "CartTest::addAll[2]"),
        ('adds "one" (x)', "CartTest::add"),
        ("missing", "missing"),
    ],
)
def test_a_test_may_be_named_in_any_usual_way(given, meant):
    assert names().in_full([TestId(FILE, given)]) == [TestId(FILE, meant)]


@pytest.mark.parametrize("text", [TEXT, b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n")])
def test_selectors_name_classes_as_the_jvm_does(text):
    tests = [TestId(FILE, "CartTest::Inner::add"), TestId(FILE, "CartTest::addAll[2]")]
    inner = "shop.CartTest$Inner"
    assert names(text).selectors(tests) == [(inner, "add"), ("shop.CartTest", "addAll")]
    assert names(text).selectors([TestId(FILE)]) == [("shop.CartTest", ""), (inner, "")]


@pytest.mark.parametrize(
    ("owner", "name", "meant"),
    [
        ("shop.CartTest", "add()", "CartTest::add"),
        ("shop.CartTest$Inner", "add", "CartTest::Inner::add"),
        ("shop.CartTest", "addAll(int)[2]", "CartTest::addAll[2]"),
        ("shop.CartTest", "addAll{int}[2]", "CartTest::addAll[2]"),
        ("shop.CartTest", "add[0: a, b]", "CartTest::add[0: a, b]"),
        ("shop.CartTest", "inherited", "CartTest::inherited"),
        ("The cart", 'adds "one" (x)', "CartTest::add"),
    ],
)
def test_reported_names_lead_back_to_the_source(owner, name, meant):
    function, case = names().of_case(owner, name, [])
    assert function.name + case == meant


def test_a_namesake_in_another_class_is_not_the_test():
    assert names().of_case("shop.OtherTest", "add", [TestId(FILE, "CartTest::add")]) is None


def stack(outer):
    return (
        f"{outer}\n\tat shop.Cart.load(Cart.java:3)\n\tat shop.CartTest.add(CartTest.java:9)\n"
        "Caused by: java.lang.ClassCastException: no\n\tat shop.Cart.read(Cart.java:7)\n"
        "\t... 2 more\n"
    )


@pytest.mark.parametrize(
    "wrapper",
    [
        "java.lang.RuntimeException: java.lang.ClassCastException: no",
        "java.lang.ExceptionInInitializerError",
        "org.opentest4j.AssertionFailedError: Unexpected exception thrown: it",
    ],
)
def test_a_wrapper_does_not_displace_the_root_cause(wrapper):
    failure = failed(Problem("", "", stack(wrapper)), "call", SITE, SUPPORT).failure
    assert (failure.summary, failure.is_crash) == ("ClassCastException: no", True)
    assert places(failure) == [(FILE, 9), (CODE, 3), (CODE, 7)]


def test_an_exception_with_words_of_its_own_keeps_its_cause():
    problem = Problem("", "", stack("shop.LoadException: bad cart"))
    failure = failed(problem, "call", SITE, SUPPORT).failure
    assert (failure.summary, failure.is_crash) == ("LoadException: bad cart", False)
    assert [(cause.type, places(cause)) for cause in failure.causes] == [
        ("ClassCastException", [(CODE, 7)])
    ]


def test_an_error_of_the_class_is_that_of_the_test_that_it_blocks():
    case = (
        f'<testcase classname="shop.CartTest" name=""><error>{stack("a.B: c")}</error></testcase>'
    )
    [test] = record({"0.xml": f"<testsuite>{case}</testsuite>"}).tests
    assert (str(test.id), test.results[0].failure.phase) == (f"{FILE}::CartTest::add", "setup")


@pytest.mark.parametrize(
    "log",
    [
        f"[ERROR] /copy/{FILE}:[3,5] cannot find symbol\n[ERROR]   symbol:   class Gone\n",
        f"/copy/{FILE}:3: error: cannot find symbol\n    Gone x;\n    ^\n  symbol:   class Gone\n",
    ],
)
def test_a_compiler_error_reads_alike_from_every_tool(log):
    outcome = record({"log": log}).outcome()
    assert outcome.kind is Kind.DID_NOT_BUILD
    assert outcome.detail == f"{FILE}:3: error: cannot find symbol\n  symbol:   class Gone"


def test_no_report_is_no_verdict():
    assert record({}, status=0).outcome().kind is Kind.DID_NOT_RUN
    assert record({"log": "no such plugin"}).outcome().kind is Kind.DID_NOT_BUILD


@pytest.mark.parametrize(
    ("path", "is_support"),
    [
        ("a/src/test/resources/cart.json", True),
        ("a/src/testFixtures/java/Carts.java", True),
        ("test/shop/CartTest.java", True),
        ("a/src/main/java/shop/test/Helper.java", False),
    ],
)
def test_what_a_baseline_takes_from_today(path, is_support):
    assert bool(SUPPORT.search(path)) == is_support


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (
            {"pom.xml": "<module>app</module>", "app/pom.xml": "", "mvnw": ""},
            "./mvnw test -pl app -am -Dtest=shop.CartTest$Inner#add "
            "-Dsurefire.failIfNoSpecifiedTests=false",
        ),
        (
            {"pom.xml": "<!-- <module>app</module> -->", "app/pom.xml": ""},
            "mvn -f app test -Dtest=shop.CartTest$Inner#add",
        ),
        (
            {"pom.xml": "", "settings.gradle": "", "app/build.gradle.kts": "", "gradlew": ""},
            "./gradlew :app:test --tests shop.CartTest$Inner.add",
        ),
    ],
)
def test_the_build_is_found_around_the_file(project, files, command):
    with runner_for(project.write({**files, f"app/{FILE}": TEXT}), f"app/{FILE}") as runs:
        assert " ".join(runs.command("CartTest::Inner::add")) == command


def test_a_missing_toolchain_is_named(project):
    project.write({"pom.xml": "", FILE: TEXT})
    with (
        runner_for(project, FILE, env=["PATH=/nowhere"]) as runs,
        pytest.raises(ParedownError, match="needs `mvn`"),
    ):
        runs.run("add")


@pytest.mark.heavy
@pytest.mark.parametrize(("runner", "program"), [("maven", "mvn"), ("gradle", "gradle")])
def test_no_run_sees_what_an_earlier_one_left(project, monkeypatch, runner, program):
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{need(program).parent}")
    file, code = "junit4/src/test/java/OwnTest.java", "core/src/main/java/Limit.java"
    test = "public class OwnTest { static int runs; @org.junit.Test public void own() { %s } }"
    helper = "class Helper { static int one() { return 1; } }"
    limit = "public class Limit { public static int most() { return %d; } }"
    fails = test % "assert Limit.most() == Helper.one();"
    workspace = next(case for case in all_cases() if case.runner == runner).files
    project.write({**workspace, file: fails + helper, code: limit % 2})
    project.write({"gradle.properties": "org.gradle.unsafe.isolated-projects=true\n"})

    with runner_for(project, file, runner=runner) as runs:

        def kind(files):
            sources = {
                path: text and Source.original(text.encode()) for path, text in files.items()
            }
            version = runs.version("OwnTest::own").with_files(sources)
            return runs.session.run(runs.plan().of(version)).outcome().kind

        assert kind({}) is Kind.FAILED
        assert "Running tests [" in runs.run("OwnTest::own").log, "the worker did not run it"
        assert kind({file: fails}) is Kind.DID_NOT_BUILD
        assert kind({file: fails.replace("own()", "other()") + helper}) is Kind.DID_NOT_RUN
        assert kind({file: test % "System.exit(0);"}) is Kind.DID_NOT_RUN
        assert [kind({file: test % "assert runs++ == 0;"}) for _ in "12"] == [Kind.PASSED] * 2
        prints = Source.original((test % "new Error().printStackTrace(); assert false;").encode())
        for warm in (True, False):
            plan = runs.plan(warm=warm).of(runs.version("OwnTest::own").with_files({file: prints}))
            assert runs.session.run(plan).outcome().side_errors == ("Error",)
        assert kind({code: limit % 1}) is Kind.PASSED
        assert kind({code: None}) is Kind.DID_NOT_BUILD
        assert kind({}) is Kind.FAILED
        scratch = str(runs.session.local.scratch)
    alive = (p.info["environ"] or {} for p in psutil.process_iter(["environ"]))
    assert not [env for env in alive if env.get(MARKER, "").startswith(scratch)]
