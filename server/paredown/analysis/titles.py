"""The names of tests: what a string literal says, and which running names a template stands for."""

import re

from tree_sitter import Node

from paredown.core.encoding import for_display

STRINGS = frozenset(
    {"string", "template_string", "string_literal"}
    | {"interpreted_string_literal", "raw_string_literal"}
)
HOLE = r"[\s\S]*"
"""What stands for a computed part in the pattern of a name."""
_DISGUISED = "parameter_declaration"
"""What the title of a Catch2 test is parsed as."""
_QUOTED = re.compile(r"""[rRb]?(#*)("{3}|["'`])(?P<inside>.*)\2\1""", re.DOTALL)
_RAW_IN_BRACKETS = re.compile(r"""[rR].(-*)[(\[{](?P<inside>.*)[)\]}]\1.""", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:[uU]\{(\w+)\}|x(\w\w)|u(\w{4})|U(\w{8})|(\r\n|.))", re.DOTALL)
_ESCAPED = dict(zip("ntrbfv0", "\n\t\r\b\f\v\0", strict=True)) | {"\n": "", "\r\n": ""}
_COMPUTED = r"\$\{(?:[^{}]|\{[^{}]*\})*\}"
_FORMATTED = r"%[sdifjoOpc#$%]|\$(?:#|\w+(?:\.\w+)*)"
_SPECIAL = re.compile(r"[\\^$.|?*+()\[\]{}]")


def title(node: Node, text: bytes) -> str:
    """A string's value. What is computed is written as in a template: `adds ${a}`."""
    if (value := string_value(node, text)) is not None:
        return value
    operator = node.child_by_field_name("operator")
    if operator and operator.type == "+":
        return "".join(title(operand, text) for operand in node.named_children)
    return "${" + " ".join(spelled(node, text).split()) + "}"


def spelled(node: Node, text: bytes) -> str:
    """A node's source, as the file's reader sees it."""
    return for_display(text[node.start_byte : node.end_byte], part_of=text)


def string_value(node: Node, text: bytes) -> str | None:
    """None if the node is no string."""
    source = spelled(node, text) if node.type in STRINGS or node.type == _DISGUISED else ""
    if node.type == "string" and (raw := _RAW_IN_BRACKETS.fullmatch(source)):
        return raw["inside"]
    if not (quoted := _QUOTED.fullmatch(source)):
        return None
    inside = quoted["inside"].replace("\r\n", "\n")
    if node.type == "raw_string_literal":
        return inside
    with_surrogates = _ESCAPE.sub(_unescaped, inside)
    return with_surrogates.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(escape: re.Match[str]) -> str:
    if escape[5]:
        return _ESCAPED.get(escape[5], escape[5])
    try:
        return chr(int(escape[escape.lastindex or 0], 16))
    except (ValueError, OverflowError):
        return escape[0]


def pattern(name: str, formatted: bool) -> str:
    """A regular expression, unanchored, that the filters of all runners read alike."""
    holes = f"{_COMPUTED}|{_FORMATTED}" if formatted else _COMPUTED
    return HOLE.join(map(escaped, re.split(holes, name)))


def escaped(text: str) -> str:
    """As `re.escape`, but without the needless escapes that some runners refuse."""
    return _SPECIAL.sub(r"\\\g<0>", text)
