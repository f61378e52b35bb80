"""What programs print, as the failure that it stands for."""

from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import pytest

from paredown.adapters.command.notes import first_in_xml, gather_reports, jvm_modules
from paredown.core.outcome import Kind
from paredown.readers.command import excerpt, outcome_of
from paredown.readers.record import Capture
from paredown.readers.traces import Site, plain
from paredown.sandbox.processes import Ending

FILES = {"a.py", "a.js", "a.rb", "a.c", "a.ts", "pkg/a.go", "src/a.rs", "src/main/java/p/A.java"}
SITE = Site(Path("/copy"), Path("/temp"), ".", FILES, inputs=())
SAMPLES = {
    "KeyError: 'k' | a.py:4 f | ValueError a.py:2": """
        Traceback (most recent call last):
          File "/copy/a.py", line 9, in handled
        OSError: logged, and survived
        Traceback (most recent call last):
          File "/copy/a.py", line 2, in f
            int("x")
        ValueError: invalid literal

        The above exception was the direct cause of the following exception:

        Traceback (most recent call last):
          File "/copy/a.py", line 4, in f
          File "/usr/lib/python3/os.py", line 679, in __getitem__
        KeyError: 'k'
        """,
    "ExceptionGroup: many (2 sub-exceptions) | a.py:6 g | KeyError a.py:3, OSError": """
          + Exception Group Traceback (most recent call last):
          |   File "/copy/a.py", line 6, in g
          | ExceptionGroup: many (2 sub-exceptions)
          +-+---------------- 1 ----------------
            | Traceback (most recent call last):
            |   File "/copy/a.py", line 3, in f
            | KeyError: 'k'
            +---------------- 2 ----------------
            | OSError: q
            +------------------------------------
        done
        """,
    "TomlError: at <Tok at 0x…> in <tmp> | …/toml/load.py:8 load | ": """
        Traceback (most recent call last):
          File "<frozen runpy>", line 88, in _run_code
          File "/env/site-packages/toml/load.py", line 8, in load
        toml.TomlError: at <Tok at 0x7f00aa> in /temp/tmpk2/x
        """,
    "AssertionError: assert 1 == 2 | a.py:3  | ": """
        =================== FAILURES ===================
        ____________________ test_a ____________________

        >       assert f() == 2
        E       assert 1 == 2
        E        +  where 1 = f()

        a.py:3: AssertionError
        =========== short test summary info ============
        """,
    "IllegalStateException: bad | src/main/java/p/A.java:9 main | "
    "NumberFormatException src/main/java/p/A.java:4": """
        Exception in thread "main" java.lang.IllegalStateException: bad
        \tat p.A.main(A.java:9)
        Caused by: java.lang.NumberFormatException: For input string: "z"
        \tat java.base/java.lang.Integer.parseInt(Integer.java:668)
        \tat p.A.f(A.java:4)
        \t... 1 more
        """,
    "TypeError: bad | a.js:1 f | RangeError a.js:5": """
        /copy/a.js:1
        throw new TypeError("bad", {cause})
        ^

        TypeError: bad
            at f (file:///copy/a.js:1:21)
            at node:internal/main/run_main_module:28:49 {
          [cause]: RangeError: inner
              at g (/copy/a.js:5:57)
        }

        Node.js v20.20.2
        """,
    "KeyError: no | a.rb:1 f | ArgumentError a.rb:3": """
        a.rb:1:in `f': no (KeyError)
        \tfrom a.rb:2:in `<main>'
        a.rb:3:in 'Kernel#Integer': invalid value for Integer(): "z" (ArgumentError)
        """,
    "Error: non-numeric argument |  | in log": """
        Error in log(x) :
          non-numeric argument
        Calls: f -> g
        Execution halted
        """,
    "panic: runtime error: index out of range [5] with length 1 | pkg/a.go:3 (*T).at | ": """
        panic: runtime error: index out of range [5] with length 1

        goroutine 1 [running]:
        example.com/m/pkg.(*T).at(...)
        \t/copy/pkg/a.go:3 +0x1d
        exit status 2
        """,
    "FAIL: Total() = 1, want 2 | pkg/a.go:7  | ": """
        --- FAIL: TestTotal (0.00s)
            a.go:7: Total() = 1, want 2
        FAIL
        """,
    "panic: no such key | src/a.rs:2  | ": """
        thread 'main' (4021) panicked at src/a.rs:2:5:
        no such key
        note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
        """,
    "AddressSanitizer: heap-buffer-overflow (READ) | a.c:2 f | ": """
        ==19883==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x602000000020 at pc 0x56
        READ of size 4 at 0x602000000020 thread T0
            #0 0x564f0ee9824b in f /copy/a.c:2
            #1 0x564f0ee982ad in main /copy/a.c:3
        """,
    "error: 'y' undeclared | a.c:2  | ": """
        a.c:1:5: warning: unused variable 'x'
        \x1b[01ma.c:2:17:\x1b[m \x1b[01;31merror: \x1b[m'y' undeclared
        a.c:3:1: error: expected ';'
        """,
    "error[E0308]: mismatched types | src/a.rs:1  | ": """
        error[E0308]: mismatched types
         --> src/a.rs:1:22
        """,
    "error TS2322: Type 'string' is wrong. | a.ts:4  | ": """
        a.ts(4,7): error TS2322: Type 'string' is wrong.
        """,
    "internal compiler error: in fold, at fold.cc:… | …/fold.cc:812 fold | ": """
        a.c:5:1: internal compiler error: in fold, at fold.cc:812
        """,
    "exit status 1: <time> ERROR: disk of pid … is full after <time> |  | ": """
        0 errors so far
        2024-05-01 10:02:03.120 ERROR: disk of pid 4312 is full after 0.31 s
        bye
        """,
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("expected", SAMPLES)
def test_the_failure_is_read(expected, newline):
    output = plain(dedent(SAMPLES[expected]).replace("\n", newline))
    failure = outcome_of(Ending(1), output, SITE).failure
    place = "".join(f"{f.path}:{f.line} {f.function}" for f in failure.frames[-1:])
    causes = (
        c.type + "".join(f" {f.path}:{f.line}" for f in c.frames[-1:]) for c in failure.causes
    )
    assert f"{failure.summary} | {place} | {', '.join(causes)}" == expected


@pytest.mark.parametrize(
    ("ending", "kind"),
    [
        (Ending(0), Kind.PASSED),
        (Ending(None, "memory: more than 1 GiB"), Kind.KILLED),
        (Ending(-9), Kind.KILLED),
        (Ending(137), Kind.KILLED),
        (Ending(127), Kind.DID_NOT_RUN),
    ],
)
def test_an_error_in_the_output_is_no_failure_by_itself(ending, kind):
    outcome = outcome_of(ending, "error: boom", SITE)
    assert (outcome.kind, outcome.failure) == (kind, None)


@pytest.mark.parametrize(
    ("status", "later", "summary"),
    [
        (2, "a.c:5: error: INTERNAL ERROR -- report it", "error: INTERNAL ERROR -- report it"),
        (2, "Internal error in pass 3", "exit status 2: Internal error in pass 3"),
        (-11, "", "SIGSEGV"),
        (-6, "cc: Assertion `p' failed.", "SIGABRT: cc: Assertion `p' failed."),
        (1, "a.c:5: error: 'internal error' is no type", "error: no such name"),
        (1, "    5 | puts(internal error);", "error: no such name"),
    ],
)
def test_a_crash_outranks_the_diagnostics_before_it(status, later, summary):
    outcome = outcome_of(Ending(status), f"a.c:3: error: no such name\n{later}\n", SITE)
    assert outcome.failure.summary == summary


@pytest.mark.parametrize(
    "form",
    [
        'Traceback (most recent call last):\n  File "/copy/a.py", line 1, in f\nBad: {}\n',
        "thread 'main' panicked at src/a.rs:1:1:\n{}\nnote: run with a backtrace\n",
        "panic: {}\n\ngoroutine 1 [running]:\nmain.f()\n\t/copy/pkg/a.go:3 +0x1d\n",
    ],
)
def test_a_message_goes_on_past_a_blank_line(form):
    message = "a cell failed\n\nit has no variance"
    assert outcome_of(Ending(1), form.format(message), SITE).failure.message == message
    long = form.format("x = 1\n" * 1000 + message)
    assert outcome_of(Ending(1), long, SITE).failure.message.endswith(message)


def test_a_closure_is_the_same_in_either_mangling():
    panic = "thread 'main' panicked at src/a.rs:1:1:\nno\nstack backtrace:\n"
    old, new = (
        outcome_of(Ending(101), f"{panic}   0: {name}\n      at ./src/a.rs:1:1\n", SITE).failure
        for name in ("app::f::{{closure}}", "app[5c0a1f2e3d4b6978]::f::{closure#1}")
    )
    assert old == new


def test_a_signal_is_the_same_through_a_shell():
    direct, through_a_shell = (outcome_of(Ending(status), "", SITE) for status in (-11, 139))
    assert direct == through_a_shell
    assert direct.failure.type == "SIGSEGV"


def test_a_match_is_found_anywhere_in_long_output():
    noise = "noise\n" * 50_000
    assert "needle" in (kept := excerpt(f"{noise}a needle\n{noise}", "needle"))
    assert len(kept) < 5000


def test_a_program_built_in_the_users_tree_has_project_frames_but_no_input_frames():
    site = Site(Path("/copy"), Path("/temp"), ".", FILES, ["a.js"], original=Path("/mine"))
    assert (site.path("/mine/a.c"), site.path("/mine/a.js")) == ("a.c", None)


def test_only_this_runs_surefire_report_counts(tmp_path):
    (reports := tmp_path / "core/target/surefire-reports").mkdir(parents=True)
    (report := reports / "TEST-p.ATest.xml").write_text(
        '<testsuite><testcase classname="p.ATest" name="reads[3]"><error type="p.Bad">'
        "p.Bad: no\n\tat p.A.read(A.java:4)\n</error></testcase></testsuite>"
    )
    modules, written = jvm_modules(["core/pom.xml", "README"]), report.stat().st_mtime

    def failure_since(moment):
        (output := tmp_path / str(moment)).mkdir()
        gather_reports(SimpleNamespace(root=tmp_path, output=output), modules, moment)
        files = {file.name: file.read_text() for file in output.iterdir()}
        return first_in_xml(Capture(Ending(1), files, SITE.root, SITE.temp), SITE)

    failure = failure_since(written)
    assert (failure.summary, failure.subtest) == ("Bad: no", "p.ATest.reads")
    assert failure.frames[-1].path == "src/main/java/p/A.java"
    assert failure_since(written + 1) is None
