"""What the original changes outside its copy, which is all that a candidate may.

runners/pytest/inside/paredown_guard.py is the other end.
"""

import contextlib
import os
import re

from paredown.sandbox.workspace import Workspace

_GENERATED = re.compile(r"\d{3}|[0-9a-f]{8}")
"""A name with this in it is likely to be another one next time."""


class WriteGuard:
    def __init__(self) -> None:
        self.is_on = False
        self._allowed: frozenset[tuple[str, str]] = frozenset()

    def before_run(self, workspace: Workspace, is_original: bool) -> None:
        file = workspace.home / "allowed"
        if self.is_on and not is_original:
            file.write_bytes(os.fsencode("".join(f"{d}\0{p}\0" for d, p in self._allowed)))
        else:
            file.unlink(missing_ok=True)

    def after_run(self, workspace: Workspace, is_original: bool) -> str | None:
        """What the run was stopped from doing."""
        fields = []
        with contextlib.suppress(OSError):
            fields = os.fsdecode((workspace.output / "writes").read_bytes()).split("\0")
        deeds = list(zip(fields[::2], fields[1::2], strict=False))
        if is_original:
            self._allowed |= {_generalized(*deed) for deed in deeds} | {*deeds}
        return next((what for deed, what in deeds if deed == "stopped"), None)


def _generalized(deed: str, path: str) -> tuple[str, str]:
    folder, name = os.path.split(path)
    is_invented = deed == "invent" or (deed == "make" and _GENERATED.search(name))
    return ("invent", folder) if is_invented else (deed, path)
