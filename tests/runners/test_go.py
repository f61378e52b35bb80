import pytest

from paredown.adapters.go import selecting
from paredown.core.outcome import Kind, Side
from paredown.core.overlay import Layer
from tests.runners.sessions import places, runner_for
from tests.toolchains import need

MODULE = {
    "go.work": "go 1.21\n\nuse (\n\t./calc\n\t./app\n)\n",
    "calc/go.mod": "module example.test/calc\n\ngo 1.21\n",
    "calc/calc.go": """
        package calc

        func Div(a, b int) int { return a / b }

        func Spawn() { go func() { Div(1, 0) }(); select {} }

        func Spin() {
            for {
            }
        }
    """,
    "app/go.mod": "module example.test/app\n\ngo 1.21\n",
}
FILE = "app/some-dir/app_test.go"
TESTS = """
    //go:build slow && !windows

    package app

    import ("fmt"; "testing"; "example.test/calc")

    func note(t *testing.T) { t.Helper(); t.Log("a note") }

    func TestNames(t *testing.T) {
        t.Run("a.b", func(t *testing.T) { t.Errorf("dot") })
        t.Run("a-b", func(t *testing.T) {})
        t.Run("é [x]/$(y)\\t'z'", func(t *testing.T) { t.Errorf("odd") })
        t.Run("later", func(t *testing.T) { t.Skip("not today") })
    }

    func TestLogs(t *testing.T) {
        t.Run("fine", func(t *testing.T) {})
        t.Logf("%d", "vet would refuse this")
        note(t)
        fmt.Print("no line end")
        t.Errorf("got 1\\nwant 2")
        t.Log("afterwards")
    }

    func TestSilent(t *testing.T) {
        t.Log("only a log")
        t.Fail()
    }

    func Example() {
        fmt.Println(calc.Div(4, 2))
        // Output: 3
    }
"""
CRASHES = """
    package app

    import ("os"; "testing"; "example.test/calc")

    func TestPanic(t *testing.T) {
        t.Run("first", func(t *testing.T) { t.Errorf("not this") })
        t.Run("second", func(t *testing.T) { calc.Div(1, 0) })
    }

    func TestGoroutine(t *testing.T) { calc.Spawn() }

    func TestExit(t *testing.T) { os.Exit(3) }

    func TestSpin(t *testing.T) { calc.Spin() }
"""


@pytest.fixture
def module(project):
    need("go")
    return project.write(MODULE)


def test_each_test_of_a_workspace_is_read_and_can_be_selected_alone(module):
    module.write({FILE: TESTS})
    with runner_for(module, file := FILE) as runs:
        results, odd = runs.results(), "TestNames::é_[x]/$(y)_'z'"
        assert {
            n: r if isinstance(r, str) else (r.message, places(r)) for n, r in results.items()
        } == {
            "TestNames::a.b": ("dot", [(file, 10)]),
            "TestNames::a-b": "passed",
            odd: ("odd", [(file, 12)]),
            "TestNames::later": "skipped",
            "TestLogs": ("got 1\nwant 2", [(file, 21)]),
            "TestSilent": ("", []),
            "Example": ("got:\n2\nwant:\n3", []),
        }
        assert list(runs.results("TestNames::é [x]/$(y)\t'z'")) == [odd]
        assert list(runs.results("TestNames/a.b")) == ["TestNames::a.b"]
        assert runs.run("TestNames::none").outcome().kind is Kind.DID_NOT_RUN
        assert runs.command("TestLogs") == [
            *("go", "-C", "app", "test", "-vet=off", "-tags=slow"),
            *("-run", "^TestLogs$", "./some-dir"),
        ]


def test_a_crash_belongs_to_the_test_that_caused_it(module):
    module.write({(file := "app/app_test.go"): CRASHES})
    with runner_for(module, file) as runs:
        first, second = runs.results("TestPanic").values()
        assert (first.message, first.is_assertion) == ("not this", True)
        assert (second.message, second.is_crash) == (
            "runtime error: integer divide by zero",
            False,
        )
        assert places(second) == [(file, 7), ("calc/calc.go", 3)]
        assert places(runs.results("TestGoroutine")["TestGoroutine"])[-1] == ("calc/calc.go", 3)
        assert runs.run("TestExit").outcome().kind is Kind.DID_NOT_RUN
        hang = runs.run("TestSpin", hang_after=2).outcome()
        assert (hang.kind, hang.failure.frames[-1].function) == (Kind.KILLED, "Spin")


