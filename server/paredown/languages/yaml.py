"""YAML."""

from dataclasses import replace

from paredown.languages.common import DATA
from paredown.syntax.language import kinds

YAML = replace(
    DATA,
    grammar="yaml",
    line_comment="#",
    suffixes=(".yaml", ".yml"),
    blocks=kinds("stream block_mapping block_sequence"),
    optional=kinds("anchor tag"),
    collections=kinds("flow_sequence flow_mapping"),
    sequences=kinds("flow_sequence"),
    simplest=b"0",
    values=kinds("block_node flow_node"),
    strings=kinds("double_quote_scalar single_quote_scalar"),
    texts=kinds("string_scalar block_scalar"),
    tracks_indents=True,
)
