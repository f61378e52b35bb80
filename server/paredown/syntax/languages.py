"""Every language that paredown can take apart. Any other file is reduced by lines."""

from functools import lru_cache
from pathlib import PurePosixPath

from paredown.syntax import passes
from paredown.syntax.language import Language
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.python.table import PYTHON
from paredown.syntax.version import Source

JSON = Language(
    grammar="json",
    suffixes=(".json",),
    passes=(passes.elements, passes.lines),
    support_passes=(passes.elements, passes.lines),
    collections=frozenset({"array", "object"}),
    sequences=frozenset({"array"}),
    strings=frozenset({"string"}),
)
TEXT = Language(passes=(passes.lines,), support_passes=(passes.lines,))
_BY_SUFFIX = {suffix: language for language in (PYTHON, JSON) for suffix in language.suffixes}


def language_of(path: str) -> Language:
    return _BY_SUFFIX.get(PurePosixPath(path).suffix.lower(), TEXT)


@lru_cache(maxsize=16)
def parse(path: str, source: Source) -> ParsedFile:
    return ParsedFile(path, source, language_of(path))
