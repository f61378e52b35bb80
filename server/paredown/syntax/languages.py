"""Every language that paredown can take apart. Any other file is reduced as text."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from paredown.core.errors import bad_input
from paredown.core.version import Source
from paredown.syntax.language import Language
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.python.table import PYTHON
from paredown.syntax.rows import ROW_TABLES
from paredown.syntax.tables.c import CPP, CSHARP, C
from paredown.syntax.tables.common import TEXT
from paredown.syntax.tables.data import JSON, TOML, YAML
from paredown.syntax.tables.go import GO
from paredown.syntax.tables.javascript import JAVASCRIPT, TSX, TYPESCRIPT
from paredown.syntax.tables.jvm import GROOVY, JAVA, KOTLIN
from paredown.syntax.tables.markup import CSS, HTML, XML
from paredown.syntax.tables.others import OTHERS
from paredown.syntax.tables.r import R
from paredown.syntax.tables.rust import RUST
from paredown.syntax.tables.scripting import PHP, RUBY, SHELL
from paredown.syntax.tables.sql import SQL
from paredown.syntax.testcode.table import with_tests

_PLAIN_TABLES = (
    *(PYTHON, JAVASCRIPT, TYPESCRIPT, TSX, GO, RUST, JAVA, KOTLIN, GROOVY, C, CPP, CSHARP),
    *(RUBY, PHP, R, SQL, SHELL, JSON, YAML, TOML, XML, HTML, CSS, *ROW_TABLES),
)
_TABLES = tuple(map(with_tests, _PLAIN_TABLES))
_ALL = (*OTHERS, *_TABLES, TEXT)
_BY_NAME = {language.name: language for language in _ALL}
_BY_SUFFIX = {s: language for language in _ALL for s in (f".{language.name}", *language.suffixes)}
_BY_ALIAS = {alias: language for language in _ALL for alias in language.aliases}
_SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#! *(?:\S*/)?(?:env +(?:-\S+ +|\S+=\S* +)*)?([A-Za-z-]+)")


def language_of(path: str, text: bytes = b"") -> Language:
    """By its suffix, a well-known name or its `#!` line."""
    file = PurePosixPath(path.lower())
    found = _BY_SUFFIX.get(file.suffix) or _BY_ALIAS.get(file.name)
    if not found and (shebang := _SHEBANG.match(text)):
        found = _named(shebang[1].decode())
    return found or TEXT


def language_named(name: str) -> Language:
    """By its name or one of its suffixes, in any case."""
    if found := _named(name):
        return found
    known = ", ".join(sorted(language.name for language in (*_TABLES, TEXT)))
    raise bad_input(
        "unknown-language",
        f"No language is called {name!r}. Use a file suffix, or one of: {known}.",
    )


def _named(name: str) -> Language | None:
    name = name.lower().removeprefix(".")
    return _BY_NAME.get(name) or _BY_ALIAS.get(name) or _BY_SUFFIX.get(f".{name}")


@lru_cache(maxsize=16)
def parse(path: str, source: Source) -> ParsedFile:
    return ParsedFile(path, source, language_of(path, source.unreduced))
