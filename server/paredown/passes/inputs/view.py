"""An input as the passes see it. UTF-16 is shown as if it were UTF-8, unit for byte."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable
from functools import cached_property

from paredown.core.encoding import is_binary
from paredown.core.origins import Origins
from paredown.core.version import Patch, Source
from paredown.languages.common import TEXT
from paredown.syntax.language import Language
from paredown.syntax.parsed import ParsedFile

_CODECS = {BOM_UTF16_LE: "utf-16-le", BOM_UTF16_BE: "utf-16-be"}
_BOM = _WIDTH = 2


class InputView:
    def __init__(self, path: str, source: Source, language: Language) -> None:
        self.source, self._path, self._language = source, path, language
        is_even = len(source.unreduced) % _WIDTH == 0
        self._codec = None if language.is_rows or not is_even else _CODECS.get(source.text[:_BOM])

    @cached_property
    def is_binary(self) -> bool:
        return not (self._codec or self._language.grammar) and is_binary(self.source.unreduced)

    @cached_property
    def file(self) -> ParsedFile:
        source = self.source
        if self._codec:
            text = source.text[_BOM:].decode(self._codec, errors="surrogatepass")
            # A surrogate pair becomes one character of two bytes, which no pass splits.
            text = re.sub(r"[^\0-\x7f]", lambda match: "xé"[match[0] > "\uffff"], text)
            origins = Origins((origin, 1) for origin in source.origins[_BOM::_WIDTH])
            source = Source(text.encode(), origins, source.unreduced)
        file = ParsedFile(self._path, source, self._language)
        is_too_deep = self._language.grammar and not file.has_tree
        return ParsedFile(self._path, source, TEXT) if is_too_deep else file

    def patched(self, patches: Iterable[Patch]) -> Source:
        """The real file, with patches that were made for the view."""
        return self.source.patched(map(self._widened, patches) if self._codec else patches)

    def _widened(self, patch: Patch) -> Patch:
        assert self._codec
        pieces = tuple(
            piece.decode().encode(self._codec) if isinstance(piece, bytes) else _real(*piece)
            for piece in patch.pieces
        )
        return Patch(*_real(patch.start, patch.end), pieces)


def _real(start: int, end: int) -> tuple[int, int]:
    return _BOM + _WIDTH * start, _BOM + _WIDTH * end
