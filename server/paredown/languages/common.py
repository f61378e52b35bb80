"""What the tables start from. Node names are those of the grammars in the pinned pack."""

import re

from tree_sitter import Node

from paredown.analysis.semantics import CodeLanguage
from paredown.core.version import Span
from paredown.syntax.language import Language

_QUOTED = re.compile(rb"""[\w@$]*(#*)("{3}|'{3}|["'`])(?P<inside>.*)\2\1""", re.DOTALL)


_FIELD = re.compile("interpolation$|interpolated|substitution|expansion|variable")

TEXT = Language(aliases=("txt", "log"))
CODE = CodeLanguage(simplest=b"0", line_comment="//", tracks_indents=False)
DATA = Language(is_data=True, line_comment="//", tracks_indents=False)


def lists(names: str, **with_field: str) -> dict[str, str | None]:
    return {**dict.fromkeys(names.split()), **with_field}


def quoted(string: Node) -> tuple[Span, list[Span]]:
    """The inside of a string, whatever its prefix and however many its quotes."""
    text = string.text or b""
    match = _QUOTED.fullmatch(text)
    start, end = match.span("inside") if match else (len(text), len(text))
    fields = [child.byte_range for child in string.named_children if _FIELD.search(child.type)]
    return (string.start_byte + start, string.start_byte + end), fields


BAZEL_FILES = ("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel")
