"""Checks a request's options, and lays them over those of the project's configuration file."""

import difflib
import os
import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from paredown.core.encoding import for_display
from paredown.core.errors import Location, bad_input
from paredown.jobs.options import OPTIONS, Options
from paredown.sandbox.engines import ENGINES
from paredown.sandbox.snapshot import matcher
from paredown.sandbox.windows import split_command

_PATTERNS = frozenset({"match", "keep", "ignore"})
_OTHER_VERSIONS, _UNNAMED = ("baseline", "broken", "baseline-python"), ("auto", "none")
_LISTS = [name for name, option in OPTIONS.items() if option.type == list[str]]
_PERSONAL = {name for name, option in OPTIONS.items() if option.about.is_personal}


def load_options(given: dict[str, Any], directory: Path, root: Path) -> Options:
    """`given` overrides the configuration nearest to `directory`, at or below `root`."""
    given = _checked(given, "the options", directory)
    configured = _configured(directory, root)
    if given.keys() & _OTHER_VERSIONS:
        configured = {name: v for name, v in configured.items() if name not in _OTHER_VERSIONS}
    chosen = configured | given
    named = [name for name in _OTHER_VERSIONS if chosen.get(name, "auto") not in _UNNAMED]
    if named == ["baseline-python"] and "baseline-command" in chosen:
        named.append("baseline-command")
    if len(named) > 1:
        raise bad_input(
            "bad-option",
            remedy=f"--{named[0]} and --{named[1]} each name the version to compare with. Give "
            "one.",
            in_editor=f"`{named[0]}` and `{named[1]}` each name the version to compare with. Keep "
            "one.",
        )
    options = msgspec.convert(chosen, Options)
    if (options.model_url and not options.model) or ("model" in given and not options.model_url):
        raise bad_input(
            "bad-option",
            remedy="--model-url and --model go together. Pass both.",
            in_editor="paredown.model-url and paredown.model go together. Set both.",
        )
    needs_image = options.sandbox in ENGINES
    if (needs_image and not options.image) or ("image" in given and not needs_image):
        raise bad_input(
            "bad-option",
            remedy="--image goes with --sandbox docker or podman. Pass both.",
            in_editor="paredown.image goes with a paredown.sandbox of docker or podman. Set both.",
        )
    return options


def checked_options(given: dict[str, Any]) -> dict[str, Any]:
    """For requests yet to come, from any folder: its paths are made absolute from this one."""
    return _checked(given, "the options", Path.cwd())


def can_be_passed(word: str) -> bool:
    """To a program, as an argument or in its environment."""
    try:
        return b"\0" not in os.fsencode(word)
    except UnicodeError:
        return False


def problem_with_regex(pattern: str) -> str | None:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        return str(error)
    return None


def _configured(directory: Path, root: Path) -> dict[str, Any]:
    for folder in (directory, *directory.parents):
        file, table = folder / "paredown.toml", None
        if file.is_file():
            table = _read_toml(file)
        elif (file := folder / "pyproject.toml").is_file() and b"paredown" in file.read_bytes():
            tools = _read_toml(file).get("tool")
            table = tools.get("paredown") if isinstance(tools, dict) else None
        if table is not None:
            if not isinstance(table, dict):
                raise bad_input("bad-option", f"In {file}, write the options as [tool.paredown].")
            if refused := sorted(_PERSONAL & table.keys()):
                raise bad_input(
                    "bad-option",
                    f"{file} sets `{refused[0]}`, which a project may not decide for you.",
                    f"Remove it there, and pass --{refused[0]} yourself.",
                    in_editor="Remove it there; your own settings may have it.",
                    place=Location(str(file), 1),
                )
            return _checked(table, str(file), folder)
        if folder == root:
            break
    return {}


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(for_display(file.read_bytes()))
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        place = Location(str(file), int(line[1]) if line else 1)
        cause = f"{file} is not valid TOML: {error}."
        raise bad_input("bad-config", cause, "Correct it.", place=place) from None


