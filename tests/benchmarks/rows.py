"""The measured rows, kept in measured/ so that one part can be taken again without the others."""

from collections.abc import Iterable
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from tests.benchmarks.machine import Conditions
from tests.benchmarks.reduction import Step

PAREDOWN = "paredown"


class Row(msgspec.Struct, kw_only=True):
    """One reducer on one case."""

    case: str
    reducer: str
    baseline: bool
    finished: bool
    shows_bug: bool
    candidates: int
    candidates_to_90: int | None
    tokens: int
    visible_bytes: int

    @property
    def key(self) -> tuple[object, ...]:
        return self.case, self.reducer, not self.baseline


class ParedownRow(Row, kw_only=True):
    seconds: float
    plain_seconds: float
    project_unchanged: bool
    original_tokens: int
    conditions: Conditions
    first_cut_seconds: float | None = None
    confirmed_seconds: float | None = None


class RaceRow(Row, kw_only=True):
    seconds: float
    plain_seconds: float
    steps: list[Step]
    conditions: Conditions


class ScalingRow(msgspec.Struct, kw_only=True):
    name: str
    measured: int | float
    reference: int | float | None
    """What `measured` is compared with, in the same unit."""
    conditions: Conditions

    @property
    def key(self) -> tuple[object, ...]:
        return (self.name,)


R = TypeVar("R", bound=Row | ScalingRow)


class Store(Generic[R]):
    def __init__(self, name: str, kind: type[R]) -> None:
        self.file = Path(__file__).with_name("measured") / f"{name}.jsonl"
        self._decoder = msgspec.json.Decoder(kind)

    def read(self) -> list[R]:
        return self._decoder.decode_lines(self.file.read_bytes()) if self.file.exists() else []

    def save(self, rows: Iterable[R]) -> None:
        """Print and store each row as it comes, in place of an earlier one for the same thing."""
        for row in rows:
            shown = (name for name in row.__struct_fields__ if name not in ("steps", "conditions"))
            print(*(f"{name}={getattr(row, name)}" for name in shown), flush=True)
            self.put(row)

    def put(self, row: R) -> None:
        stored = {old.key: old for old in self.read()} | {row.key: row}
        ordered = [stored[key] for key in sorted(stored)]
        self.file.write_bytes(msgspec.json.Encoder().encode_lines(ordered))


PEER_ROWS = Store("peers", Row)
PAREDOWN_ROWS = Store("paredown", ParedownRow)
RACE_ROWS = Store("race", RaceRow)
SCALING_ROWS = Store("scaling", ScalingRow)
