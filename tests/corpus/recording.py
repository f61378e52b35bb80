"""The raw output of a job's runs, as compressed JSON. `xz -dc` shows it."""

import hashlib
import lzma

import msgspec
from msgspec import Struct

from tests.corpus.scrubbing import forbidden_in

LARGEST = 64 * 2**10


class Run(Struct):
    key: str
    status: int | None
    exceeded: str | None
    files: dict[str, str]


class Recording(Struct):
    workspace: str
    """Its digest."""
    runs: list[Run]

    @classmethod
    def load(cls, file):
        return msgspec.json.decode(lzma.decompress(file.read_bytes()), type=cls)

    def packed(self):
        text = msgspec.json.format(msgspec.json.encode(self), indent=1)
        return lzma.compress(text, preset=1 | lzma.PRESET_EXTREME)

    def objections(self):
        texts = {(name, text) for run in self.runs for name, text in run.files.items()}
        found = {f"`{name}` holds {what}" for name, text in texts for what in forbidden_in(text)}
        if len(self.packed()) > LARGEST:
            found.add(f"it takes more than {LARGEST // 2**10} KiB")
        return [f"The recording is refused: {what}." for what in sorted(found)]


def key_of(version, side, order):
    asked = sorted((name, value) for name, value in vars(order).items() if value)
    what = (sorted(version.contents.items()), version.tests, side.value, asked)
    return hashlib.sha256(repr(what).encode()).hexdigest()[:16]
