"""JSON, YAML and TOML."""

from dataclasses import replace

from paredown.syntax.tables.common import DATA, kinds

JSON = replace(
    DATA,
    grammar="json",
    suffixes=(".json",),
    collections=kinds("array object"),
    sequences=kinds("array"),
    strings=kinds("string"),
)
