"""What started a runner, and where: the command line, and what npm, make and the like echo."""

import os
import re
import shlex
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

_RUNNERS = (
    r"go test|gotestsum|cargo|py\.?test|python[\d.]*|coverage|django-admin|manage\.py|jest|vitest"
    r"|mocha|node|playwright|mvnw?|gradlew?|ctest|Rscript"
)
_PROMPT = r"(?:[>$+]|\S+: commands\[\d+\]>) "
_ECHO = re.compile(
    rf"(?:{_PROMPT}(?=(?:\S+ )*?(?:\S*/)?(?:{_RUNNERS})\b)"
    rf"|(?=(?:(?:cd \S+ &&|\w+=\S*|\S+ run|npx) )*(?:\S*/)?(?:{_RUNNERS})(?: |$)))(.+)"
)
_BANNER = re.compile(r"> (@?[^@\s]+)@\S* \S+(?: (/.*|[A-Z]:\\.*))?")
_MAKE = re.compile(r"g?make(?:\[\d+\])?: (Entering|Leaving) directory ['`](.*)'")
_CD = re.compile(r"\(?(?:cd|pushd) +(\"[^\"]*\"|'[^']*'|[^\s;&]+) *(?:&&|;) *")
_FOR_ALL = re.compile(r"(?:\S+(?: run)?(?: (?:t|tests?|check))?)?")
_OPERATOR = re.compile(r"[;&|<>()]+")


class CommandContext:
    def __init__(self, folder: Path, command: str) -> None:
        self.folder, self.command = _after_cd(folder, command.strip())
        self.package = ""
        """The one whose script npm is running."""
        self._folders, self._echo = [self.folder], ""

    def hear(self, line: str) -> None:
        if banner := _BANNER.fullmatch(line):
            self.package, self._echo = banner[1], ""
            self.folder = self._folders[-1] = Path(banner[2] or self._folders[-1])
        elif make := _MAKE.fullmatch(line):
            entered = [*self._folders[-100:], Path(make[2])]
            self._folders = (
                entered if make[1] == "Entering" else self._folders[:-1] or [self.folder]
            )
            self.folder = self._folders[-1]
        elif echo := _ECHO.match(line):
            self.folder, self._echo = _after_cd(self._folders[-1], echo[1])

    @property
    def identity(self) -> int:
        """Equal for two runs that were asked for the same tests."""
        return hash((self.folder, self.package, self.command, self._echo))

    def arguments(self, runner: str) -> list[str] | None:
        """Those after a pattern. None if a script may have added a filter that is not shown."""
        return _arguments(runner, self._echo, self.command)


def values(arguments: Sequence[str], flag: str) -> list[str]:
    """Of each `flag value` or `flag=value`. `flag` is a pattern."""
    pairs = zip(arguments, [*arguments[1:], ""], strict=False)
    found = ((re.fullmatch(f"(?:{flag})(?:=(.*))?", word), following) for word, following in pairs)
    return [following if match[1] is None else match[1] for match, following in found if match]


def operands(arguments: Sequence[str], switches: str) -> list[str] | None:
    """None if there is an option other than these, which choose no tests."""
    rest = re.sub(rf"(?<![^\0])(?:{switches})(?![^\0])", "", "\0".join(arguments))
    words = [word for word in rest.split("\0") if word]
    return None if any(word.startswith("-") for word in words) else words


@lru_cache(maxsize=64)
def _arguments(runner: str, echo: str, command: str) -> list[str] | None:
    after = re.compile(rf"(?:^|[\s/\\])(?:{runner})(?:\.\w+)?(?=\s|$)(.*)")
    if found := after.search(echo) or after.search(command):
        return _words(found[1])
    return [] if _FOR_ALL.fullmatch(command) else None


def _after_cd(folder: Path, command: str) -> tuple[Path, str]:
    while found := _CD.match(command):
        folder = Path(os.path.normpath(folder / found[1].strip("\"'")))
        command = command[found.end() :]
    return folder, command


def _words(text: str) -> list[str] | None:
    """Up to the end of the first command. None if they cannot be told without a shell."""
    lexer = shlex.shlex(re.sub(r" \d>", " >", text), posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    words = []
    try:
        for word in lexer:
            if _OPERATOR.fullmatch(word):
                break
            words.append(word)
    except ValueError:
        return None
    return None if any(re.search(r"\$[\w{(]|^\$$|`", word) for word in words) else words
