"""Runs the user's own command on each version."""

from collections.abc import Sequence

from paredown.gate.outcome import Side
from paredown.runners.record import Record
from paredown.runners.runner import Order, Runner
from paredown.runners.station import Station
from paredown.syntax.version import Version


class CommandRunner(Runner):
    name = "command"

    def run_at(self, station: Station, version: Version, side: Side, order: Order) -> Record:
        raise NotImplementedError

    def command(self, tests: Sequence[str]) -> list[str]:
        return list(self.launch.command)
