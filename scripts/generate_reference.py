"""Writes the parts of the manual that come from the code: python -m scripts.generate_reference"""

import json
from pathlib import Path

import msgspec
import typer

from paredown.cli.app import create_app
from paredown.results.report import Report

DOCS = Path(__file__).parent.parent / "docs"
INTRODUCTION = """\
# Reference

<!-- Written by `python -m scripts.generate_reference`. Edit server/paredown/cli instead. -->

This is what `--help` says, for all commands at once. [The command line](command-line.md) has the
details, the configuration file and the report.
"""


def schema():
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | msgspec.json.schema(Report), indent=2) + "\n"


def table(heading, columns, rows):
    cells = [columns, ["---"] * len(columns), *([c.replace("|", r"\|") for c in r] for r in rows)]
    return f"## {heading}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in cells)


def usage(name, command):
    arguments = (p for p in command.params if p.param_type_name == "argument")
    words = (p.metavar or p.name.upper() for p in arguments)
    return f"`{' '.join(['paredown', name, *words])}`"


def spelling(option):
    return f"`{' '.join(filter(None, (option.opts[0], option.metavar)))}`"


def reference():
    commands = typer.main.get_command(create_app()).commands
    panels = {}
    for name, command in commands.items():
        for option in command.params:
            if option.param_type_name == "option" and not option.hidden:
                rows = panels.setdefault(option.rich_help_panel or "Of one command", {})
                meaning = option.help + " May be repeated." * option.multiple
                rows.setdefault((spelling(option), meaning), []).append(name)
    usages = [(usage(name, command), command.help) for name, command in commands.items()]
    parts = [INTRODUCTION, table("Commands", ["command", "what it does"], usages)]
    for panel, rows in panels.items():
        cells = [(*row, ", ".join(names)) for row, names in rows.items()]
        parts.append(table(panel, ["option", "meaning", "commands"], cells))
    return "\n".join(parts)


def pages():
    return {"report.schema.json": schema(), "reference.md": reference()}


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text)
