"""The tools: what each takes, and the request that a call makes."""

import difflib
import os
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import msgspec

from paredown.core.errors import ParedownError, bad_input
from paredown.jobs.configuration import can_be_passed
from paredown.jobs.options import JSON_TYPES, OPTIONS, Option
from paredown.jobs.requests import FindChange, Minimize, ReduceFiles, Request, Triage
from paredown.jobs.targets import aimed_at

DEFAULT_SECONDS = 40
"""With the confirmation, that is within the minute after which many agents give up."""
THE_USERS = frozenset(
    name
    for name, option in OPTIONS.items()
    if option.about.is_personal or option.heading in ("Confinement", "Elsewhere")
)
"""Naming a sandbox could also replace a stricter one."""
_OF_THE_TERMINAL = ("verbose", "short")
_LOADS_CODE = re.compile(
    r"(?:(?:DY)?LD|BASH|DOCKER|CONTAINERS?|PYENV|ASDF|MISE|XDG|PAREDOWN)_.*|_*PY(?:THON(?!HASHSEED$)|VENV).*"
    r"|(?:GCONV_|LOC)?PATH|HOME|ENV|SHELLOPTS|GLIBC_TUNABLES|COVERAGE_PROCESS_.*",
    re.IGNORECASE | re.DOTALL,
)
"""Variables that also steer what starts outside the write guard, such as the guard itself."""
_TARGET = "FILE::NAME, FILE:LINE, or FILE for its first failing test."


class Argument(NamedTuple):
    type: Any
    help: str
    is_required: bool = False


_WHERE = {
    "directory": Argument(
        str, "Where the tests are run from. Paths start here. Default: where the server started."
    )
}


class AgentTool(NamedTuple):
    command: str
    """It has the options of this command."""
    description: str
    own: Mapping[str, Argument]
    request: Callable[..., Request]
    """From the folder, the options and its own arguments."""

    @property
    def arguments(self) -> dict[str, Argument]:
        return {**self.own, **_WHERE}

    @property
    def options(self) -> dict[str, Option]:
        return {
            name: option
            for name, option in OPTIONS.items()
            if self.command in option.about.commands.split()
            and name not in (*THE_USERS, *_OF_THE_TERMINAL)
        }

    def schema(self, seconds: float) -> dict[str, Any]:
        """Plain types and no unions, which is all that some models' APIs take."""
        properties = {name: _property(a.type, a.help) for name, a in self.arguments.items()}
        for name, option in self.options.items():
            option = option._replace(default=seconds) if name == "max-seconds" else option
            choices = {"enum": list(option.choices)} if option.choices else {}
            properties[_spelled(name)] = _property(option.type, option.help) | choices
        required = [name for name, argument in self.arguments.items() if argument.is_required]
        return {"type": "object", "properties": properties, "required": required}


def _minimize_test(directory: str, options: dict[str, Any], target: str) -> Request:
    return Minimize(options=options, **aimed_at(target, directory))


def _minimize_file(
    directory: str,
    options: dict[str, Any],
    files: list[str] | None = None,
    command: list[str] | None = None,
    test: str | None = None,
    stdin: str | None = None,
) -> Request:
    if test and (command or not files or "-" in files):
        raise bad_input("usage", "With `test`, name the `files` that it reads, and no `command`.")
    inputs = files or ["-"]
    if ("-" in inputs) != (stdin is not None):
        raise bad_input("usage", "Name the `files` to reduce, or give a text as `stdin`.")
    text = None if stdin is None else stdin.encode(errors="replace")
    aim = aimed_at(test, directory)
    return ReduceFiles(options=options, command=command or [], inputs=inputs, stdin=text, **aim)


def _find_change(
    directory: str, options: dict[str, Any], target: str = "", command: list[str] | None = None
) -> Request:
    if bool(target) == bool(command):
        raise bad_input("usage", "Give either a failing test as `target`, or a failing `command`.")
    return FindChange(options=options, command=command or [], **aimed_at(target, directory))


