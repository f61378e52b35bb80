"""Selects tests by their nested titles, as the runners of JavaScript and R do."""

import re
from collections.abc import Sequence

from msgspec import Struct

from paredown.adapters.adapter import Adapter
from paredown.analysis.model import FoundTest
from paredown.analysis.titles import escaped
from paredown.core.errors import bad_input
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.readers.record import Record


class Choice(Struct, frozen=True):
    """Tests to run, as a regular expression for each level of their names."""

    patterns: tuple[str, ...]
    is_exact: bool
    """If not, it may name a group, or have a title with `::` in it."""


def choices(declarations: Sequence[FoundTest], tests: Sequence[TestId]) -> list[Choice]:
    """Empty for the whole file."""
    return [_choice(declarations, t) for t in tests] if all(t.name for t in tests) else []


def all_were_skipped(record: Record) -> bool:
    """Then the test may be inside groups that its source does not show."""
    results = (result for test in record.tests for result in test.results)
    return record.collected is not None and all(r.outcome == "skipped" for r in results)


def refuse_hangs(adapter: Adapter, plan: RunPlan) -> None:
    if plan.hang_after:
        raise bad_input(
            "unsupported",
            f"paredown cannot tell where a test of {adapter.name} is stuck.",
            f"Use `paredown file {adapter.launch.file} --hang -- COMMAND`, with the command that "
            "runs the test.",
            in_editor='Turn paredown.hang off, or use "Minimize this file…" with the command '
            "that runs the test.",
        )


def _choice(declarations: Sequence[FoundTest], test: TestId) -> Choice:
    for found in declarations:
        if found.name == test.name:
            return Choice(found.patterns, is_exact=True)
    for found in declarations:
        if match := re.fullmatch("::".join(f"({part})" for part in found.patterns), test.name):
            return Choice(tuple(map(escaped, match.groups())), is_exact=True)
    return Choice(tuple(map(escaped, test.parts)), is_exact=False)
