"""Writes the parts of the manual that come from the code: python -m scripts.generate_reference"""

import json
from pathlib import Path

import msgspec

from paredown.results.report import Report

DOCS = Path(__file__).parent.parent / "docs"


def schema():
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | msgspec.json.schema(Report), indent=2) + "\n"


def pages():
    return {"report.schema.json": schema()}


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text)
