"""What the tables start from."""

import re

from tree_sitter import Node

from paredown.syntax import passes
from paredown.syntax.language import Language
from paredown.syntax.version import Span

_QUOTED = re.compile(rb"""[\w@$]*(#*)("{3}|'{3}|["'`])(?P<inside>.*)\2\1""", re.DOTALL)
_ON_CODE = (passes.statements, passes.hoisting, passes.elements, passes.operands, passes.lines)
_ON_DATA = (passes.statements, passes.elements, passes.lines)

TEXT = Language(passes=(passes.lines,), support_passes=(passes.lines,))
CODE = Language(passes=_ON_CODE, support_passes=_ON_DATA)
DATA = Language(passes=_ON_DATA, support_passes=_ON_DATA)


def kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


def lists(names: str, **with_field: str) -> dict[str, str | None]:
    return {**dict.fromkeys(names.split()), **with_field}


def quoted(string: Node) -> tuple[Span, list[Span]]:
    """The inside of a string, whatever its prefix and however many its quotes."""
    text = string.text or b""
    match = _QUOTED.fullmatch(text)
    start, end = match.span("inside") if match else (len(text), len(text))
    return (string.start_byte + start, string.start_byte + end), []
