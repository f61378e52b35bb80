"""The commands and their options."""

import sys
from enum import StrEnum
from typing import Annotated

import typer
from typer import Argument, Option

from paredown import __version__
from paredown.cli.output import Format, print_error, run_job
from paredown.errors import bad_input
from paredown.jobs.events import Failed
from paredown.jobs.targets import minimize_request

app = typer.Typer(pretty_exceptions_enable=False)

_RESULT, _FAILURE, _RUNS, _LIMITS = "Result", "What counts as the failure", "Runs", "Limits"


class Apply(StrEnum):
    ADD = "add"
    REPLACE = "replace"


def _option(name: str, panel: str, help: str, metavar: str | None = None) -> object:
    return Option(name, help=help, metavar=metavar, rich_help_panel=panel, show_default=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"paredown {__version__}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def paredown(
    context: typer.Context,
    version: Annotated[
        bool, Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Shrink a failing test to the few lines that still show the same bug."""
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())
        raise typer.Exit(2)


@app.command()
def test(
    context: typer.Context,
    target: Annotated[
        str, Argument(help="FILE::NAME, FILE:LINE, or FILE for its first failing test.")
    ],
    out: Annotated[
        str | None, _option("--out", _RESULT, "The result folder, new or empty.", "DIR")
    ] = None,
    json: Annotated[
        bool, _option("--json", _RESULT, "Print the report instead of the text.")
    ] = False,
    events: Annotated[bool, _option("--events", _RESULT, "Print one JSON event a line.")] = False,
    apply: Annotated[
        Apply | None, _option("--apply", _RESULT, "Add the test to its file, or replace the file.")
    ] = None,
    deeper: Annotated[
        bool, _option("--deeper", _RESULT, "With no baseline, also make a smaller, unverified cut.")
    ] = False,
    verbose: Annotated[
        bool, _option("--verbose", _RESULT, "Log each candidate and its verdict.")
    ] = False,
    baseline: Annotated[
        str | None,
        _option("--baseline", _FAILURE, "Where it must pass. Default: auto.", "auto|none|REF|DIR"),
    ] = None,
    match: Annotated[
        str | None, _option("--match", _FAILURE, "Any error that matches.", "REGEX")
    ] = None,
    exit_code: Annotated[
        int | None, _option("--exit-code", _FAILURE, "Any run with this exit status.", "N")
    ] = None,
    hang: Annotated[
        bool, _option("--hang", _FAILURE, "Hanging, past --timeout, is the bug.")
    ] = False,
    python: Annotated[
        str | None, _option("--python", _RUNS, "The project's interpreter.", "PATH")
    ] = None,
    runner: Annotated[
        str | None, _option("--runner", _RUNS, "The test runner: pytest.", "NAME")
    ] = None,
    env: Annotated[
        list[str] | None, _option("--env", _RUNS, "Set a variable for every run.", "NAME=VALUE")
    ] = None,
    jobs: Annotated[
        int | None, _option("--jobs", _RUNS, "Runs at a time. Default: 1.", "N")
    ] = None,
    cold: Annotated[bool, _option("--cold", _RUNS, "Start pytest afresh for every run.")] = False,
    timeout: Annotated[
        float | None, _option("--timeout", _LIMITS, "Seconds for one run.", "S")
    ] = None,
    max_seconds: Annotated[
        float | None, _option("--max-seconds", _LIMITS, "Seconds for the search.", "S")
    ] = None,
    max_candidates: Annotated[
        int | None, _option("--max-candidates", _LIMITS, "Candidates to run.", "N")
    ] = None,
    keep: Annotated[
        list[str] | None, _option("--keep", _LIMITS, "Never reduce these files.", "GLOB")
    ] = None,
    ignore: Annotated[
        list[str] | None, _option("--ignore", _LIMITS, "Never copy these files.", "GLOB")
    ] = None,
) -> None:
    """Minimize a failing pytest test."""
    if json and events:
        raise typer.BadParameter("Pass either --json or --events, not both.")
    # Only what was given, since it overrides the configuration file.
    options = {
        name: value
        for name, value in context.params.items()
        if name not in ("target", "json", "events")
        and not (value is None or value is False or value in ((), []))
    }
    form = Format.JSON if json else Format.EVENTS if events else Format.TEXT
    raise typer.Exit(run_job(minimize_request(target, options), form))


@app.command()
def lsp(stdio: Annotated[bool, Option("--stdio", hidden=True)] = True) -> None:
    """Run the language server, on standard input and output."""
    from paredown.lsp import serve

    serve()


def main() -> None:
    try:
        status = app(prog_name="paredown", standalone_mode=False)
    except typer.Abort:
        status = 130
    except typer.TyperException as error:
        message = f"{error.format_message().rstrip('.')}. See `paredown test --help`."
        form = Format.JSON if {"--json", "--events"} & set(sys.argv) else Format.TEXT
        status = print_error(Failed.of(bad_input("usage", message)), form)
    sys.exit(status)
