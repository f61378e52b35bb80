"""paredown on one case: with its default options, and without a baseline."""

from collections.abc import Iterator
from statistics import median

from msgspec.structs import asdict

from tests.benchmarks import machine
from tests.benchmarks.judge import Judge
from tests.benchmarks.project import working_copy
from tests.benchmarks.rows import PAREDOWN, ParedownRow
from tests.benchmarks.size import tokens


def measure_paredown(judge: Judge) -> Iterator[ParedownRow]:
    with working_copy(judge.built) as project:
        for options in ((), ("--baseline", "none")):
            plain = [project.plain_seconds(), project.plain_seconds()]
            state = project.git_state()
            reduction = project.reduce(*options)
            unchanged = project.git_state() == state
            plain.append(project.plain_seconds())
            conditions = machine.conditions()
            yield ParedownRow(
                **asdict(judge.row(PAREDOWN, reduction, baseline=not options)),
                seconds=round(reduction.seconds, 3),
                plain_seconds=round(median(plain), 3),
                project_unchanged=unchanged,
                original_tokens=tokens(judge.built.original),
                conditions=conditions,
                first_cut_seconds=round(reduction.steps[0].seconds, 3) if reduction.steps else None,
                confirmed_seconds=round(reduction.confirmed_seconds or reduction.seconds, 3),
            )
