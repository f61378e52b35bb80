"""The real failures listed in cases.toml."""

from pathlib import Path
from typing import Literal

import msgspec

Group = Literal["original", "added"]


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

    @property
    def file(self) -> Path:
        return Path(self.test.partition("::")[0])


_LISTED = msgspec.toml.decode(
    Path(__file__).with_name("cases.toml").read_bytes(), type=dict[str, list[Case]]
)
CASES = {case.id: case for case in _LISTED["case"]}
