"""The values of --env and the model's token, which are never written down."""

import hashlib
import os
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

MODEL_TOKEN = os.environ.pop("PAREDOWN_MODEL_TOKEN", "").strip()
"""Taken out of the environment, so that no run can see or print it."""
_SHORTEST = 6
"""A shorter value is more likely a word or a number of the message than the variable's."""
_BLANK = re.compile(r"<env:([^<>]+)>")


class Secrets:
    def __init__(self, variables: Mapping[str, str]) -> None:
        self._variables = variables
        self._names = {value: name for name, value in variables.items() if len(value) >= _SHORTEST}
        values = sorted(self._names, key=len, reverse=True)
        self._values = re.compile("|".join(map(re.escape, values)) or "(?!)")

    @cached_property
    def digests(self) -> dict[str, str]:
        """Slow hashes, since a value may be easy to guess."""
        return {
            name: hashlib.pbkdf2_hmac(
                "sha256", value.encode(errors="replace"), os.fsencode(f"paredown {name}"), 20_000, 8
            ).hex()
            for name, value in self._variables.items()
        }

    def conceal(self, data: Any) -> Any:
        """JSON data, with each value blanked in its strings."""
        return _recoded(data, self._values, lambda match: f"<env:{self._names[match[0]]}>")

    def reveal(self, data: Any) -> Any:
        return _recoded(data, _BLANK, lambda match: self._variables.get(match[1], match[0]))


def _recoded(data: Any, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]) -> Any:
    if isinstance(data, dict):
        return {key: _recoded(value, pattern, new) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_recoded(item, pattern, new) for item in data]
    return pattern.sub(new, data) if isinstance(data, str) else data
