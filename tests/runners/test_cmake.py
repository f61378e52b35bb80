"""GoogleTest and Catch2 under CMake."""

import subprocess

import pytest

from paredown.adapters.cmake import builds
from paredown.adapters.launch import Launch
from paredown.core.errors import ParedownError
from paredown.core.outcome import Kind
from paredown.core.version import Source
from paredown.languages.registry import parse
from paredown.languages.tests import find_tests
from paredown.readers.ctest import read_log
from tests.runners.edited_runs import runs_of
from tests.runners.sessions import places
from tests.toolchains import need

LISTS = """
    cmake_minimum_required(VERSION 3.14)
    project(halves CXX)
    option(WITH_TESTS "" OFF)
    if(WITH_TESTS)
      enable_testing()
      find_package(%s REQUIRED)
      add_executable(halves half_test.cc other_test.cc)
      target_link_libraries(halves %s)
      target_compile_definitions(halves PRIVATE STEP=${STEP})
      add_test(NAME all COMMAND halves WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}/data)
      set_tests_properties(all PROPERTIES ENVIRONMENT UNIT=kg)
    endif()
"""
GOOGLETEST = """\
#include <gtest/gtest.h>
#include <fstream>
TEST(Half, IsSetUp) {
  EXPECT_TRUE(std::ifstream("weights.txt").good());
  EXPECT_STREQ(getenv("UNIT"), "kg");
  EXPECT_EQ(STEP, 3);
}
TEST(Half, Dies) { abort(); }
"""
CATCH2 = r"""#include <catch2/catch.hpp>
#include <stdexcept>
int odd() { throw std::range_error("odd"); }
TEST_CASE("a, [b] \"c\" *", "[tag]") { SECTION("in") { CHECK(STEP == 3); } }
TEST_CASE("dies") { REQUIRE(true); abort(); }
SCENARIO("throws") { GIVEN("one") { REQUIRE(odd() == 1); } }
TEMPLATE_TEST_CASE("sizes", "", char, int) { REQUIRE(sizeof(TestType) == 1); }
TEST_CASE("passes") { CHECK_NOFAIL(false); }
"""


def test_catch2s_macros_are_parsed_as_what_they_stand_for():
    text = (CATCH2 + 'TEST_CASE_METHOD(Shop, "sells", "[x]") {}').encode()
    assert parse("a.cc", Source.original(text)).parses
    names = [found.name for found in find_tests("a.cc", text)]
    assert names == ['a, [b] "c" *', "dies", "throws", "sizes", "passes", "sells"]


def test_a_copy_is_configured_as_the_users_build_is(project):
    root = project.root.resolve()
    cache = f"""
        CMAKE_HOME_DIRECTORY:INTERNAL={root}
        CMAKE_GENERATOR:INTERNAL=Ninja
        // Where it is
        DATA:PATH={root}/data
        FETCHCONTENT_BASE_DIR:PATH={root}/out/debug/_deps
        CMAKE_TOOLCHAIN_FILE:FILEPATH={root}/out/debug/conan.cmake
    """
    project.write(
        {"CMakeLists.txt": "", "out/debug/CMakeCache.txt": cache, "out/debug/_deps/fmt-src/a": ""}
    )
    [build] = builds.users_builds(Launch(root, file="tests/a.cc"))
    assert build.options(root, root.with_name("copy")) == [
        "-GNinja",
        f"-DDATA:PATH={root.with_name('copy')}/data",
        f"-DCMAKE_TOOLCHAIN_FILE:FILEPATH={root}/out/debug/conan.cmake",
        f"-DFETCHCONTENT_SOURCE_DIR_FMT={root}/out/debug/_deps/fmt-src",
    ]


@pytest.mark.parametrize(("outer", "top"), [("add_subdirectory(test)", "."), ("", "test")])
def test_tests_may_be_a_project_of_their_own(project, outer, top):
    project.write({"CMakeLists.txt": outer, "test/CMakeLists.txt": "project(tests)"})
    assert builds.top_of(Launch(project.root, file="test/a.cc")) == project.root / top


@pytest.mark.heavy
def test_googletest_runs_as_in_the_users_build(project):
    need("cmake")
    other = "#include <gtest/gtest.h>\nTEST(Other, Dies) { abort(); }"
    lists = LISTS % ("GTest", "GTest::gtest_main")
    project.write({"CMakeLists.txt": lists, "half_test.cc": GOOGLETEST, "other_test.cc": other})
    project.write({"data/weights.txt": ""})
    with runs_of(project, "half_test.cc") as runs, pytest.raises(ParedownError, match="turned on"):
        runs.adapter.check(runs.record(), runs.plan())
    configure = ["cmake", "-B", "build", "-DWITH_TESTS=ON", "-DSTEP=2"]
    subprocess.run(configure, cwd=project.root, check=True, capture_output=True)
    with runs_of(project, "half_test.cc") as runs:
        failure = runs.outcome("Half.IsSetUp").failure
        assert failure.message == "Expected equality of 2 and 3"
        assert places(failure) == [("half_test.cc", 6)]
        assert runs.outcome("Half::Dies").failure.type == "SIGABRT"
        assert runs.outcome("Half::Dies", GOOGLETEST + "(").kind is Kind.DID_NOT_BUILD
        assert runs.outcome("Half::IsSetUp", GOOGLETEST.replace("3", "2")).kind is Kind.PASSED
        command = runs.command("Half::IsSetUp")
    subprocess.run(command, cwd=project.root, capture_output=True)
    log = (project.root / "build/Testing/Temporary/LastTest.log").read_text()
    assert {c.name for c in read_log(log) if c.outcome == "failed"} == {"Half.IsSetUp"}


@pytest.mark.heavy
def test_catch2s_failures_are_told_apart(project):
    need("cmake")
    lists = LISTS % ("Catch2", "Catch2::Catch2WithMain")
    project.write({"CMakeLists.txt": lists, "half_test.cc": CATCH2, "other_test.cc": ""})
    project.write({"data/weights.txt": ""})
    with runs_of(project, "half_test.cc", runner_arg=["-DWITH_TESTS=ON", "-DSTEP=2"]) as runs:
        failure = runs.outcome('a, [b] "c" *').failure
        assert (failure.message, places(failure)) == ("2 == 3", [("half_test.cc", 4)])
        assert runs.outcome("dies").failure.type == "SIGABRT"
        failure = runs.outcome("throws").failure
        assert (failure.message, places(failure)) == ("odd", [("half_test.cc", 6)])
        assert runs.outcome("sizes").test == "half_test.cc::sizes - int"
        assert runs.outcome("passes").kind is Kind.PASSED
        assert runs.outcome("absent").kind is Kind.DID_NOT_RUN