def test_a_panic_that_was_recovered_and_printed_is_noted(module):
    source = """
        package app

        import ("runtime/debug"; "testing")

        func TestRecovers(t *testing.T) {
            defer func() { recover(); debug.PrintStack() }()
            panic("oh")
        }
    """
    with runner_for(module.write({FILE: source}), FILE) as go:
        assert go.run("TestRecovers").outcome().side_errors == ("panic",)


def test_code_that_does_not_compile_is_refused_with_the_compilers_words(module):
    module.write({"app/app_test.go": CRASHES.replace("os.Exit(3)", "")})
    run = module.minimize("app/app_test.go::TestPanic")
    assert run.status == 1
    assert '"os" imported and not used' in run.log
    assert "--match" in run.log


def test_a_baseline_need_not_compile_the_other_tests(module):
    tests = """
        package app

        import "example.test/calc"
        import "testing"

        func TestNew(t *testing.T) { calc.Spin() }

        func TestOld(t *testing.T) { calc.Div(1, 0) }
    """
    sibling = tests.replace("TestNew(t *testing.T", "BenchmarkNew(b *testing.B").replace("Old", "B")
    module.write({"app/app_test.go": tests, "app/more_test.go": sibling})
    old = b"package calc\n\nfunc Div(a, b int) int { return 0 }\n"
    with runner_for(module, "app/app_test.go") as runs:
        baseline = Layer.of({"calc/calc.go": old})
        kinds = [
            runs.run(n, side=Side.BASELINE, baseline=baseline).outcome().kind
            for n in ("TestOld", "TestNew")
        ]
    assert kinds == [Kind.PASSED, Kind.DID_NOT_BUILD]


def test_a_missing_toolchain_is_named(project):
    project.write(MODULE | {"app/app_test.go": CRASHES})
    run = project.minimize("app/app_test.go", "--env", f"PATH={project.temp}")
    assert run.status == 2
    assert "needs `go`" in run.log


@pytest.mark.heavy
def test_testify(module):
    suite = """
        package app

        import ("example.test/calc"; "github.com/stretchr/testify/suite")

        type Sums struct{ suite.Suite }

        func (s *Sums) check(n int) { s.Equal(3, n, "halved") }

        func (s *Sums) TestEqual() {
            s.T().Log("a note")
            s.check(calc.Div(4, 2))
        }

        func (s *Sums) TestPanic() { calc.Div(1, 0) }
    """
    entry = """
        package app

        import ("testing"; "github.com/stretchr/testify/suite")

        func TestAll(t *testing.T) { suite.Run(t, new(Sums)) }
    """
    requires = MODULE["app/go.mod"] + "\nrequire github.com/stretchr/testify v1.10.0\n"
    module.write({"app/sums_test.go": suite, "app/all_test.go": entry, "app/go.mod": requires})
    with runner_for(module, file := "app/sums_test.go") as runs:
        (equal,) = runs.results("Sums::TestEqual").values()
        assert equal.message.startswith("Not equal: expected: 3, actual: 2")
        assert places(equal) == [(file, 11), (file, 7)]
        panic = runs.results()["TestAll::TestPanic"]
        assert (panic.type, places(panic)) == ("panic", [(file, 14), ("calc/calc.go", 3)])


@pytest.mark.parametrize(
    ("constraint", "tags"),
    [("e2e", ["e2e"]), ("(a || b) && linux && go1.22", ["a", "b"]), ("!fast && !(c || d)", [])],
)
def test_only_a_projects_own_build_tags_are_set(constraint, tags):
    assert selecting.build_tags(f"//go:build {constraint}\r\n\r\npackage a".encode()) == tags


def test_runner_args_reach_go_and_the_test(project):
    need("go")
    source = """
        package app

        import ("flag"; "testing")

        var size = flag.Int("size", 1, "")

        func TestIt(t *testing.T) { t.Error(testing.Short(), *size) }
    """
    project.write({"go.mod": "module app\n\ngo 1.21\n", "a_test.go": source})
    given = ["-short", "-count=3", "-trimpath", "-args", "-size=7"]
    with runner_for(project, "a_test.go", runner_arg=given) as runs:
        (test,) = runs.run("TestIt").tests
        assert runs.command("TestIt")[-len(given) :] == given
    failure = test.failures[0].failure
    assert (failure.message, places(failure)) == ("true 7", [("a_test.go", 7)])
