"""Triages the failures of JUnit reports within a budget. Prints the summary, in Markdown."""

import argparse
import glob
import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import typer

from paredown.cli.app import create_app
from paredown.cli.options import options_given
from paredown.cli.progress import Log
from paredown.jobs.client import JobProcess
from paredown.jobs.events import Event, Failed, Finished
from paredown.jobs.requests import Triage
from paredown.results.markdown import block

_LONGEST_SUMMARY = 900_000  # GitHub drops one of more than 1 MiB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, kind in {"junit": str, "out": Path, "max-seconds": float, "max-tests": int}.items():
        parser.add_argument(f"--{name}", type=kind, required=True)
    parser.add_argument("--options", type=shlex.split, default=[])
    given = parser.parse_args()
    try:
        options = _options(given.options)
    except typer.TyperException as error:
        parser.error(f"Correct the input `options`. {error.format_message()}")
    folder = given.out / "triage"
    ending = _triage(given.junit, options | {"out": str(folder), "max-seconds": given.max_seconds})

    if isinstance(ending, Failed):
        if ending.code == "no-report":
            parser.error(
                f"{given.junit} holds no JUnit report. Have the test step write one there."
            )
        summary = f"{block(ending.message, 'text')}\n".encode(errors="replace")
    else:
        assert isinstance(ending, Finished)
        results = [cause.result for cause in ending.report.causes if cause.result]
        for number, result in enumerate(results[: given.max_tests], 1):
            shutil.copytree(folder / result, given.out / str(number), symlinks=True)
        summary = (folder / "report.md").read_bytes()
    if len(summary) > _LONGEST_SUMMARY:
        whole_causes = summary[:_LONGEST_SUMMARY].rpartition(b"\n### ")[0]
        summary = whole_causes + b"\nThe rest is in the artifact.\n"
    sys.stdout.buffer.write(b"# paredown\n\n" + summary)


def _options(words: list[str]) -> dict[str, Any]:
    """Read as those of `paredown test`, since the reductions take all of them."""
    app: Any = typer.main.get_command(create_app("test"))
    return options_given(app.commands["test"].make_context("test", words).params)


def _triage(junit: str, options: dict[str, Any]) -> Event:
    reports = [junit] if os.path.isfile(junit) else glob.glob(junit, recursive=True)
    with tempfile.TemporaryDirectory() as folder, Log() as log:
        for number, report in enumerate(sorted(filter(os.path.isfile, reports))):
            shutil.copyfile(report, Path(folder, f"{number:06}.xml"))
        request = Triage(directory=os.getcwd(), junit=folder, options=options)
        for event in JobProcess(request).events():
            log.show(event)
    return event


if __name__ == "__main__":
    main()
