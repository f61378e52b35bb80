"""The commands. Each turns its arguments into a request. What follows `--` is `context.obj`."""

import os
import shlex
import sys
from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any, NoReturn

import typer
from typer import Argument, Context, Option

from paredown.cli.options import options_given
from paredown.cli.output import Format, run_job
from paredown.jobs.requests import (
    LARGEST_INPUT,
    Check,
    Examine,
    ExportProject,
    FindChange,
    Minimize,
    ReduceFiles,
    Replay,
    Request,
    Resume,
    Triage,
)
from paredown.jobs.targets import aimed_at

_TARGET = "FILE::NAME, FILE:LINE, or FILE for its first failing test."
TargetOrCommand = Annotated[
    str | None,
    Argument(metavar="[TARGET | -- COMMAND]", help=f"TARGET is {_TARGET}", show_default=False),
]
Result = Annotated[str, Argument(help="The result folder.")]


class Expect(StrEnum):
    FAILURE = "failure"
    PASS = "pass"


def test(
    context: Context,
    target: Annotated[
        list[str] | None, Argument(metavar="TARGET", help=_TARGET, show_default=False)
    ] = None,
    **given: Any,
) -> None:
    """Minimize a failing test."""
    targets = target or []
    if len(targets) != 1:
        many = shlex.join(["paredown", "triage", *targets])
        raise typer.BadParameter(f"Give one TARGET. To sort many failures by cause, run `{many}`.")
    _run(Minimize, given, **aimed_at(targets[0]))


def triage(
    paths: Annotated[
        list[str] | None,
        Argument(metavar="[PATH...]", help="Folders, files or tests. Default: the whole suite."),
    ] = None,
    junit: Annotated[
        str | None,
        Option(metavar="FILE", help="Start from this JUnit XML report, or a folder of them."),
    ] = None,
    last_failed: Annotated[
        bool, Option("--last-failed", help="Start from the failures that the runner last noted.")
    ] = False,
    **given: Any,
) -> None:
    """Group a suite's failures by cause, and reduce one test of each."""
    asked = {"paths": paths or [], "junit": junit, "last_failed": last_failed}
    _run(Triage, given, directory=os.getcwd(), **asked)


def file(
    context: Context,
    files: Annotated[
        list[str] | None,
        Argument(metavar="FILE... [-- COMMAND]", help="`-`, or none, is standard input."),
    ] = None,
    test: Annotated[
        str | None, Option(metavar="TARGET", help="A failing test, in place of COMMAND.")
    ] = None,
    **given: Any,
) -> None:
    """Reduce the inputs of a failing command, or a script. `{}` stands for the first file."""
    if test and (context.obj or not files or "-" in files):
        raise typer.BadParameter("With --test, name the files that it reads, and give no command.")
    files = files or ["-"]
    if "-" in files and sys.stdin.isatty():
        print("Paste the text, and end it with Ctrl-D.", file=sys.stderr)
    stdin = sys.stdin.buffer.read(LARGEST_INPUT + 1) if "-" in files else None
    if len(stdin or b"") > LARGEST_INPUT:
        raise typer.BadParameter("Standard input has more than 256 MiB, the limit. Try half of it.")
    _run(ReduceFiles, given, **aimed_at(test), command=context.obj, inputs=files, stdin=stdin)


def change(context: Context, target: TargetOrCommand = None, **given: Any) -> None:
    """Find the fewest lines, of the change since the baseline, that bring the failure."""
    _run(FindChange, given, **_target_or_command(target, context.obj))


def project(context: Context, target: TargetOrCommand = None, **given: Any) -> None:
    """Reduce the whole project to a reproducer that stands alone."""
    _run(ExportProject, given, **_target_or_command(target, context.obj))


def doctor(context: Context, target: TargetOrCommand = None, **given: Any) -> None:
    """Say what would be used, and whether the failure reproduces. Nothing is reduced."""
    aim = _target_or_command(target, context.obj) if target or context.obj else aimed_at(None)
    _run(Examine, given, **aim)


def check(result: Result, **given: Any) -> None:
    """See whether a result's report and files agree. Nothing is run."""
    _run(Check, given, directory=os.getcwd(), result=result)


def replay(
    result: Result,
    yes: Annotated[bool, Option("--yes", help="Run the result's code.")] = False,
    expect: Annotated[
        Expect, Option(metavar="failure|pass", help="What every run must show.")
    ] = Expect.FAILURE,
    runs: Annotated[int | None, Option(min=1, metavar="N", help="How many times.")] = None,
    project: Annotated[
        str | None, Option(metavar="DIR", help="Lay it over this, not the current project.")
    ] = None,
    **given: Any,
) -> None:
    """Run a result again, in fresh copies."""
    asked = {"yes": yes, "expect": expect.value, "runs": runs, "project": project}
    _run(Replay, given, directory=os.getcwd(), result=result, **asked)


def resume(
    result: Result,
    yes: Annotated[bool, Option("--yes", help="Run it even if someone else made it.")] = False,
    **given: Any,
) -> None:
    """Go on with a job that was stopped or killed."""
    _run(Resume, given, directory=os.getcwd(), result=result, yes=yes)


def lsp(stdio: Annotated[bool, Option("--stdio", hidden=True)] = True) -> None:
    """Run the language server, on standard input and output."""
    from paredown.lsp import serve

    serve()


def mcp(**given: Any) -> None:
    """Serve coding agents, on standard input and output. The options hold for every call."""
    from paredown.mcp import serve

    serve(options_given(given))


COMMANDS: tuple[Callable[..., None], ...] = (
    test,
    triage,
    file,
    change,
    project,
    doctor,
    check,
    replay,
    resume,
    lsp,
    mcp,
)
TAKE_A_COMMAND = ("file", "change", "project", "doctor")


def _target_or_command(target: str | None, command: list[str]) -> dict[str, Any]:
    if bool(target) == bool(command):
        raise typer.BadParameter("Give either a failing test, or `--` and a failing command.")
    return {**aimed_at(target), "command": command}


def _run(kind: Callable[..., Request], given: dict[str, Any], **fields: Any) -> NoReturn:
    json, events = given.pop("json", False), given.pop("events", False)
    if json and events:
        raise typer.BadParameter("Pass either --json or --events, not both.")
    form = Format.JSON if json else Format.EVENTS if events else Format.TEXT
    raise typer.Exit(run_job(kind(options=options_given(given), **fields), form))
