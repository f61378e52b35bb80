"""The command of a package's script that starts a runner, taken apart."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::?-([^}]*))?\})")
_WORKING_FOLDER = re.compile(r"\$\(pwd\)|`pwd`")
_REDIRECTION = re.compile(r"\d?[<>]")
_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_WRAPPERS = ("dotenv", "dotenvx", "env-cmd", "xvfb-run")
"""They give the runner an environment. Others only find it, or measure coverage."""
_PROGRAMS = {"mocha": r"_?mocha", "playwright": r"playwright|@playwright/test/cli"}


@dataclass(frozen=True)
class Flags:
    """A runner's options, as patterns for their names: long ones in lower case with no dashes."""

    switches: str
    """Those that take no value."""
    unwanted: str
    """Those that choose tests, report, watch, retry or write."""
    lists: str = r"(?!)"
    """Those that take all the words that follow."""
    scopes: str = r"(?!)"
    """Those that may leave a test's file out."""

    def split(self, words: Sequence[str]) -> tuple[list[tuple[str, list[str]]], list[str]]:
        """The options by name, each with its words; and the words that belong to none."""
        options, others, rest = [], [], [word for word in words if word != "--"]
        while rest:
            word = rest.pop(0)
            if not word.startswith("-"):
                others.append(word)
                continue
            spelled, equals, _ = word.partition("=")
            name = re.sub(r"^--no-|[-_]", "", spelled).lower() if word[1:2] == "-" else spelled
            values = [] if equals else list(takewhile(lambda w: not w.startswith("-"), rest))
            if word.startswith("--no-") or re.fullmatch(self.switches, name):
                values = [value for value in values[:1] if value in ("true", "false")]
            elif not re.fullmatch(self.lists, name):
                values = values[:1]
            options.append((name, [word, *values]))
            del rest[: len(values)]
        return options, others

    def kept(self, words: Sequence[str], given: Sequence[str], broad: bool = False) -> list[str]:
        """A script's options, and then those that the user has `given`, which replace namesakes."""
        replaced = {name for name, _ in self.split(given)[0]}
        dropped = re.compile(f"{self.unwanted}|{self.scopes}" if broad else self.unwanted)
        options = (
            o for n, o in self.split(words)[0] if not (n in replaced or dropped.fullmatch(n))
        )
        return [*(word for option in options for word in option), *given]


@dataclass(frozen=True)
class Script:
    name: str = ""
    assignments: tuple[tuple[str, str], ...] = ()
    wrapper: list[str] = field(default_factory=list)
    node_options: list[str] = field(default_factory=list)
    """Where Node is given the runner's own file."""
    arguments: list[str] = field(default_factory=list)

    def variables(self, env: Mapping[str, str], fixed: Mapping[str, str]) -> dict[str, str]:
        """Those that it sets in `env`. It may add to the `fixed` ones, but not replace them."""
        found: dict[str, str] = {}
        for name, value in self.assignments:
            is_added_to = any(name in each.groups() for each in _VARIABLE.finditer(value))
            if not re.search(r"\$\(|`", value) and (is_added_to or name not in fixed):
                found[name] = expanded(value, {**env, **found})
        return found


def expanded(word: str, env: Mapping[str, str]) -> str:
    return _VARIABLE.sub(lambda found: env.get(found[1] or found[2]) or found[3] or "", word)


def starting(runner: str, name: str, scripts: Mapping[str, object]) -> Iterator[Script]:
    """Each start of the runner by a script, or by those that it calls."""
    exported: tuple[tuple[str, str], ...] = ()
    others = {other: text for other, text in scripts.items() if other != name}
    for words in _commands(str(scripts.get(name, ""))):
        assigned = tuple((m[1], m[2]) for word in words if (m := _ASSIGNMENT.fullmatch(word)))
        if words[:1] == ["export"] or len(assigned) == len(words):
            exported += assigned
        elif not _calls(words, others) and (script := _taken_apart(runner, words)):
            yield replace(script, name=name, assignments=exported + script.assignments)
        else:
            for at in (at for at, word in enumerate(words) if at and word in others):
                is_managed = any(word in _MANAGERS for word in words[:at])
                more = words[at + 1 :] if is_managed else []
                for inner in starting(runner, words[at], others):
                    yield replace(
                        inner,
                        assignments=exported + assigned + inner.assignments,
                        wrapper=inner.wrapper or _wrapper(words[:at]),
                        arguments=[*inner.arguments, *more],
                    )


def _calls(words: list[str], scripts: Mapping[str, object]) -> bool:
    """A script may have the name of the runner that it starts."""
    callers = (*_MANAGERS, "run", "run-script", "run-s", "run-p", "npm-run-all")
    return any(caller in callers and word in scripts for caller, word in pairwise(words))


def _taken_apart(runner: str, words: list[str]) -> Script | None:
    if runner == "node":
        program = re.compile(r"(?:.*/)?(?:node|tsx)" if "--test" in words else r"(?!)")
    else:
        program = re.compile(rf"(?:[^=]*/)?(?:{_PROGRAMS.get(runner, runner)})(?:\.[cm]?js)?")
    at = next((at for at, word in enumerate(words) if program.fullmatch(word)), None)
    if at is None or (runner == "playwright" and words[at + 1 : at + 2] != ["test"]):
        return None
    before, after = words[:at], words[at + 1 + (runner == "playwright") :]
    assigned = tuple((m[1], m[2]) for word in before if (m := _ASSIGNMENT.fullmatch(word)))
    node_options = before[before.index("node") + 1 :] if "node" in before else []
    return Script("", assigned, _wrapper(before), node_options, after)


def _wrapper(words: list[str]) -> list[str]:
    """With its own arguments, up to the next program."""
    start = next((at for at, word in enumerate(words) if word in _WRAPPERS), len(words))
    programs = (*_MANAGERS, "node", "npx", "cross-env", "nyc", "c8")
    return list(takewhile(lambda word: word not in programs, words[start:]))


def _commands(script: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(_WORKING_FOLDER.sub("${PWD}", script), posix=True, punctuation_chars="&|;")
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = list(lexer)
    except ValueError:
        return
    command: list[str] = []
    for word in [*words, ";"]:
        if word.strip("&|;"):
            command.append(word)
        else:
            yield list(takewhile(lambda word: not _REDIRECTION.match(word), command))
            command = []
