"""JSON, YAML and TOML."""

from dataclasses import replace

from paredown.syntax.language import kinds
from paredown.syntax.tables.common import DATA, quoted

JSON = replace(
    DATA,
    grammar="json",
    suffixes=(".json", ".jsonc", ".geojson", ".ipynb", ".har", ".webmanifest"),
    collections=kinds("array object"),
    sequences=kinds("array"),
    simplest=b"0",
    values=kinds("object array string number true false null"),
    strings=kinds("string"),
)
YAML = replace(
    DATA,
    grammar="yaml",
    suffixes=(".yaml", ".yml"),
    blocks=kinds("stream block_mapping block_sequence"),
    optional=kinds("anchor tag"),
    collections=kinds("flow_sequence flow_mapping"),
    sequences=kinds("flow_sequence"),
    simplest=b"0",
    values=kinds("block_node flow_node"),
    strings=kinds("double_quote_scalar single_quote_scalar"),
    texts=kinds("string_scalar block_scalar"),
)
TOML = replace(
    DATA,
    grammar="toml",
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