def _checked(table: dict[str, Any], where: str, folder: Path) -> dict[str, Any]:
    """The table in its one spelling, with paths made absolute from `folder`."""
    table = {name.replace("_", "-"): value for name, value in table.items() if value is not None}
    for name in sorted(table.keys() - OPTIONS.keys()):
        near = difflib.get_close_matches(name, OPTIONS, n=1)
        remedy = f"Did you mean `{near[0]}`?" if near else "Remove it."
        raise bad_input("bad-option", f"There is no option `{name}` (in {where}).", remedy)
    if isinstance(table.get("env"), dict):
        table["env"] = [f"{name}={value}" for name, value in table["env"].items()]
    table |= {name: [table[name]] for name in _LISTS if isinstance(table.get(name), str)}
    try:
        options = msgspec.convert(table, Options)
    except msgspec.ValidationError as error:
        wrong, _, name = str(error).partition(" - at `$.")
        raise bad_input("bad-option", f"Correct `{name} in {where}. {wrong}.") from None
    _check_spelling(options, table, where)
    return table | _paths(options, folder)


def _check_spelling(options: Options, table: dict[str, Any], where: str) -> None:
    if problem := problem_with_regex(options.match or ""):
        raise bad_input(
            "bad-option",
            f"`match` in {where} is not a regular expression: {problem}.",
            "Escape it with \\.",
            in_editor="Escape it with \\, in paredown.match.",
        )
    for name in sorted(table.keys() - _PATTERNS):
        words = table[name] if isinstance(table[name], list) else [table[name]]
        if not all(can_be_passed(str(word)) for word in words):
            message = f"`{name}` in {where} has a NUL, or a character that this locale lacks."
            raise bad_input("bad-option", f"{message} Remove it, or use a UTF-8 locale.")
    try:
        matcher([*options.keep, *options.ignore])
    except (ValueError, re.error) as error:
        message = f"Write `keep` and `ignore` in {where} as lines of a .gitignore. {error}."
        raise bad_input("bad-option", message) from None
    try:
        split_command(options.baseline_command or "")
    except ValueError as error:
        message = f"Correct the quoting of `baseline-command` in {where}. {error}."
        raise bad_input("bad-option", message) from None
    if options.model_url and not _is_an_endpoint(options.model_url):
        raise bad_input(
            "bad-option",
            f"Write `model-url` in {where} as http(s)://HOST/v1, and put any token in "
            "PAREDOWN_MODEL_TOKEN.",
        )
    if not all(pair.find("=") > 0 for pair in options.env):
        raise bad_input("bad-option", f"Write each `env` in {where} as NAME=VALUE.")


def _paths(options: Options, folder: Path) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for given in options.allow_write:
        if not (given and os.path.exists(path := folder / os.path.expanduser(given))):
            raise bad_input(
                "no-such-file",
                f"{given} does not exist.",
                "Give --allow-write a file or a folder that does.",
            )
        table.setdefault("allow-write", []).append(os.path.realpath(path))
    if options.out is not None:
        table["out"] = os.path.normpath(folder / os.path.expanduser(options.out))
    if options.passing is not None:
        table["passing"] = str(folder / os.path.expanduser(options.passing))
        if not os.path.isfile(table["passing"]):
            raise bad_input(
                "no-such-file",
                f"{options.passing} is not a file.",
                "Give --passing a version that passes.",
                in_editor="Correct `passing` in the configuration.",
            )
    if options.python and re.search(r"[/\\]|^\.", options.python):
        table["python"] = str(folder / os.path.expanduser(options.python))
    other = options.baseline_python
    if other and (os.path.dirname(other) or os.path.isdir(folder / other)):
        table["baseline-python"] = os.path.normpath(folder / os.path.expanduser(other))
    for name, given in ("baseline", options.baseline), ("broken", options.broken or "auto"):
        if given not in _UNNAMED and os.path.isdir(folder / os.path.expanduser(given)):
            table[name] = str(folder / os.path.expanduser(given))
    return table


def _is_an_endpoint(url: str) -> bool:
    from urllib.parse import urlsplit

    try:
        has_an_address = urlsplit(url).hostname and urlsplit(url).port != 0
    except ValueError:
        return False
    return bool(has_an_address and re.fullmatch(r"https?://[^\0- \x7f/@]+(?:/[!-~]*)?", url))
