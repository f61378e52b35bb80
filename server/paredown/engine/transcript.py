"""What a job's runs said. It stays with the user, and the journal has only a digest of each entry.

The gate lets messages differ in positions, counts and noise, so it cannot judge by digests alone.
Without the transcript, a resumed job makes those runs again.
"""

import contextlib
import hmac
import os
import time
from pathlib import Path
from typing import Any

import msgspec

from paredown.core import jsontext

_SECONDS_KEPT = 30 * 24 * 3600


class Transcript:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._key = os.urandom(16)  # so that no guess at a message can be tried against its digest
        self._digests: set[str] = set()

    def add(self, said: Any) -> str:
        """Its digest."""
        digest = hmac.digest(self._key, jsontext.encode(said), "sha256").hex()[:32]
        if digest not in self._digests:
            self._digests.add(digest)
            with contextlib.suppress(OSError):
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with self._path.open("ab", buffering=0) as file:
                    file.write(b"\n" + jsontext.encode([digest, said]))  # the last may be cut short
        return digest

    def read(self) -> dict[str, Any]:
        """By digest."""
        found = {}
        with contextlib.suppress(OSError):
            os.utime(self._path)
            for line in self._path.read_bytes().splitlines():
                with contextlib.suppress(msgspec.DecodeError):
                    digest, found[digest] = jsontext.decode(line, tuple[str, dict[str, Any]])
        return found


def prune_transcripts(folder: Path) -> None:
    for file in folder.glob("*.jsonl"):
        with contextlib.suppress(OSError):
            if time.time() - file.stat().st_mtime > _SECONDS_KEPT:
                file.unlink()
