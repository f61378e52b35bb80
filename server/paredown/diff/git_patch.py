"""Writes a change as `git diff --binary` would."""

import hashlib
import os
import re
import stat
import zlib
from base64 import b85encode
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase

from paredown.core.encoding import is_binary
from paredown.diff.files import File
from paredown.diff.hunks import LINES, split
from paredown.diff.matching import Matcher

_LENGTHS = (ascii_uppercase + ascii_lowercase).encode()
_ESCAPED = re.compile(rb'["\\]|[^ -~]')


def patch(old: File | None, new: File | None, algorithm: str = "sha1") -> bytes:
    """For one file. `algorithm` is the one by which the repository names its objects."""
    if old and new and stat.S_IFMT(_mode(old)) != stat.S_IFMT(_mode(new)):
        return patch(old, None, algorithm) + patch(None, new, algorithm)
    first, second = old or new, new or old
    if not first or not second:
        return b""
    before, after = (file.source.text if file else b"" for file in (old, new))
    a, b = _quoted(f"a/{first.path}"), _quoted(f"b/{second.path}")
    lines = [line + b"\n" for line in _headers(old, new)]
    if before != after and (is_binary(before) or is_binary(after)):
        ids = b"index %b..%b\n" % (_object_id(old, algorithm), _object_id(new, algorithm))
        lines += ids, b"GIT binary patch\n", *_literal(after), *_literal(before)
    elif before != after:
        lines += unified(before, after, a if old else b"/dev/null", b if new else b"/dev/null")
    return b"diff --git %b %b\n%b" % (a, b, b"".join(lines)) if lines else b""


def _headers(old: File | None, new: File | None) -> Iterator[bytes]:
    if old and new:
        if _mode(old) != _mode(new):
            yield b"old mode %o\nnew mode %o" % (_mode(old), _mode(new))
        if old.path != new.path:
            yield b"rename from %b\nrename to %b" % (_quoted(old.path), _quoted(new.path))
    elif file := old or new:
        yield b"%b file mode %o" % (b"deleted" if old else b"new", _mode(file))


def unified(before: bytes, after: bytes, a: bytes, b: bytes) -> Iterator[bytes]:
    old, new = split(before, LINES), split(after, LINES)
    if before != after:
        yield from (b"--- %b\n" % a, b"+++ %b\n" % b)
    for group in Matcher(old, new).get_grouped_opcodes():
        (_, i, _, k, _), (_, _, j, _, m) = group[0], group[-1]
        yield b"@@ -%b +%b @@\n" % (_range(i, j), _range(k, m))
        for tag, i, j, k, m in group:
            sides = [(b" ", old[i:j])] if tag == "equal" else [(b"-", old[i:j]), (b"+", new[k:m])]
            for line in (sign + line for sign, lines in sides for line in lines):
                yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _range(start: int, end: int) -> bytes:
    count = end - start
    return b"%d" % end if count == 1 else b"%d,%d" % (start + bool(count), count)


def _literal(text: bytes) -> Iterator[bytes]:
    yield b"literal %d\n" % len(text)
    packed = zlib.compress(text)
    for start in range(0, len(packed), len(_LENGTHS)):
        chunk = packed[start : start + len(_LENGTHS)]
        yield b"%c%b\n" % (_LENGTHS[len(chunk) - 1], b85encode(chunk, pad=True))
    yield b"\n"


def _object_id(file: File | None, algorithm: str) -> bytes:
    text = file.source.text if file else b""
    name = hashlib.new(algorithm, b"blob %d\0%b" % (len(text), text)).hexdigest().encode()
    return name if file else b"0" * len(name)


def _mode(file: File) -> int:
    return file.source.mode or stat.S_IFREG | 0o644


def _quoted(path: str) -> bytes:
    name = os.fsencode(path)
    escaped = _ESCAPED.sub(lambda match: b"\\%03o" % match[0][0], name)
    return name if escaped == name and b" " not in name else b'"%b"' % escaped
