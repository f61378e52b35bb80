"""The program: finds the command that is meant, and reports bad usage."""

import io
import os
import sys
from typing import Annotated

import typer

from paredown import __version__
from paredown.cli.commands import COMMANDS, TAKE_A_COMMAND
from paredown.cli.options import with_options
from paredown.cli.output import Format, print_error
from paredown.core.errors import ParedownError, bad_input, from_the_system
from paredown.jobs.events import Failed


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"paredown {__version__}")
        raise typer.Exit


def _paredown(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Shrink a failing test to the few lines that still show the same bug."""
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())
        raise typer.Exit(2)


def create_app(only: str | None = None) -> typer.Typer:
    """Setting up a command takes time, so the others can be left out."""
    app = typer.Typer(pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(_paredown)
    for command in COMMANDS:
        if only in (None, command.__name__):
            app.command()(with_options(command))
    return app


def run() -> int:
    """Returns the exit status."""
    if sys.platform == "win32" and isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")  # as the output is
    # Typer then takes a shell's name, where it would guess from the parent process.
    if {"--show-completion", "--install-completion"} & set(sys.argv[1:2]) and sys.argv[2:]:
        os.environ["_TYPER_COMPLETE_TEST_DISABLE_SHELL_DETECTION"] = "1"
    words, command = sys.argv[1:], list[str]()
    name = next((c.__name__ for c in COMMANDS if [c.__name__] == words[:1]), None)
    if name in TAKE_A_COMMAND and "--" in words:
        words, command = words[: words.index("--")], words[words.index("--") + 1 :]
    form = Format.JSON if {"--json", "--events"} & set(words) else Format.TEXT
    try:
        status = create_app(name)(words, prog_name="paredown", standalone_mode=False, obj=command)
    except typer.Abort:
        status = 130
    except typer.TyperException as error:
        program = " ".join(filter(None, ("paredown", name)))
        message = f"{error.format_message().rstrip('.')}. See `{program} --help`."
        status = print_error(Failed.of(bad_input("usage", message)), form)
    except ParedownError as error:
        status = print_error(Failed.of(error), form)
    except OSError as error:
        status = print_error(Failed.of(from_the_system(error)), form)
    return int(status or 0)
