"""The little that the server remembers from one start to the next."""

import contextlib
import hashlib
import os
from pathlib import Path

import platformdirs


def recall(topic: str, path: Path) -> str | None:
    try:
        return _note(topic, path).read_text(encoding="utf-8")
    except (OSError, UnicodeError):
        return None


def remember(topic: str, path: Path, text: str = "") -> None:
    note = _note(topic, path)
    with contextlib.suppress(OSError, UnicodeError):  # to forget costs one more question
        note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        note.write_text(text, encoding="utf-8")


def _note(topic: str, path: Path) -> Path:
    name = hashlib.sha256(os.fsencode(path)).hexdigest()[:32]
    return platformdirs.user_state_path("paredown") / "editor" / topic / name
