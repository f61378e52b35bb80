"""What can be done to a version whose files are inputs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from paredown.syntax import passes
from paredown.syntax.edit import Batch, Edit
from paredown.syntax.focus import Focus, Subject
from paredown.syntax.language import Language
from paredown.syntax.languages import language_of
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.repair import apply_edits
from paredown.syntax.version import Version

_UNITS = {"line": rb"[^\n]*\n|[^\n]+", "character": rb"(?s)\r\n|[\xc2-\xf4][\x80-\xbf]+|."}


@dataclass(frozen=True)
class InputRules:
    original: Version
    paths: Sequence[str]
    focus: Focus
    language: Language | None

    def __call__(self, version: Version) -> "InputMoves":
        return InputMoves(self, version)


def input_rules(
    original: Version,
    paths: Sequence[str],
    focus: Focus | None = None,
    language: Language | None = None,
) -> InputRules:
    """How the files in `paths` may be edited. `language` overrides what their names say."""
    return InputRules(original, paths, focus or Focus(), language)


def input_size(version: Version) -> tuple[int, ...]:
    """Files and bytes."""
    return len(version.sources), sum(len(source.text) for source in version.sources.values())


class InputMoves:
    def __init__(self, rules: InputRules, version: Version) -> None:
        self._rules, self._version = rules, version
        self._files = {
            path: ParsedFile(path, source, rules.language or language_of(path, source.unreduced))
            for path in rules.paths
            if (source := version.sources.get(path))
        }

    def batches(self) -> Iterator[Batch]:
        for file in self._files.values():
            if file.language.is_rows:
                yield from file.language.passes[0](Subject(file, self._rules.focus))
                continue
            for find in (passes.statements, passes.elements):
                yield from find(Subject(file, self._rules.focus))
            for kind, unit in _UNITS.items():
                found = re.finditer(unit, file.text)
                yield Batch(f"{kind}s", [passes.cut(file, match.span(), kind) for match in found])

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        file = self._files[edits[0].path]
        return self._version.with_files({file.path: apply_edits(file, edits)})
