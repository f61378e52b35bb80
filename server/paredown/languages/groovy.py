"""Groovy."""

from dataclasses import replace

from paredown.languages.common import CODE, quoted
from paredown.syntax.language import kinds

GROOVY = replace(
    CODE,
    grammar="groovy",
    suffixes=(".groovy", ".gradle"),
    aliases=("jenkinsfile",),
    blocks=kinds("source_file block"),
    heads=kinds("unit"),
    strings=kinds("string"),
    string_parts=quoted,
    token_lists=kinds("arg_block list"),
    comments=kinds("line_comment block_comment"),
    tracks_indents=True,
)