TOOLS = {
    "minimize_test": AgentTool(
        "test",
        "Shrink one failing test to the few lines that still show the same bug. Use it before "
        "reading a long test. With `broken`, it shrinks a passing test to a regression test.",
        {"target": Argument(str, _TARGET, is_required=True)},
        _minimize_test,
    ),
    "minimize_file": AgentTool(
        "file",
        "Shrink the input files of a failing command or test, or a failing script, to the least "
        "that fails in the same way.",
        {
            "files": Argument(list[str], "What to shrink. Alone, the first is run as a script."),
            "command": Argument(list[str], "The failing command's words. `{}` is the first file."),
            "test": Argument(str, f"A failing test, in place of `command`: {_TARGET}"),
            "stdin": Argument(str, "A text to shrink, in place of `files`. See `language`."),
        },
        _minimize_file,
    ),
    "find_change": AgentTool(
        "change",
        "Find the fewest changed lines, committed or not, that break a test or command which "
        "used to pass.",
        {
            "target": Argument(str, _TARGET),
            "command": Argument(list[str], "The words of a failing command, in place of `target`."),
        },
        _find_change,
    ),
    "triage": AgentTool(
        "triage",
        "Run a test suite, and group its failures by cause. Each cause comes with a verdict "
        "(regression, pre-existing, order or flaky), the guilty lines and one reduced test. Use it "
        "when several tests fail.",
        {
            "paths": Argument(list[str], "Folders, files or tests. Default: the whole suite."),
            "junit": Argument(str, "Start from this JUnit XML report, or a folder of them."),
            "last_failed": Argument(bool, "Start from the failures that the runner last noted."),
        },
        lambda directory, options, **own: Triage(directory=directory, options=options, **own),
    ),
}


def request_for(tool: AgentTool, given: Mapping[str, Any], granted: Mapping[str, Any]) -> Request:
    """Only what the schema offers gets through, however it is spelled."""
    own, options = dict[str, Any](), dict(granted)
    for name, value in given.items():
        if value is None:
            continue
        if argument := tool.arguments.get(_spelled(name)):
            own[_spelled(name)] = _converted(name, value, argument.type)
        elif option := tool.options.get(flag := name.replace("_", "-")):
            options[flag] = _converted(name, value, option.type)
        else:
            raise _not_offered(tool, name)
    for name, argument in tool.arguments.items():
        if argument.is_required and not own.get(name):
            raise bad_input("usage", f"Give `{name}`: {argument.help}")
    for name in (pair.partition("=")[0] for pair in options.get("env", ())):
        if _LOADS_CODE.fullmatch(name):
            message = f"`env` may not set {name}, which could run code outside the write guard."
            raise bad_input("bad-option", f"{message} Ask the user to set it for the server.")
    directory = os.path.abspath(os.path.expanduser(own.pop("directory", "")))
    if not os.path.isdir(directory):
        raise bad_input(
            "no-such-file", f"{directory} is no folder. Give `directory` the project's."
        )
    return tool.request(directory, options, **own)


def _converted(name: str, value: object, kind: Any) -> Any:
    """Models also write "5" for 5, and a word for a list of one."""
    is_one_word = kind == list[str] and isinstance(value, str) and name != "command"
    try:
        converted = msgspec.convert([value] if is_one_word else value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise bad_input("usage", f"Correct `{name}`. {error}.") from None
    words = converted if isinstance(converted, list) else [str(converted)]
    if name != "stdin" and not all(map(can_be_passed, words)):
        raise bad_input("usage", f"`{name}` has a character that no program can take. Remove it.")
    return converted


def _not_offered(tool: AgentTool, name: str) -> ParedownError:
    if (flag := name.replace("_", "-").lstrip("-")) in THE_USERS:
        return bad_input(
            "bad-option",
            f"`{name}` is not offered to agents. Leave it out, or ask the user to run paredown "
            f"with --{flag}.",
        )
    known = [*tool.arguments, *map(_spelled, tool.options)]
    near = difflib.get_close_matches(name, known, n=1)
    remedy = f"Did you mean `{near[0]}`?" if near else "See its schema."
    return bad_input("bad-option", f"This tool has no argument `{name}`. {remedy}")


def _property(kind: Any, help: str) -> dict[str, Any]:
    items = {"items": {"type": "string"}} if kind == list[str] else {}
    return {"type": JSON_TYPES[kind], **items, "description": help}


def _spelled(name: str) -> str:
    return name.replace("-", "_")
