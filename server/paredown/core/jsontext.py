"""JSON that can hold any string.

Python spells the bytes of a name that is not UTF-8 as lone surrogates, and JavaScript makes one by
cutting a message. JSON has escapes for them, which msgspec refuses and the standard library takes.
"""

import json
from functools import cache
from typing import Any

import msgspec

_decoder = cache(msgspec.json.Decoder)


def encode(value: object, indent: int | None = None) -> bytes:
    try:
        data = msgspec.json.encode(value)
    except UnicodeEncodeError:
        separators = None if indent else (",", ":")
        return json.dumps(msgspec.to_builtins(value), indent=indent, separators=separators).encode()
    return msgspec.json.format(data, indent=indent) if indent else data


def decode(data: bytes | str, kind: Any) -> Any:
    """Whatever is wrong with the data, the error is a `msgspec.DecodeError`."""
    try:
        try:
            return _decoder(kind).decode(data)
        except msgspec.ValidationError:
            raise
        except (msgspec.DecodeError, UnicodeEncodeError):
            return msgspec.convert(json.loads(data, parse_constant=_refuse), kind)
    except (ValueError, RecursionError) as error:
        raise msgspec.DecodeError(str(error)) from None


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")
