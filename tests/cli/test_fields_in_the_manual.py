"""The manual names every report field and event field, and only real options."""

import re
from typing import get_args

import typer

from paredown.cli.app import create_app
from paredown.jobs import events
from paredown.jobs.options import OPTIONS
from paredown.results.report import Report
from tests.projects import REPOSITORY

FINDINGS = {kind.__struct_config__.tag: kind for kind in get_args(events.Finding)}
REPLAYS = {"yes", "expect", "project"}
NOT_OPTIONS_OF_A_COMMAND = {
    *("--help", "--show-completion"),
    *("--lf", "--pdb", "--keepdb", "--reuse-db", "--nthreads"),  # of pytest, Django and Dask
    *("--config", "--import"),  # of JavaScript's runners
    "--features",  # of Cargo
}
PAGE = (REPOSITORY / "docs/dev/formats.md").read_text()


def rows(header):
    table = PAGE[PAGE.index(header) :].partition("\n\n")[0]
    return [re.split(r"(?<!\\)\|", line)[1:3] for line in table.splitlines()[2:]]


def test_options():
    commands = typer.main.get_command(create_app()).commands.values()
    shown = [option for c in commands for option in c.params if not option.hidden]
    flags = {flag for option in shown for flag in option.opts if flag.startswith("--")}
    manual = "".join(page.read_text() for page in REPOSITORY.glob("docs/*.md"))
    negations = {flag for option in shown for flag in option.secondary_opts}
    assert (
        set(re.findall(r"(?<=`)--[\w-]+", manual)) <= flags | negations | NOT_OPTIONS_OF_A_COMMAND
    )
    assert {flag[2:] for flag in flags} ^ OPTIONS.keys() == {
        "json",
        "events",
        "default-python",
        *("test", "junit", "last-failed"),
        *REPLAYS,
    }


def test_report_fields():
    named = {name for first, _ in rows("| field |") for name in re.findall(r"`(\w+)`", first)}
    assert named == set(Report.__struct_fields__)


def test_event_fields():
    kinds = {kind.__struct_config__.tag: kind for kind in get_args(events.Event)}
    documented = {first.strip(" `"): second for first, second in rows("| `event` |")}
    assert kinds.keys() - documented.keys() == {"tested", "added", "failed", *FINDINGS}
    for tag, fields in documented.items():
        assert set(kinds[tag].__struct_fields__) <= set(re.findall(r"`(\w+)`", fields))
