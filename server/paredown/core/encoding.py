"""Files are bytes everywhere, except where people read or type them."""

import math
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, lookup

from paredown.core.version import Span

_HEAD = 200
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f\x7f]")
_UTF16 = (BOM_UTF16_LE, BOM_UTF16_BE)
_IF_NOT_ZERO = b"\0" + b"\x80" * 255


def to_text(data: bytes) -> str:
    """For programs. It keeps every byte: `to_bytes` gives the same ones back."""
    return data.decode(errors="surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def encoding_of(data: bytes) -> str:
    """That in which an editor shows a file: UTF-8, UTF-16, what its head declares, or Latin-1."""
    if data.isascii():  # spares most jobs a slow import
        return "utf-8"
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    known = ["utf_8", "utf_16", any_specified_encoding(data, _HEAD) or "latin_1"]
    # With a sample of one byte, all that counts is whether it decodes, and not how it then looks.
    found = from_bytes(data, 1, 1, math.inf, known, preemptive_behaviour=False).best()
    if found and found.bom and found.encoding == "utf_8":
        return "utf-8-sig"
    return lookup(found.encoding if found else "latin-1").name


def for_display(text: bytes, part_of: bytes | None = None) -> str:
    """For people. `part_of` is the whole file, which may say how it is encoded."""
    if part_of is not None and text.isascii():
        return text.decode()
    return text.decode(encoding_of(text if part_of is None else part_of), errors="replace")


def is_binary(text: bytes) -> bool:
    """By git's rule, and so also for UTF-16: it has no lines of bytes to cut or to compare."""
    return b"\0" in text


def is_unprintable(text: bytes) -> bool:
    """Whether it is unfit to be shown as text."""
    return bool(_CONTROL.search(for_display(text)))


def encode_like(text: str, saved: bytes) -> bytes:
    """As the file was last saved, if the text can be written that way."""
    text = text.removeprefix("\ufeff")
    try:
        if saved.startswith(BOM_UTF16_BE):
            return BOM_UTF16_BE + text.encode("utf-16-be")
        return text.encode(encoding_of(saved))
    except UnicodeError:
        return text.encode(errors="replace")


def narrow(text: bytes) -> tuple[bytes, int, int]:
    """One byte for each code unit, ASCII as itself; where a BOM ends there; and a unit's width."""
    if not text.startswith(_UTF16):
        return text, len(BOM_UTF8) if text.startswith(BOM_UTF8) else 0, 1
    low, high = text[:-1:2], text[1::2]
    if text.startswith(BOM_UTF16_BE):
        low, high = high, low
    units = int.from_bytes(low) | int.from_bytes(high.translate(_IF_NOT_ZERO))
    return units.to_bytes(len(low)), 1, 2


def in_code_points(spans: list[Span], text: bytes) -> list[Span]:
    """Ascending byte spans of `text`, as spans of `for_display(text)`."""
    encoding, offsets, done, count = encoding_of(text), [], 0, 0
    for offset in (offset for span in spans for offset in span):
        count += len(text[done:offset].decode(encoding, errors="ignore"))
        offsets.append(count)
        done = offset
    return list(zip(offsets[::2], offsets[1::2], strict=True))
