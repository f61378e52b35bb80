"""Which test an item of VS Code's Test Explorer means. Each extension has its own kind of id."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

import msgspec

_GO_FUNCTION = re.compile(r"[^?#]*\?(?:test|fuzz|example|benchmark)#(.+)")
_GO_METHOD = re.compile(r"^\(\*?(\w+)\)\.")
_VITEST_TASK = re.compile(r"-?[\da-f]+(?:_\d+)+")
_SUBTEST = re.compile(r"[(\[].*[)\]]")
_TEMPLATE = re.compile(r"%[sdifjoOp#]|\$[{#a-zA-Z_]")


class ExplorerItem(msgspec.Struct, frozen=True):
    id: str
    labels: list[str]
    """From the outermost parent to the item."""
    uri: str


def test_of(item: ExplorerItem) -> str | None:
    """Its name without the file, or None if only its position tells."""
    file = PurePosixPath(unquote(urlsplit(item.uri).path)).name
    if function := _GO_FUNCTION.fullmatch(item.id):
        return _GO_METHOD.sub(r"\1/", unquote(function[1])).replace("/", "::")
    titles = _labels_in(file, item.labels)
    if f"{file}::" in item.id:  # pytest
        return item.id.partition(f"{file}::")[2]
    if f"{file}\\" in item.id:  # unittest
        return "::".join(titles) or None
    if titles[-1:] == [item.id] and _SUBTEST.fullmatch(item.id):  # only its whole test can be run
        return "::".join(titles[:-1]).replace("::[", "[") or None
    if _VITEST_TASK.fullmatch(item.id):  # the ids of its templates have more in them
        return "::".join(titles) or None
    if f"{file}#" in item.id and not any(map(_TEMPLATE.search, titles)):  # Jest
        return "::".join(titles) or None
    return None


def _labels_in(file: str, labels: list[str]) -> list[str]:
    """Those below the file's own, to which Vitest adds its project."""
    places = (at for at, label in enumerate(labels, 1) if f"{label} [".startswith(f"{file} ["))
    return labels[next(places, len(labels)) :]
