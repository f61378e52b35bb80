"""Every language that paredown can take apart. Any other file is reduced as text."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

from paredown.analysis.semantics import Semantics, semantics_for
from paredown.core.errors import bad_input
from paredown.core.version import Source
from paredown.languages.c import C
from paredown.languages.common import TEXT
from paredown.languages.cpp import CPP
from paredown.languages.csharp import CSHARP
from paredown.languages.css import CSS
from paredown.languages.go import GO
from paredown.languages.groovy import GROOVY
from paredown.languages.html import HTML
from paredown.languages.java import JAVA
from paredown.languages.javascript import JAVASCRIPT, TSX, TYPESCRIPT
from paredown.languages.json import JSON, NOTEBOOK
from paredown.languages.kotlin import KOTLIN
from paredown.languages.others import OTHERS
from paredown.languages.php import PHP
from paredown.languages.python.language import PYTHON
from paredown.languages.r import R
from paredown.languages.records import RECORDS
from paredown.languages.ruby import RUBY
from paredown.languages.rust import RUST
from paredown.languages.shell import SHELL
from paredown.languages.sql import SQL
from paredown.languages.toml import TOML
from paredown.languages.xml import XML
from paredown.languages.yaml import YAML
from paredown.syntax.language import Language
from paredown.syntax.parsed import ParsedFile

TABLES = (
    *(PYTHON, JAVASCRIPT, TYPESCRIPT, TSX, GO, RUST, JAVA, KOTLIN, GROOVY, C, CPP, CSHARP),
    *(RUBY, PHP, R, SQL, SHELL, JSON, YAML, TOML, XML, HTML, CSS, *RECORDS),
)
_ALL = (*OTHERS, NOTEBOOK, *TABLES, TEXT)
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
    known = ", ".join(sorted(language.name for language in (*TABLES, TEXT)))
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


TEST_SUFFIXES = tuple(dict.fromkeys(s for t in TABLES for s in semantics_for(t).test_suffixes))
"""Those of the files whose tests paredown can find."""
SCRIPT_LANGUAGES = (PYTHON, R, JAVASCRIPT, SHELL, RUBY)
"""Those that paredown can run without being given a command, the likeliest first."""
SCRIPT_SUFFIXES = tuple(s for t in SCRIPT_LANGUAGES for s in semantics_for(t).script_suffixes)


def semantics_at(path: str) -> Semantics:
    return semantics_for(language_of(path))


def suffix_of(language: Language) -> str:
    """The one that a new file gets."""
    return "".join((semantics_for(language).script_suffixes or language.suffixes)[:1])
