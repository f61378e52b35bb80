"""A parser that runs out of memory crashes, so an input that would not fit is refused first."""

import sys

import psutil

from paredown.core.errors import system_error
from paredown.syntax.language import Language

_SIGNS = b",:;=()[]{}<>\n"
_BYTES_FOR_A_SIGN = 400
"""Measured on JSON. It counts the trees of the versions that are held at once."""


def check_that_it_fits(name: str, text: bytes, language: Language) -> None:
    signs = len(text) - len(text.translate(None, _SIGNS)) if language.grammar else 0
    if (needed := signs * _BYTES_FOR_A_SIGN) > (room := _memory()):
        raise system_error(
            "too-large",
            f"To parse {name} would take about {needed / 2**30:.1f} GiB of memory, and there are "
            f"{room / 2**30:.1f}.",
            "Try either half of it, or cut it by lines with --language text.",
            in_editor="Try either half of it.",
        )


def _memory() -> int:
    limits = [psutil.virtual_memory().total]
    if sys.platform == "linux":
        limits += psutil.Process().rlimit(psutil.RLIMIT_AS)
    return int(min(limit for limit in limits if limit > 0))
