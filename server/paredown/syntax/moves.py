"""What can be done to a version: the edits that the guards allow, and where they lead."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from paredown.core.version import Version
from paredown.syntax.edit import Batch, Edit, Key
from paredown.syntax.focus import Focus, Subject
from paredown.syntax.guards import Guard, mark_original
from paredown.syntax.languages import language_of, parse
from paredown.syntax.repair import apply_edits


def subject_of(version: Version, path: str, focus: Focus) -> Subject:
    names = tuple(dict.fromkeys(t.name for t in version.tests if t.file == path and t.name))
    if names:
        wanted = focus.looked_up | focus.wanted.get(path, frozenset())
        return Subject(parse(path, version.sources[path]), focus, names, wanted)
    file = parse(path, version.sources[path])
    others = (source.text for other, source in version.sources.items() if other != path)
    words = (word for text in others for word in re.findall(file.language.semantics.asks_for, text))
    return Subject(file, focus, wanted=frozenset(words) | focus.wanted.get(path, frozenset()))


@dataclass(frozen=True)
class FileRules:
    """How the files in `paths` may be edited, starting from `original`."""

    original: Version
    paths: Sequence[str]
    focus: Focus

    def __call__(self, version: Version) -> "FileMoves":
        return FileMoves(self, version)

    @cached_property
    def marks(self) -> Mapping[str, bytes]:
        return {p: mark_original(subject_of(self.original, p, self.focus)) for p in self.paths}

    @cached_property
    def compiled(self) -> frozenset[str]:
        """Where the original compiles here. Others may be written for a newer interpreter."""
        texts = self.original.sources
        return frozenset(p for p in self.paths if language_of(p).semantics.compiles(texts[p].text))


class FileMoves:
    def __init__(self, rules: FileRules, version: Version) -> None:
        self._rules = rules
        self._version = version
        self._subjects = {path: subject_of(version, path, rules.focus) for path in rules.paths}
        self._guards = {path: Guard(s, rules.marks[path]) for path, s in self._subjects.items()}

    def batches(self) -> Iterator[Batch]:
        for path, subject in self._subjects.items():
            language, guard = subject.file.language, self._guards[path]
            for find in language.passes if subject.tests else language.support_passes:
                for batch in find(subject):
                    if allowed := [edit for edit in batch.edits if not guard.objection(edit)]:
                        yield replace(batch, edits=allowed)

    def objection(self, edit: Edit) -> str | None:
        """Why this one edit is never run."""
        guard = self._guards[edit.path]
        name = guard.stranded([edit])
        return guard.objection(edit) or (name and f"`{name}` would be undefined")

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        """The version with these edits of one file; None if it could not work."""
        path = edits[0].path
        file, guard = self._subjects[path].file, self._guards[path]
        if guard.stranded(edits):
            return None
        source = apply_edits(file, [*edits, *(guard.orphans(edits) if sweep else ())])
        if path in self._rules.compiled and not file.language.semantics.compiles(source.text):
            return None
        edited = parse(path, source)
        while edited.parses and (mends := file.language.semantics.mends(file, edited)):
            edited = parse(path, apply_edits(edited, mends))
        if file.parses and not edited.parses:
            return None
        return self._version.with_files({path: edited.source})


class OrderMoves:
    """Drops the tests that run before the target, from the last to the first."""

    def __init__(self, version: Version) -> None:
        self._version = version

    def batches(self) -> Iterator[Batch]:
        earlier = self._version.tests[:-1]
        yield Batch(
            "earlier tests", [Edit(Key(str(t), 0, "test"), dropped_test=t) for t in earlier]
        )

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version:
        dropped = {edit.dropped_test for edit in edits}
        *earlier, target = self._version.tests
        return self._version.with_tests([*(t for t in earlier if t not in dropped), target])


def size(version: Version) -> tuple[int, int, int]:
    """Tests, tokens and bytes."""
    files = [parse(path, source) for path, source in version.sources.items()]
    return len(version.tests), sum(f.tokens for f in files), sum(len(f.text) for f in files)
