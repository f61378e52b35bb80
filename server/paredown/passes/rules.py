"""What can be done to a version: the edits that the guards allow, and where they lead."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from paredown.analysis.acts import Act, act_of
from paredown.analysis.discovery import declarations
from paredown.analysis.guard import UNPROVEN, EditGuard, protect
from paredown.analysis.keep import KeepSet
from paredown.analysis.layout import Phase, layout_of
from paredown.analysis.observations import Observations, Strictness
from paredown.analysis.semantics import has_scopes, semantics_of
from paredown.analysis.subject import Subject
from paredown.core.version import Version
from paredown.languages.registry import parse
from paredown.passes.order import passes_for
from paredown.syntax.edit import Batch, Edit, Key
from paredown.syntax.parsed import ParsedFile, holds
from paredown.syntax.repair import apply_edits


def subject_of(
    version: Version,
    path: str,
    seen: Observations | None = None,
    strictness: Strictness = Strictness.BASELINE,
) -> Subject:
    file, seen = parse(path, version.sources[path]), seen or Observations()
    names = tuple(dict.fromkeys(t.name for t in version.tests if t.file == path and t.name))
    wanted = seen.wanted.get(path, frozenset())
    if names:
        return Subject(file, seen, strictness, names, wanted | seen.looked_up)
    others = (source.text for other, source in version.sources.items() if other != path)
    words = (word for text in others for word in re.findall(semantics_of(file).asks_for, text))
    subject = Subject(file, seen, strictness, wanted=wanted.union(words))
    return replace(subject, tests=_inherited(subject, version))


def _inherited(subject: Subject, version: Version) -> tuple[str, ...]:
    """The target's name, if it fails in a support file which defines it."""
    tests = (d for d in declarations(subject.file) if d.is_test and d.parent and subject.failing)
    found = (d.found for d in tests if holds(d.node, subject.failing[0]))
    return tuple(f.name for f in found if version.tests[-1].name.endswith(f"::{f.parts[-1]}"))


def wanted_by_neighbours(
    file: ParsedFile, paths: Iterable[str], read: Callable[[str], bytes]
) -> frozenset[bytes]:
    """The names that `file` declares, and that others among the project's `paths` may use."""
    semantics = semantics_of(file)
    if not (semantics.compiled and has_scopes(file)):
        return frozenset()
    others = [PurePosixPath(path) for path in paths if path != file.path]
    return frozenset(semantics.wanted_by_neighbours(file, others, read))


@dataclass(frozen=True)
class FileRules:
    """How the files in `paths` may be edited, starting from `original`."""

    original: Version
    paths: Sequence[str]
    seen: Observations
    strictness: Strictness = Strictness.BASELINE

    def __call__(self, version: Version) -> "FileMoves":
        return FileMoves(self, version)

    def subject(self, version: Version, path: str) -> Subject:
        if version is self.original and path in self._originals:
            return self._originals[path]
        return subject_of(version, path, self.seen, self.strictness)

    @cached_property
    def _originals(self) -> Mapping[str, Subject]:
        """The keep-set and the first guess share their analysis."""
        return {p: subject_of(self.original, p, self.seen, self.strictness) for p in self.paths}

    @cached_property
    def keep_sets(self) -> Mapping[str, KeepSet]:
        return {path: protect(self.subject(self.original, path)) for path in self.paths}

    @cached_property
    def acts(self) -> Mapping[str, Act]:
        return {path: act_of(self.subject(self.original, path)) for path in self.paths}


class FileMoves:
    def __init__(self, rules: FileRules, version: Version) -> None:
        self._rules = rules
        self._version = version
        self._subjects = {path: rules.subject(version, path) for path in rules.paths}
        self._guards = {
            path: EditGuard(s, rules.keep_sets[path]) for path, s in self._subjects.items()
        }

    def batches(self) -> Iterator[Batch]:
        for path, subject in self._subjects.items():
            guard = self._guards[path]
            for find in passes_for(subject):
                for batch in find(subject):
                    if allowed := [edit for edit in batch.edits if not guard.objection(edit)]:
                        yield replace(batch, edits=allowed)

    def objection(self, edit: Edit) -> str | None:
        """Why this one edit is never run."""
        guard = self._guards[edit.path]
        name = guard.undefined_name([edit])
        if self._rules.acts[edit.path].is_lost(self._subjects[edit.path].file, [edit]):
            return "it is the call under test"
        return guard.objection(edit) or (name and f"`{name}` would be undefined")

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        """The version with these edits of one file; None if it could not work."""
        path = edits[0].path
        file, guard = self._subjects[path].file, self._guards[path]
        if guard.undefined_name(edits) or self._rules.acts[path].is_lost(file, edits):
            return None
        source = apply_edits(file, [*edits, *(guard.orphans(edits) if sweep else ())])
        edited = parse(path, source)
        while edited.parses and (fix_ups := semantics_of(file).fix_ups(file, edited)):
            edited = parse(path, apply_edits(edited, fix_ups))
        if not edited.is_as_valid_as(file):
            return None
        return self._version.with_files({path: edited.source})


def unproven(rules: FileRules, version: Version) -> int:
    """How many statements of the failing test stay only for want of a baseline."""
    count = 0
    for subject in (rules.subject(version, path) for path in rules.paths):
        if rules.strictness.keeps_the_slice and subject.tests and has_scopes(subject.file):
            file, guard = subject.file, EditGuard(subject, rules.keep_sets[subject.file.path])
            steps = (s for s in layout_of(subject).steps if s.phase is Phase.TEST and not s.is_open)
            edits = (file.removal(step.node) for step in steps)
            count += sum(
                guard.objection(e) == UNPROVEN and not guard.undefined_name([e]) for e in edits
            )
    return count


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
