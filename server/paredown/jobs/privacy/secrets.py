"""Values that are never written down. A blank stands in the place of each, and says which it was.

`<env:TOKEN>` is a variable, and `<file:.env:TOKEN>` an entry of a file. `<env:DB:password:url>` is
a part of a value, in another spelling, and `<env:TOKEN[0:8]>` a piece.
"""

import hashlib
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

from paredown.core.errors import bad_input
from paredown.jobs.privacy import values
from paredown.jobs.privacy.spellings import Finder, Spelling, spellings_of

MODEL_TOKEN_VARIABLE = "PAREDOWN_MODEL_TOKEN"
MODEL_TOKEN = os.environ.pop(MODEL_TOKEN_VARIABLE, "").strip()
"""Taken out of the environment, so that no run can see or print it."""
_BLANK = re.compile(r"<((?:env|file):[^<>]+?)(?:\[(\d{1,9}):(\d{1,9})\])?>")
_BLANKS = re.compile(r"(?:<(?:env|file):[^<>]+>(?:\.\.\.|…|\[\d+ chars\])?)+")
"""With the cuts between them, which depend on a value's length."""


class Secrets:
    def __init__(
        self,
        variables: Mapping[str, str],
        files: Mapping[str, Mapping[str, str]] | None = None,
        committed: Collection[str] = (),
    ) -> None:
        """The inherited ones, those of --env in `variables`, and those of some files, by path.

        What `committed` files hold may well stand in the code too.
        """
        self._variables = variables
        self._secret: dict[str, str] = {}
        inherited = {**os.environ, MODEL_TOKEN_VARIABLE: MODEL_TOKEN}
        for name, value in (inherited | {**variables}).items():
            for part, secret in values.secrets_in(name, value.strip(), name in variables).items():
                self._secret[f"env:{name}:{part}".removesuffix(":")] = secret
        own = dict(self._secret)
        for path, entries in (files or {}).items():
            name = re.sub("[<>]", "_", path)
            found = {f"file:{name}:{key}": secret for key, secret in entries.items()}
            self._secret |= found
            own |= {} if path in committed else found
        self.unmistakable = {
            label: value
            for label, value in own.items()
            if values.is_unmistakable(value)
            and (values.is_a_secrets_name(label.rpartition(":")[2]) or values.looks_random(value))
        }
        """Those that are looked for in files too."""

    @cached_property
    def digests(self) -> dict[str, str]:
        """Of the values of --env."""
        return {name: slow_digest(name, value) for name, value in self._variables.items()}

    def conceal(self, data: Any) -> Any:
        """JSON data, with each value blanked in its strings, however it is spelled or cut."""
        return _recoded(data, self._blanked)

    def conceal_in_code(self, text: str) -> str:
        """Only whole values that are past doubt, since code must stay as it reads."""
        for label, value in sorted(self.unmistakable.items(), key=lambda item: -len(item[1])):
            text = text.replace(value, f"<{label}>")
        return text

    def stand_in(self, data: bytes) -> bool:
        """Whether `conceal_in_code` would find any."""
        return any(value.encode(errors="replace") in data for value in self.unmistakable.values())

    def reveal(self, data: Any) -> Any:
        """A blank stays where its value is not known here."""

        def value(blank: re.Match[str]) -> str:
            if (spelling := self._spellings.get(blank[1])) is None:
                return blank[0]
            return spelling.text[int(blank[2]) : int(blank[3])] if blank[2] else spelling.text

        return _recoded(data, lambda text: _BLANK.sub(value, text))

    def _blanked(self, text: str) -> str:
        pieces, done = [], 0
        for start, end, (label, spelled, _) in self._finder.find(text):
            at = spelled.find(piece := text[start:end])
            span = "" if piece == spelled else f"[{at}:{at + len(piece)}]"
            pieces += [text[done:start], f"<{label}{span}>"]
            done = end
        return "".join([*pieces, text[done:]])

    @cached_property
    def _spellings(self) -> dict[str, Spelling]:
        given = {f"env:{name}": value.strip() for name, value in self._variables.items()}
        return {
            full: Spelling(full, text, label in self._secret)
            for label, value in (given | self._secret).items()
            for how, text in spellings_of(value).items()
            for full in [f"{label}:{how}" if how else label]
        }

    @cached_property
    def _finder(self) -> Finder:
        """Any value of --env may be a secret, unless it is plainly harmless."""
        harmless = {
            f"env:{name}:{how}".removesuffix(":")
            for name, value in self._variables.items()
            if len(value) < values.SHORTEST or values.is_harmless(name, value)
            for how in spellings_of(value.strip())
        }
        spellings = self._spellings.values()
        return Finder(s for s in spellings if s.is_secret or s.label not in harmless)


def slow_digest(name: str, value: str) -> str:
    """For a value that may be easy to guess."""
    salt = os.fsencode(f"paredown {name}")
    return hashlib.pbkdf2_hmac("sha256", value.encode(errors="replace"), salt, 20_000, 8).hex()


def check_revealed(words: Iterable[str]) -> None:
    """Of a command that is about to be run."""
    for blank in filter(None, map(_BLANK.search, words)):
        source, name, *_ = blank[1].split(":")
        remedy = f"Pass --env {name}=VALUE." if source == "env" else f"Put that entry into {name}."
        raise bad_input("missing-env", f"The result needs a value for {blank[0]}.", remedy)


def fits(blanked: str, text: str) -> bool:
    """Whether it is that text, with anything at all in the blanks: others have other secrets."""
    plain = (re.sub(r"[*?[]", r"[\g<0>]", piece) for piece in _BLANKS.split(blanked))
    return fnmatchcase(text, "*".join(plain)) if _BLANK.search(blanked) else text == blanked


def _recoded(data: Any, recode: Callable[[str], str]) -> Any:
    if isinstance(data, dict):
        return {key: _recoded(value, recode) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_recoded(item, recode) for item in data]
    return recode(data) if isinstance(data, str) else data
