"""Finds the project's files that may define a name."""

import re
from collections import defaultdict
from functools import cached_property

from paredown.analysis.semantics import has_scopes
from paredown.core.version import Source
from paredown.jobs.session import Session
from paredown.languages.registry import parse, semantics_at
from paredown.syntax.parsed import ParsedFile

_LARGEST_FILE, _MOST_BYTES, _MOST_FILES_FOR_A_NAME = 2**19, 2**25, 40
"""Past these a name counts as a library's, of which nothing is known."""
_BEFORE_A_BODY = re.compile(
    rb"(?<![\w$])([\w$]+)(?:(?<!\.)|(?=\s*=))\s*(?:[=:]|<-)\s*(?:async\s*)?(?:function\b|[(\w][^;\n]*=>)"
    rb"|(?<![\w$.])([\w$]+)\s*[(<\[]|\bclass\s+([\w$]+)"
)


class Sources:
    """Those in the test's language. Nothing is read until a name is asked for."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._parsed: dict[str, ParsedFile] = {}

    def with_name(self, name: bytes) -> list[tuple[ParsedFile, bool]]:
        """Each with whether it is code of the tests."""
        paths = self._index.get(name, [])
        files = map(self._parse, paths if len(paths) <= _MOST_FILES_FOR_A_NAME else [])
        is_support = self._session.adapter.support.search
        return [(file, bool(is_support(file.path))) for file in files if has_scopes(file)]

    def _parse(self, path: str) -> ParsedFile:
        if path not in self._parsed:
            self._parsed[path] = parse(path, Source.original(self._session.read(path)))
        return self._parsed[path]

    @cached_property
    def _index(self) -> dict[bytes, list[str]]:
        session, found = self._session, defaultdict(list)
        suffixes = (*session.adapter.suffixes, *semantics_at(session.project.file).test_suffixes)
        stamps = session.snapshot.files.items()
        sizes = {p: s.size for p, s in stamps if p.endswith(suffixes) and s.size <= _LARGEST_FILE}
        for path in sorted(sizes) if sum(sizes.values()) <= _MOST_BYTES else ():
            for name in {b"".join(groups) for groups in _BEFORE_A_BODY.findall(session.read(path))}:
                found[name].append(path)
        return found
