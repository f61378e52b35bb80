"""The options of the commands that run something, as a table."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any

from typer import Option


class Apply(StrEnum):
    ADD = "add"
    REPLACE = "replace"


@dataclass(frozen=True)
class Flag:
    name: str
    help: str
    commands: str
    """Those that have it."""
    metavar: str | None = None
    type: Any = bool


_REDUCING = "test file change project"
_LEARNING = f"{_REDUCING} doctor"
_RUNNING = f"{_LEARNING} replay resume"
_MANY = list[str]

PANELS = {
    "Result": [
        Flag("out", "The result folder, new or empty.", _REDUCING, "DIR", str),
        Flag("json", "Print the report instead of the text.", f"{_LEARNING} resume replay check"),
        Flag("events", "Print one JSON event a line.", f"{_REDUCING} resume"),
        Flag(
            "apply", "Add it to its file, or replace the file.", "test file", "add|replace", Apply
        ),
        Flag("deeper", "With no baseline, also make a smaller, unverified cut.", "test"),
        Flag("nearest-passing", "Also find the closest version that passes.", "test file"),
        Flag("passing", "Close in on this version, which passes.", "test file", "FILE", str),
        Flag("verbose", "Log each candidate and its verdict.", f"{_REDUCING} resume"),
    ],
    "What counts as the failure": [
        Flag("baseline", "Where it must pass. Default: auto.", _LEARNING, "auto|none|REF|DIR", str),
        Flag("baseline-command", "A command that must succeed.", "file project doctor", "CMD", str),
        Flag("match", "Any error that matches.", _LEARNING, "REGEX", str),
        Flag("exit-code", "Any run with this exit status.", _LEARNING, "N", int),
        Flag("hang", "Hanging, past --timeout, is the bug.", _LEARNING),
        Flag("class-only", "Any error of the same class.", "file"),
    ],
    "Flaky failures": [
        Flag("runs", "Run each candidate up to this many times.", _LEARNING, "N", int),
        Flag("need", "How many of those must fail. Default: 1.", _LEARNING, "K", int),
        Flag("min-rate", "Demand this lower bound on the rate of failure.", _LEARNING, "P", float),
        Flag("confidence", "Of each bound. Default: 0.95.", _LEARNING, "C", float),
        Flag("whole-job", "Let the bounds of all candidates hold together.", _LEARNING),
        Flag("certify", "Show this rate by fresh runs of the result.", _REDUCING, "P", float),
        Flag("certify-runs", "How many of those. Default: at least 29.", _REDUCING, "N", int),
    ],
    "Runs": [
        Flag("python", "The project's interpreter.", f"{_LEARNING} replay", "PATH", str),
        Flag("runner", "The test runner, if not the one that is found.", _LEARNING, "NAME", str),
        Flag("language", "That of the first file, if not its suffix's.", "file", "NAME", str),
        Flag("env", "Set a variable for runs.", f"{_LEARNING} resume replay", "NAME=VALUE", _MANY),
        Flag("jobs", "Runs at a time. Default: 1.", f"{_REDUCING} resume", "N", int),
        Flag("cold", "Start the runner afresh for every run.", _LEARNING),
        Flag("no-cache", "Never use the outcome of a run twice.", _REDUCING),
    ],
    "Confinement": [
        Flag("allow-write", "Let every run change this for good.", _RUNNING, "PATH", _MANY),
        Flag("network", "Let every run use the network.", f"{_LEARNING} replay"),
        Flag("no-write-guard", "Run unconfined: candidates can change any file.", _RUNNING),
        Flag("sandbox", "Run in this sandbox.", f"{_LEARNING} replay", "bwrap|docker|podman", str),
        Flag("image", "A local image for the container.", f"{_LEARNING} replay", "REF", str),
    ],
    "Elsewhere": [
        Flag("cluster", "Run candidates on Dask.", f"{_REDUCING} resume", "ADDRESS|local", str),
        Flag(
            "model-url",
            "An OpenAI-compatible endpoint to ask for rewrites.",
            "test file",
            "URL",
            str,
        ),
        Flag("model", "The model to ask there.", "test file", "NAME", str),
        Flag("model-timeout", "Seconds for one reply. Default: 60.", "test file", "S", float),
    ],
    "Limits": [
        Flag("timeout", "Seconds for one run.", f"{_LEARNING} replay", "S", float),
        Flag("max-seconds", "Seconds for the search.", f"{_REDUCING} resume", "S", float),
        Flag("max-candidates", "Candidates to run.", f"{_REDUCING} resume", "N", int),
        Flag("keep", "Never reduce these files.", _LEARNING, "GLOB", _MANY),
        Flag("ignore", "Never copy these files.", f"{_LEARNING} replay", "GLOB", _MANY),
        Flag("ignore-file", "Leave out what this file's rules name.", "project", "FILE", _MANY),
    ],
}


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Tell Typer that the command's `**given` are its options in the table."""
    own = inspect.signature(command).parameters.values()
    options = [
        inspect.Parameter(
            flag.name.replace("-", "_"),
            inspect.Parameter.KEYWORD_ONLY,
            default=False if flag.type is bool else None,
            annotation=Annotated[
                flag.type,
                Option(
                    f"--{flag.name}",
                    help=flag.help,
                    metavar=flag.metavar,
                    rich_help_panel=panel,
                    show_default=False,
                ),
            ],
        )
        for panel, flags in PANELS.items()
        for flag in flags
        if command.__name__ in flag.commands.split()
    ]
    parameters = [*(p for p in own if p.kind is p.POSITIONAL_OR_KEYWORD), *options]
    command.__dict__["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command
