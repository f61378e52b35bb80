"""Files are bytes everywhere, except where people read or type them."""

import re
from codecs import BOM_UTF8, lookup

from paredown.syntax.version import Span

_CODING_LINE = re.compile(rb"(?:[ \t\f]*(?:#.*)?\r?\n)?[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")


def encoding_of(text: bytes) -> str:
    if text.startswith(BOM_UTF8):
        return "utf-8-sig"
    declared = _CODING_LINE.match(text)
    try:
        name = lookup(declared[1].decode()).name if declared else "utf-8"
        text.decode(name)
    except (LookupError, UnicodeError):
        return "latin-1"
    return name


def decode(text: bytes) -> str:
    return text.decode(encoding_of(text), errors="replace")


def encode_like(text: str, saved: bytes) -> bytes:
    """As the file was last saved, if the text can be written that way."""
    try:
        return text.removeprefix("\ufeff").encode(encoding_of(saved))
    except UnicodeError:
        return text.encode(errors="replace")


def in_code_points(spans: list[Span], text: bytes) -> list[Span]:
    """Ascending byte spans of `text`, as spans of `decode(text)`."""
    encoding, offsets, done, count = encoding_of(text), [], 0, 0
    for offset in (offset for span in spans for offset in span):
        count += len(text[done:offset].decode(encoding, errors="ignore"))
        offsets.append(count)
        done = offset
    return list(zip(offsets[::2], offsets[1::2], strict=True))
