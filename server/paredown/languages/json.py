"""JSON, and the notebooks that are written in it."""

from dataclasses import replace

from paredown.languages.common import DATA
from paredown.syntax.language import kinds

JSON = replace(
    DATA,
    grammar="json",
    suffixes=(".json", ".jsonc", ".geojson", ".har", ".webmanifest"),
    collections=kinds("array object"),
    sequences=kinds("array"),
    simplest=b"0",
    values=kinds("object array string number true false null"),
    strings=kinds("string"),
)
NOTEBOOK = replace(JSON, suffixes=(".ipynb",), has_cells=True)
