"""Writes all that comes from the code: python -m scripts.generate_reference

That is the reference, the report's schema and the extension's settings.
"""

import json
from pathlib import Path

import msgspec
import typer

from paredown.adapters.registry import ADAPTERS
from paredown.cli.app import create_app
from paredown.cli.options import FLAGS
from paredown.jobs.options import JSON_TYPES, OPTIONS
from paredown.results.report import Report

ROOT = Path(__file__).parent.parent
INTRODUCTION = """\
# Reference

<!-- Written by `python -m scripts.generate_reference`. Edit jobs/options.py instead. -->

```sh
paredown test tests/test_cart.py::test_checkout --max-seconds 30
```

The same option is `max-seconds = 30` in `paredown.toml`, `paredown.max-seconds` in an editor's
settings, and `max_seconds=30` in Python. A project's own files and a workspace's settings cannot
set those that are marked *personal*.
"""
EXTENSION = "vscode-extension/package.json"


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
    flags = " ".join(filter(None, (option.opts[0], option.metavar))), *option.secondary_opts
    return ", ".join(f"`{flag}`" for flag in flags)


def notes_on(flag):
    if flag.multiple:
        yield "May be repeated."
    if flag.rich_help_panel and FLAGS[flag.opts[0][2:]].about.is_personal:
        yield "*Personal.*"


def reference():
    commands = typer.main.get_command(create_app()).commands
    panels = {}
    for name, command in commands.items():
        for option in command.params:
            if option.param_type_name == "option" and not option.hidden:
                rows = panels.setdefault(option.rich_help_panel or "Of one command", {})
                meaning = " ".join([option.help, *notes_on(option)])
                rows.setdefault((spelling(option), meaning), []).append(name)
    usages = [(usage(name, command), command.help) for name, command in commands.items()]
    parts = [INTRODUCTION, table("Commands", ["command", "what it does"], usages)]
    for panel, rows in panels.items():
        cells = [(*row, ", ".join(names)) for row, names in rows.items()]
        parts.append(table(panel, ["option", "meaning", "commands"], cells))
    return "\n".join(parts)


def setting(name, option):
    """VS Code spells "not set" as null, or as an empty string."""
    kind, default = JSON_TYPES[option.type], option.default
    choices = [each.name for each in ADAPTERS] if name == "runner" else option.choices
    if default is None and kind == "string":
        default = ""
    return {
        "type": [kind, "null"] if default is None else kind,
        **({"items": {"type": "string"}} if kind == "array" else {}),
        **({"enum": ["", *choices]} if choices else {}),
        "default": default,
        "scope": "machine" if option.about.is_personal else "resource",
        "markdownDescription": option.about.help,
    }


def extension():
    """Its manifest, with a setting for each option that is one. Its own settings stay."""
    manifest = json.loads((ROOT / EXTENSION).read_bytes())
    section = manifest["contributes"]["configuration"]
    settings = section["properties"].items()
    own = {name: each for name, each in settings if name.partition(".")[2] not in OPTIONS}
    offered = {name: option for name, option in OPTIONS.items() if option.about.is_a_setting}
    section["properties"] = own | {f"paredown.{n}": setting(n, o) for n, o in offered.items()}
    return json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"


def pages():
    """By path from the repository's root."""
    return {
        "docs/report.schema.json": schema(),
        "docs/reference.md": reference(),
        EXTENSION: extension(),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        (ROOT / path).write_text(text, encoding="utf-8")
