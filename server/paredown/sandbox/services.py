"""Tells a service, which was there before the job, from a server that a run has started itself."""

import contextlib
import ipaddress
import re
from pathlib import Path

_LISTENING = re.compile(r"(?m)^ *\d+: \w+:(\w+) \S+ 0A ")
_LOOKING_UP_NAMES = re.compile(r"(?:/var)?/(?:run/nscd|run/systemd/userdb|lib/sss)/")
"""The C library asks these who a user is."""


class Services:
    def __init__(self, shares_loopback: bool = True) -> None:
        self._ports: set[int] = set()
        for table in ("tcp", "tcp6") if shares_loopback else ():
            with contextlib.suppress(OSError):
                listed = _LISTENING.findall(Path("/proc/net", table).read_text("ascii"))
                self._ports |= {int(port, 16) for port in listed}

    def __contains__(self, target: str) -> bool:
        """For HOST:PORT, or for the path of a socket that is not the run's own."""
        if target.startswith("/"):
            return not _LOOKING_UP_NAMES.match(target)
        host, _, port = target.rpartition(":")
        address = ipaddress.ip_address(host)
        return int(port) in self._ports or not (address.is_loopback or address.is_unspecified)


def kind_of(target: str) -> str:
    """Without a remote host's address, which may be another at each look-up."""
    return target if target.startswith("/") else target.rpartition(":")[2]
