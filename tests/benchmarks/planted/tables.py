"""The rows as lines and as tables."""

from collections.abc import Iterator
from statistics import geometric_mean

from tests.benchmarks import markdown
from tests.benchmarks.figures import share
from tests.benchmarks.planted.measuring import Judged, PlantedRow, Size


def line(row: PlantedRow) -> str:
    unit = "tokens" if row.group == "long" else "statements"
    sizes = {"result": row.result, "short": row.short, "with a baseline": row.with_baseline}
    said = [f"{name} {_cell(size, unit)}" for name, size in sizes.items() if size]
    said += ["paredown GAVE UP"] * (not row.result)
    return f"{row.case}: {getattr(row.original, unit)} {unit}, {', '.join(said)}"


def tables(rows: list[PlantedRow]) -> str:
    planted, long = ([r for r in rows if (r.group == "long") == is_long] for is_long in (0, 1))
    header = ["bugs", "whole test", "results: true", "size", "short versions: true", "size"]
    parts = [markdown.table(header, _summaries(planted))] if planted else []
    if long:
        header = ["long case", "tokens", "result", "short version", "with a baseline"]
        sizes = ((r.case, r.original, r.result, r.short, r.with_baseline) for r in long)
        cells = ([case, *(_cell(size, "tokens") for size in own)] for case, *own in sizes)
        parts.append(markdown.table(header, cells))
    return "\n\n".join(parts)


def _summaries(rows: list[PlantedRow]) -> Iterator[list[str]]:
    groups = {}
    for row in sorted(rows, key=lambda row: (row.language, row.half, row.group), reverse=True):
        name = f"{row.language}, {row.half}{', original packages' * (row.group == 'original')}"
        groups.setdefault(name, []).append(row)
    for name, own in (groups | {"all": rows}).items():
        shortened = [row for row in own if row.short]
        yield [
            name,
            _size(own, "original"),
            share(bool(row.result and row.result.true) for row in own).text,
            _size(own, "result"),
            share(row.short.true for row in shortened).text if shortened else "",
            _size(shortened, "short"),
        ]


def _size(rows: list[PlantedRow], version: str) -> str:
    ratios = [
        (getattr(row, version) or row.original).statements / row.with_baseline.statements
        for row in rows
        if row.with_baseline
    ]
    among = f" (in {len(ratios)})" * (len(ratios) < len(rows))
    return f"{geometric_mean(ratios):.2f}x{among}" if ratios else ""


def _cell(size: Size | None, unit: str) -> str:
    untrue = isinstance(size, Judged) and not size.true
    return f"{getattr(size, unit):,}{' (**not true**)' * untrue}" if size else ""
