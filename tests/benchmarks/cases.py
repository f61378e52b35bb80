"""The real failures listed in cases.toml."""

from pathlib import Path
from typing import Literal

import msgspec

Group = Literal["original", "added", "long"]


class Case(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    group: Group
    package: str
    broken: str
    fixed: str
    source: str
    test: str
    needs: list[str]
    kind: str
    ideal_tokens: int | None = None
    adds: str | None = None
    """A file of this folder that holds the test, if no release does."""

    @property
    def file(self) -> Path:
        return Path(self.test.partition("::")[0])


def listed(file: Path) -> dict[str, Case]:
    cases = msgspec.toml.decode(file.read_bytes(), type=dict[str, list[Case]])["case"]
    return {case.id: case for case in cases}


CASES = listed(Path(__file__).with_name("cases.toml"))
