"""Confines runs with Seatbelt, which macOS has built in: see sandbox-exec(1)."""

from dataclasses import replace
from subprocess import Popen

from paredown.sandbox.confinement import ProcessStart
from paredown.sandbox.guard import Cell, Guard

# The last rule that matches decides. The system's libraries keep their caches in /var/folders,
# whatever TMPDIR says.
_FILES = """(version 1)
(allow default)
(deny file-write*)
(allow file-write-data file-write-mode file-write-owner (vnode-type CHARACTER-DEVICE))
(allow file-write* (subpath "/dev/fd") (regex #"^/private/var/folders/[^/]+/[^/]+/C/"))
(allow file-write* (regex #"^/private/var/folders/[^/]+/[^/]+/T/xcrun_db"))
"""


class Seatbelt(Guard):
    name = "Seatbelt"
    error = "Operation not permitted"

    def spawn(self, cell: Cell, start: ProcessStart) -> "Popen[bytes]":
        self.check_program(cell.workspace, start)
        # As one of the system's programs, sandbox-exec is not given these.
        kept = [f"{name}={value}" for name, value in start.env.items() if name.startswith("DYLD_")]
        command = ["/usr/bin/env", *kept, *start.command] if kept else start.command
        return super().spawn(cell, replace(start, command=[*wrapper(cell), *command]))


def wrapper(cell: Cell) -> list[str]:
    """Paths are parameters, so that none is read as a part of the profile."""
    paths = sorted(cell.own | cell.rules.writable | cell.rules.throwaway)
    places = " ".join(f'(subpath (param "P{number}"))' for number in range(len(paths)))
    profile = f"{_FILES}(allow file-write* {places})\n"
    if cell.rules.offline:
        profile += f"(deny network-outbound)\n(allow network-outbound {places})\n"
    parameters = [f"-DP{number}={path}" for number, path in enumerate(paths)]
    return ["/usr/bin/sandbox-exec", "-p", profile, *parameters, "--"]
