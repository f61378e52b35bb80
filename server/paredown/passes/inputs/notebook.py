"""A notebook as the passes see it: the code of its cells as one script, a line end after each.

Only whole cells, outputs and entries of metadata go, and text of cells. So it stays a notebook.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from tree_sitter import Node

from paredown.core.origins import Origins
from paredown.core.version import INSERTED, Patch, Source, Span
from paredown.languages.registry import SCRIPT_LANGUAGES, language_of
from paredown.passes.inputs.view import InputView
from paredown.syntax.edit import Batch, Edit, Odds
from paredown.syntax.language import Language
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.repair import apply_edits

_CHARACTER = re.compile(rb"(?s)\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.|.")
_MAGIC = re.compile(rb"(?m)^[ \t]*((?:[\w, .]+= *)?[%!?].*(?:(?<=\\)\n.*)*|[\w.]+\?\??$)")
_FOR_THE_KERNEL = ("kernelspec", "language_info")


@dataclass(frozen=True)
class _Code:
    """That of one cell."""

    node: Node
    """Its `source`: a string, or a list of them."""
    text: bytes
    spans: list[Span]
    """Where each byte is spelled. Of an escaped character, the first byte has all of it."""


class NotebookView(InputView):
    @classmethod
    def of(cls, path: str, source: Source, language: Language) -> "NotebookView | None":
        """None unless it is a notebook, and has the form of version 4."""
        if not language.has_cells:
            return None
        try:
            whole = json.loads(source.text.decode("utf-8-sig"))
            for cell in whole["cells"]:
                "".join([cell["cell_type"], *cell["source"]])
            is_known = whole["nbformat"] == 4 and isinstance(whole["cells"], list)
        except (ValueError, LookupError, TypeError, RecursionError):
            return None
        view = cls(path, source, language)
        return view if is_known and view.outer.parses else None

    @cached_property
    def outer(self) -> ParsedFile:
        """The file itself."""
        return ParsedFile(self._path, self.source, self._language)

    @cached_property
    def script_name(self) -> str:
        """A path that tells the language of its code."""
        metadata = self._field(self._whole, "metadata")
        places = zip(_FOR_THE_KERNEL, ("language", "name"), strict=True)
        names = (self._value(self._field(self._field(metadata, a), b)) for a, b in places)
        return f"{self._path}.{next(filter(None, names), SCRIPT_LANGUAGES[0].name)}"

    @cached_property
    def file(self) -> ParsedFile:
        language, origins = language_of(self.script_name), self.source.origins
        text = b"".join(_without_magics(code.text, language) + b"\n" for code in self._code)
        runs = (
            (origin, 1)
            for code in self._code
            for origin in (*(origins[start] for start, _ in code.spans), INSERTED)
        )
        return ParsedFile(self._path, Source(text, Origins(runs), self.source.unreduced), language)

    def patched(self, patches: Iterable[Patch]) -> Source:
        patches = list(patches)
        script = Source.original(b"".join(code.text + b"\n" for code in self._code))
        spans = [span for code in self._code for span in (*code.spans, None)]
        starts = accumulate((len(code.text) + 1 for code in self._code), initial=0)
        rewritten = []
        for code, start in zip(self._code, starts, strict=False):
            end = start + len(code.text)
            own = [
                Patch(max(p.start, start), min(p.end, end), p.pieces if p.start >= start else ())
                for p in patches
                if p.start <= end and (p.start >= start or p.end > start)
            ]
            if own:
                left = script.patched([Patch(0, start), *own, Patch(end, len(script.text))])
                rewritten.append(self._spelled(code.node, left, spans))
        return self.source.patched(rewritten)

    def outer_batches(self) -> Iterator[Batch]:
        """What no run of it reads, and then its cells."""
        cells, metadata = self._cells, self._field(self._whole, "metadata")
        prose = [cell for cell in cells if not self._is_code(cell)]
        holders = [self._field(c, key) for c in cells for key in ("outputs", "metadata")]
        records = [item for holder in holders for item in self._items(holder)]
        records += (e for e in self._items(metadata) if self._key(e) not in _FOR_THE_KERNEL)
        about = self._items(self._field(metadata, "language_info"))
        records += (entry for entry in about if self._key(entry) != "name")
        records += (e for cell in prose for e in self._items(cell) if self._key(e) == "attachments")
        lines = [line for cell in prose for line in self._items(self._field(cell, "source"))]

        def batch(label: str, nodes: list[Node], odds: Odds) -> Batch:
            nodes = sorted(nodes, key=lambda node: node.start_byte)
            return Batch(label, [self.outer.removal(node) for node in nodes], odds)

        yield batch("text, outputs and metadata", [*prose, *records], Odds.GUESS)
        yield batch("cells", cells, Odds.UNKNOWN)
        yield batch("outputs and metadata", records, Odds.LIKELY)
        yield batch("lines of text", lines, Odds.UNKNOWN)

    def outer_edited(self, edits: Iterable[Edit]) -> Source:
        return apply_edits(self.outer, edits)

    def emptied(self) -> Source:
        return self.outer_edited(map(self.outer.removal, self._cells))

    def _spelled(self, node: Node, code: Source, spans: list[Span | None]) -> Patch:
        """A cell's new source, laid out as the old. `spans` are by the origins of `code`."""
        text, strings = self.outer.text, self._strings(node)
        first, last = (strings[0].start_byte, strings[-1].end_byte) if strings else (0, 0)
        separator = b'",' + text[node.start_byte + 1 : first] + b'"'
        pieces: list[bytes | Span] = []
        for at in range(len(code.text) - len(code.text.lstrip(b"\r\n")), len(code.text.rstrip())):
            byte, origin = code.text[at : at + 1], code.origins[at]
            if pieces and node.type == "array" and code.text[at - 1] == ord("\n"):
                pieces.append(separator)
            span = spans[origin] if origin != INSERTED else None
            pieces.append(
                span or (json.dumps(byte.decode())[1:-1].encode() if byte.isascii() else byte)
            )
        return Patch(first + 1, last - 1, tuple(pieces)) if strings else Patch(0, 0)

    @cached_property
    def _code(self) -> list[_Code]:
        found = []
        for cell in filter(self._is_code, self._cells):
            node, text, spans = self._field(cell, "source"), bytearray(), list[Span]()
            assert node
            for string in self._strings(node):
                inside = string.start_byte + 1, string.end_byte - 1
                for match in _CHARACTER.finditer(self.outer.text, *inside):
                    own = match[0]
                    if len(own) > 1:
                        own = json.loads(b'"%b"' % own).encode(errors="surrogatepass")
                    text += own
                    spans += [match.span(), *[(match.end() - 1,) * 2] * (len(own) - 1)]
            found.append(_Code(node, bytes(text), spans))
        return found

    @property
    def _whole(self) -> Node:
        return self.outer.root.named_children[0]

    @cached_property
    def _cells(self) -> list[Node]:
        return self._items(self._field(self._whole, "cells"))

    def _is_code(self, cell: Node) -> bool:
        return self._value(self._field(cell, "cell_type")) == "code"

    def _strings(self, source: Node) -> list[Node]:
        return [source] if source.type == "string" else self._items(source)

    def _items(self, node: Node | None) -> list[Node]:
        return self.outer.items(node) if node and node.type in self._language.collections else []

    def _field(self, node: Node | None, name: str) -> Node | None:
        found = (entry for entry in self._items(node) if self._key(entry) == name)
        return next((entry.child_by_field_name("value") for entry in found), None)

    def _key(self, entry: Node) -> str:
        return self._value(entry.child_by_field_name("key"))

    def _value(self, node: Node | None) -> str:
        return json.loads(self.outer.text_of(node)) if node and node.type == "string" else ""


def _without_magics(code: bytes, language: Language) -> bytes:
    """Each line that only a kernel understands is shown as one long name, which can only go."""

    def masked(line: re.Match[bytes]) -> bytes:
        return line[0].removesuffix(line[1]) + re.sub(rb"(?s).", b"_", line[1])

    def parses(text: bytes) -> bool:
        return ParsedFile("", Source.original(text), language).parses

    if not (language.has_table and _MAGIC.search(code)) or parses(code):
        return code
    shown = _MAGIC.sub(masked, code)
    is_foreign = code.lstrip().startswith(b"%%") and not parses(shown)
    return re.sub(rb"[^\n]", b"_", code) if is_foreign else shown
