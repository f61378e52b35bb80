from pathlib import Path

import pytest

from paredown.adapters.bazel import python
from paredown.adapters.bazel.targets import BazelPackage, file_of
from paredown.core.test_id import TestId
from paredown.readers import googletest
from paredown.readers.junit import Problem, ReportedCase
from paredown.readers.traces import Site
from tests.runners.sessions import places, runner_for

BUILD = """
    py_test(name = "one", srcs = ["one_test.py"])
    java_test(name = "many", srcs = glob(["**/*Test.java"], exclude = ["OldTest.java"]))
    java_library(name = "old", srcs = ["OldTest.java"])
"""
FILES = {
    "MODULE.bazel": "",
    "shop/BUILD": BUILD,
    "shop/one_test.py": "class T(unittest.TestCase):\n  def test_a(self): pass\nunittest.main()\n",
    "shop/other_test.py": "def test_a(): pass\n",
    "shop/OldTest.java": "",
    "shop/in/CartTest.java": "package shop.in; class CartTest { @Test void add() {} }",
}
SITE = Site(Path("/copy"), Path("/temp"), files={"a_test.cc", "a_test.py"})


def test_files_and_labels_lead_to_each_other(project):
    shop = project.write(FILES).root / "shop"
    package = BazelPackage.around(shop / "in/CartTest.java")
    assert package.label_for(shop / "in/CartTest.java") == "//shop:many"
    assert package.label_for(shop / "OldTest.java") == "//shop:all"
    assert file_of("//shop:one", project.root) == file_of(":one", shop) == shop / "one_test.py"
    assert file_of("//shop:none", project.root) is None


@pytest.mark.parametrize(
    ("test", "command"),
    [
        ("shop/one_test.py::T::test_a", "//shop:one --test_arg=-v --test_arg=T.test_a"),
        (
            "shop/in/CartTest.java::CartTest::add",
            r"//shop:many --test_filter=shop\.in\.CartTest#add(\[.*)?$",
        ),
    ],
)
def test_the_filter_is_the_inner_frameworks(project, test, command):
    with runner_for(project.write(FILES), TestId.parse(test).file) as runs:
        assert " ".join(runs.command(TestId.parse(test).name)) == f"bazel test {command}"


def test_a_file_that_no_rule_names_is_left_to_its_own_runner(project):
    with runner_for(project.write(FILES), "shop/other_test.py") as runs:
        assert runs.adapter.name != "bazel"


def test_googletest_gives_values_and_not_source_text():
    said = "a_test.cc:4\nExpected equality of these values:\n  f(a)\n    Which is: 1\n  2"
    case = ReportedCase("Some/P", "Even/1", "failed", (Problem("", "", said),), file="a_test.cc")
    log = "[ RUN      ] Some/P.Even/1\n" + "a long line of output\n" * 50 + "[  FAILED  ] Some/P"
    [test] = googletest.tests("a_test.cc", [case], log, SITE)
    failure = test.results[0].failure
    assert (str(test.id), str(test.function)) == (
        "a_test.cc::P::Even[Some/1]",
        "a_test.cc::P::Even",
    )
    assert (failure.message, places(failure)) == (
        "Expected equality of 1 and 2",
        [("a_test.cc", 4)],
    )


def test_a_crash_belongs_to_the_test_that_was_running():
    stand_in = ReportedCase(
        "a", "shop/a", "failed", (Problem("", "exited with error code 139", ""),)
    )
    log = "[ RUN      ] S.One\n[       OK ] S.One (0 ms)\n[ RUN      ] S.Two\n"
    [test] = googletest.tests("a_test.cc", [stand_in], log, SITE)
    assert (str(test.id), test.results[0].failure.type) == ("a_test.cc::S::Two", "SIGSEGV")


def test_unittests_stand_in_for_an_unknown_name_is_no_test():
    log = (
        "test_x (unittest.loader._FailedTest.test_x) ... ERROR\n\n"
        "Ran 1 test in 0.000s\n\nFAILED (errors=1)\n"
    )
    assert python.tests("a_test.py", [], log, SITE) == []
