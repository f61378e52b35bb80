"""TOML."""

from dataclasses import replace

from paredown.languages.common import DATA, quoted
from paredown.syntax.language import kinds

TOML = replace(
    DATA,
    grammar="toml",
    line_comment="#",
    suffixes=(".toml",),
    aliases=("pipfile",),
    blocks=kinds("document table table_array_element"),
    heads=kinds("bare_key quoted_key dotted_key"),
    collections=kinds("array inline_table"),
    sequences=kinds("array"),
    simplest=b"0",
    values=kinds("array inline_table string integer float boolean"),
    strings=kinds("string"),
    string_parts=quoted,
)
