"""What the tables start from."""

import re

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax import passes, strings
from paredown.syntax.language import Language

_QUOTED = re.compile(rb"""[\w@$]*(#*)("{3}|'{3}|["'`])(?P<inside>.*)\2\1""", re.DOTALL)
_FIELD = re.compile("interpolation$|interpolated|substitution|expansion|variable")
_ON_CODE = (
    passes.statements,
    passes.hoisting,
    passes.optional_parts,
    strings.string_contents,
    passes.elements,
    passes.listed,
    passes.operands,
    passes.unwrapping,
    passes.lines,
)
_ON_DATA = (passes.statements, strings.string_contents, passes.elements, passes.lines)

TEXT = Language(passes=(passes.lines,), support_passes=(passes.lines,), aliases=("txt", "log"))
CODE = Language(passes=_ON_CODE, support_passes=_ON_DATA, simplest=b"0")
DATA = Language(passes=_ON_DATA, support_passes=_ON_DATA, is_data=True)


def lists(names: str, **with_field: str) -> dict[str, str | None]:
    return {**dict.fromkeys(names.split()), **with_field}


def quoted(string: Node) -> tuple[Span, list[Span]]:
    """The inside of a string, whatever its prefix and however many its quotes."""
    text = string.text or b""
    match = _QUOTED.fullmatch(text)
    start, end = match.span("inside") if match else (len(text), len(text))
    fields = [child.byte_range for child in string.named_children if _FIELD.search(child.type)]
    return (string.start_byte + start, string.start_byte + end), fields
