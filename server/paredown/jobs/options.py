"""The one table of options.

The flags, the configuration's keys, the editor's settings, the agents' tools and the reference all
come from it.
"""

from collections.abc import Iterator
from types import NoneType
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from msgspec import Meta, Struct

MOST_RUNS = 10_000
Runs = Annotated[int, Meta(ge=1, le=MOST_RUNS)]
Chance = Annotated[float, Meta(gt=0, lt=1)]
Seconds = Annotated[float, Meta(gt=0, le=1e9)]
JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list[str]: "array"}

REDUCING = "test file change project"
LEARNING = f"{REDUCING} doctor"
_SEARCHING, _RUNNING = f"{REDUCING} triage resume", f"{LEARNING} triage replay"
_ALL = f"{_RUNNING} resume"


class About(NamedTuple):
    help: str
    commands: str
    """Those that have it as a flag."""
    metavar: str | None = None
    heading: str | None = None
    """It starts a new group of options."""
    is_a_setting: bool = False
    """Whether VS Code offers it."""
    is_personal: bool = False
    """A repository that was only cloned must not decide where paredown writes or connects."""


def _setting(help: str, commands: str, metavar: str | None = None, **more: Any) -> About:
    return About(help, commands, metavar, is_a_setting=True, **more)


class Options(Struct, frozen=True, kw_only=True, rename="kebab"):
    out: Annotated[
        str | None,
        About(
            "The result folder, new or empty.",
            f"{REDUCING} triage",
            "DIR",
            "Result",
            is_personal=True,
        ),
    ] = None
    apply: Annotated[
        Literal["add", "replace"] | None,
        About("Add the result to its file, or replace the file.", "test file", is_personal=True),
    ] = None
    deeper: Annotated[
        bool, _setting("With no baseline, also make a short, unverified version.", "test")
    ] = True
    deeper_seconds: Annotated[
        Seconds | None,
        _setting("The time for that. Default: as long as the job took, and 10 more.", "test", "S"),
    ] = None
    short: Annotated[bool, About("Print and apply the short version, if there is one.", "test")] = (
        False
    )
    nearest_passing: Annotated[
        bool, _setting("Also find the closest version that passes.", "test file")
    ] = False
    passing: Annotated[
        str | None, About("Close in on this version, which passes.", "test file", "FILE")
    ] = None
    verbose: Annotated[bool, About("Log each candidate and its verdict.", _SEARCHING)] = False

    baseline: Annotated[
        str,
        _setting(
            "Where the result must pass: a commit, a folder, `none`, or `auto` to look in git.",
            f"{LEARNING} triage",
            "auto|none|REF|DIR",
            heading="What counts as the failure",
        ),
    ] = "auto"
    broken: Annotated[
        str | None,
        About(
            "For a test that passes: the commit or folder before the fix, where it must fail.",
            "test doctor replay",
            "REF|DIR",
        ),
    ] = None
    baseline_python: Annotated[
        str | None,
        _setting(
            "The interpreter, or its environment's folder, with which the same code passes.",
            "test triage file change doctor",
            "ENV",
        ),
    ] = None
    baseline_command: Annotated[
        str | None, About("A command that must succeed.", "file project doctor", "CMD")
    ] = None
    outputs_differ: Annotated[
        bool, About("The bug is that the baseline command prints something else.", "file")
    ] = False
    match: Annotated[
        str | None,
        _setting("Keep any error that this regular expression finds.", LEARNING, "REGEX"),
    ] = None
    exit_code: Annotated[
        int | None, About("Keep any run with this exit status.", LEARNING, "N")
    ] = None
    hang: Annotated[bool, _setting("Hanging, past the timeout, is the bug.", LEARNING)] = False
    class_only: Annotated[bool, About("Keep any error of the same class.", "file")] = False

    runs: Annotated[
        Runs | None,
        _setting(
            "Run each candidate up to this many times.", LEARNING, "N", heading="Flaky failures"
        ),
    ] = None
    need: Annotated[
        Runs | None, _setting("How many of those runs must fail, if not one.", LEARNING, "K")
    ] = None
    min_rate: Annotated[
        Chance | None,
        _setting("Keep only versions that are shown to fail this often.", LEARNING, "P"),
    ] = None
    confidence: Annotated[Chance, About("That of each bound on a rate.", LEARNING, "C")] = 0.95
    whole_job: Annotated[
        bool, About("Let the bounds of all candidates hold together.", LEARNING)
    ] = False
    certify: Annotated[
        Chance | None, About("Show this rate by fresh runs of the result.", REDUCING, "P")
    ] = None
    certify_runs: Annotated[
        Runs | None, About("How many of those. Default: at least 29.", REDUCING, "N")
    ] = None

    python: Annotated[
        str | None,
        _setting(
            "The interpreter that runs the project, if not the one that is found.",
            _RUNNING,
            "PATH",
            heading="Runs",
        ),
    ] = None
    default_python: Annotated[
        str | None, About("An editor's choice, which yields to the project's `python`.", "")
    ] = None
    runner: Annotated[
        str | None,
        _setting("The test runner, if not the one that is found.", f"{LEARNING} triage", "NAME"),
    ] = None
    runner_arg: Annotated[
        list[str],
        _setting(
            "Give the test runner this argument, such as `-race` or `--features=tls`.",
            "test triage change project doctor replay",
            "ARG",
        ),
    ] = []
    language: Annotated[
        str | None, About("That of the first file, if not its suffix's.", "file", "NAME")
    ] = None
    env: Annotated[
        list[str], _setting("Set a variable for runs, as `NAME=VALUE`.", _ALL, "NAME=VALUE")
    ] = []
    jobs: Annotated[
        Annotated[int, Meta(ge=1, le=256)] | None,
        _setting(
            "Runs at a time, on your word that they share no port or database. By default, idle "
            "cores are used as far as runs cannot meet.",
            _SEARCHING,
            "N",
        ),
    ] = None
    cold: Annotated[
        bool, _setting("Start the runner, and build, afresh for every run.", f"{LEARNING} triage")
    ] = False
    no_cache: Annotated[bool, _setting("Never use the outcome of a run twice.", REDUCING)] = False

    allow_write: Annotated[
        list[str],
        _setting(
            "Let every run change this file or folder for good.",
            f"{_ALL} mcp",
            "PATH",
            heading="Confinement",
            is_personal=True,
        ),
    ] = []
    network: Annotated[
        bool, _setting("Let every run use the network.", f"{_RUNNING} mcp", is_personal=True)
    ] = False
    no_write_guard: Annotated[
        bool,
        _setting(
            "Run unconfined: candidates can change any file.", f"{_ALL} mcp", is_personal=True
        ),
    ] = False
    sandbox: Annotated[
        Literal["bwrap", "docker", "podman"] | None,
        _setting("Run in this stricter sandbox.", f"{_RUNNING} mcp"),
    ] = None
    image: Annotated[
        str | None, _setting("A local image for the container.", f"{_RUNNING} mcp", "REF")
    ] = None

    cluster: Annotated[
        str | None,
        _setting(
            "Run candidates on this Dask scheduler.",
            f"{REDUCING} resume",
            "ADDRESS|local",
            heading="Elsewhere",
            is_personal=True,
        ),
    ] = None
    model_url: Annotated[
        str | None,
        _setting(
            "Send the code to this OpenAI-compatible endpoint, for rewrites.",
            "test file",
            "URL",
            is_personal=True,
        ),
    ] = None
    model: Annotated[str | None, _setting("The model to ask there.", "test file", "NAME")] = None
    model_timeout: Annotated[Seconds, About("Seconds for one reply.", "test file", "S")] = 60

    timeout: Annotated[
        Seconds | None,
        _setting(
            "Seconds for one run. By default it follows from the first.",
            _RUNNING,
            "S",
            heading="Limits",
        ),
    ] = None
    max_seconds: Annotated[
        Seconds | None,
        _setting("Stop after this many seconds, with the best so far.", f"{_SEARCHING} mcp", "S"),
    ] = None
    max_candidates: Annotated[
        Annotated[int, Meta(ge=0)] | None,
        _setting("Stop after this many candidates.", _SEARCHING, "N"),
    ] = None
    keep: Annotated[
        list[str], _setting("Never reduce these files.", f"{LEARNING} triage", "GLOB")
    ] = []
    ignore: Annotated[list[str], _setting("Never copy these files.", _RUNNING, "GLOB")] = []
    ignore_file: Annotated[
        list[str], About("Leave out what this file's rules name.", "project", "FILE")
    ] = []

    @property
    def variables(self) -> dict[str, str]:
        return {name: value for name, _, value in (pair.partition("=") for pair in self.env)}


class Option(NamedTuple):
    """A row of the table."""

    about: About
    heading: str
    type: Any
    """Of a value: `bool`, `int`, `float`, `str` or `list[str]`."""
    choices: tuple[str, ...]
    default: object

    @property
    def help(self) -> str:
        default = "on" if self.default is True else self.default
        return f"{self.about.help} Default: {default}." if default else self.about.help


def _rows() -> Iterator[tuple[str, Option]]:
    annotated, bare = get_type_hints(Options, include_extras=True), get_type_hints(Options)
    defaults, heading = Options(), ""
    for name in Options.__struct_fields__:
        about = annotated[name].__metadata__[-1]
        heading = about.heading or heading
        kind = get_args(bare[name])[0] if NoneType in get_args(bare[name]) else bare[name]
        choices = get_args(kind) if get_origin(kind) is Literal else ()
        option = Option(about, heading, str if choices else kind, choices, getattr(defaults, name))
        yield name.replace("_", "-"), option


OPTIONS = dict(_rows())
