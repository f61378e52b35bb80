"""Runs tests with maven."""

from collections.abc import Sequence

from paredown.runners.framework import Capture, Framework
from paredown.runners.record import Record
from paredown.runners.runner import Launch, Order
from paredown.runners.station import Station
from paredown.sandbox.processes import Ending
from paredown.syntax.version import Version


class Maven(Framework):
    name = "maven"

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        return False

    def start(self, station: Station, version: Version, order: Order) -> Ending:
        raise NotImplementedError

    def read(self, capture: Capture, version: Version) -> Record:
        raise NotImplementedError

    def command(self, tests: Sequence[str]) -> list[str]:
        raise NotImplementedError
