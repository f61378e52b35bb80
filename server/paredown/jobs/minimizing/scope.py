"""Which files are reduced, and under which guards."""

import re
from collections.abc import Mapping, Sequence
from itertools import filterfalse, groupby
from operator import itemgetter
from pathlib import PurePosixPath

from paredown.analysis.expectation import expectation
from paredown.analysis.observations import Effect, Observations, Strictness
from paredown.analysis.semantics import has_scopes, semantics_for
from paredown.analysis.settings import FILE_OF_SETTINGS, setters_in
from paredown.core.encoding import is_binary
from paredown.core.version import Source, Version
from paredown.gate.gate import Gate
from paredown.gate.signature import failing_statements
from paredown.jobs.minimizing.excerpts import excerpt, offered_by, words_in
from paredown.jobs.minimizing.sources import Sources
from paredown.jobs.session import Session
from paredown.jobs.state import R, State, Survey
from paredown.languages.registry import language_of, parse, semantics_at
from paredown.passes.examples import ExampleRules, failing_example, is_of_an_example
from paredown.passes.rules import FileRules, subject_of, wanted_by_neighbours
from paredown.sandbox.snapshot import matcher

_MOST_DATA_FILES = 16  # more than this is a corpus, which the test should pick from instead
_LARGEST_SUPPORT_FILE, _LARGEST_TABLE = 2 * 2**20, 128 * 2**20


def support_files(session: Session, survey: Survey) -> dict[str, bytes]:
    """The fixtures, helpers and data that the run really used.

    Never the code under test, nor a private file.
    """
    record, project = survey.record, session.project
    words = _words_of(survey.version)
    imported = [path for path in record.uses.modules if module_name(path).encode() in words]
    data = [path for path in record.uses.opened if session.adapter.support.search(path)]
    data = data if len(data) <= _MOST_DATA_FILES else []
    used = {*(record.lines.ran if record.lines else ()), *imported, *data} - {*survey.version.files}
    code = language_of(project.file)
    used = {path for path in used if not re.search(semantics_for(code).costly_support, path)}
    is_kept, found = matcher(project.options.keep), {}
    for path in sorted(used, key=lambda path: (language_of(path) is not code, path)):
        stamp = session.snapshot.files.get(path)
        is_rows = language_of(path).is_rows
        largest = _LARGEST_TABLE if is_rows else _LARGEST_SUPPORT_FILE
        if stamp and stamp.size <= largest and session.adapter.support.search(path):
            text = session.read(path)
            is_idle = language_of(path) is code and not parse(path, Source.original(text)).tokens
            is_spared = is_idle or is_kept(path) or session.privacy.is_private(path, text)
            if text.strip() and (is_rows or not is_binary(text)) and not is_spared:
                found[path] = text
    return _worth_cutting(found, survey)


def _worth_cutting(files: Mapping[str, bytes], survey: Survey) -> dict[str, bytes]:
    """Data, and the code that a reader has to follow: the test names it, or it is in the stack."""
    failure, words = survey.outcome.failure, _words_of(survey.version)
    parsed = (parse(path, Source.original(text)) for path, text in files.items())
    idle = {file.path: file for file in parsed if has_scopes(file)}
    in_stack = {frame.path for frame in failure.frames} if failure else set()
    while used := [
        file
        for path, file in idle.items()
        if path in in_stack or {module_name(path).encode(), *offered_by(file)} & words
    ]:
        for file in used:
            words |= words_in(excerpt(idle.pop(file.path), words))
    return {path: text for path, text in files.items() if path not in idle}


def rules_for(
    session: Session, state: State[R], paths: Sequence[str], kind: type[FileRules] = FileRules
) -> FileRules:
    """`paths` must be as yet unreduced in the latest survey's version."""
    survey, gate = state.latest, state.best.gate
    version, outcome, lines = survey.version, survey.outcome, survey.record.lines
    failure, traced = outcome.failure, lines.effects if lines else []
    seen = Observations(
        failing=failing_statements(version, failure) if failure else (),
        case=state.plan.rows,
        ran={p: _starts(version, p, lines.ran.get(p, [])) for p in paths} if lines else None,
        effects={
            (path, effect): _starts(
                version, path, [n for p, n, e in traced if (p, e) == (path, effect)]
            )
            for path in paths
            for effect in Effect
        },
        places=_places(version, [p for p in lines.places if p[0] in paths] if lines else []),
        files_with=Sources(session).with_name,
        own_modules=_own_modules(survey),
        lifetimes_matter=not gate.has_baseline and _lifetimes_matter(session, survey),
        is_assertion=bool(failure and failure.is_assertion),
        message=failure.message if failure else "",
        fixtures=frozenset(survey.record.uses.fixtures),
        looked_up=_looked_up(session, survey),
        wanted={
            path: wanted_by_neighbours(
                parse(path, version.sources[path]), session.snapshot.files, session.project.read
            )
            for path in paths
        },
        setters=_setters(session, survey) if state.needs_services else None,
        values=_public(session, failure.variables) if failure else {},
        cleanup_matters=any(error.endswith("teardown") for error in outcome.other_errors),
    )
    is_kept = matcher(session.project.options.keep)
    if state.needs_services:
        paths = list(filterfalse(FILE_OF_SETTINGS.search, paths))
    paths, strictness = list(filterfalse(is_kept, paths)), _strictness(survey, gate, seen)
    if failure and is_of_an_example(failure):
        return ExampleRules(version, paths, seen, strictness, failing_example(version, failure))
    return kind(version, paths, seen, strictness)


def _setters(session: Session, survey: Survey) -> frozenset[bytes]:
    """From the support files on the test's way to the root, and the modules that it names."""
    file, code = session.project.file, language_of(session.project.file)
    words = _words_of(survey.version)

    def is_near(path: str) -> bool:
        is_around = file.startswith(path[: path.rfind("/") + 1])
        return module_name(path).encode() in words or bool(
            is_around and session.adapter.support.search(path)
        )

    paths = (
        p for p in session.snapshot.files if p != file and language_of(p) is code and is_near(p)
    )
    texts = ((path, session.read(path)) for path in paths)
    files = (
        parse(p, Source.original(text)) for p, text in texts if len(text) < _LARGEST_SUPPORT_FILE
    )
    return frozenset(name for each in files for name in setters_in(each)) & words


def _places(
    version: Version, written: list[tuple[str, int, str]]
) -> dict[tuple[str, int], frozenset[bytes]]:
    return {
        (path, origin): frozenset(place.encode() for _, _, place in places)
        for (path, line), places in groupby(written, itemgetter(0, 1))
        for origin in _starts(version, path, [line])
    }


def _lifetimes_matter(session: Session, survey: Survey) -> bool:
    paths = {session.project.file, *(survey.record.uses.modules & session.snapshot.files.keys())}
    return any(semantics_at(path).weak_references.search(session.read(path)) for path in paths)


def _own_modules(survey: Survey) -> frozenset[bytes] | None:
    paths = map(PurePosixPath, survey.record.uses.modules)
    return frozenset(part.encode() for p in paths for part in p.with_suffix("").parts) or None


def _words_of(version: Version) -> set[bytes]:
    return {word for s in version.sources.values() for word in words_in(s.text)}


def _public(session: Session, values: Mapping[str, str]) -> dict[str, str]:
    """They may be written into the test."""
    return {name: v for name, v in values.items() if session.privacy.secrets.conceal(v) == v}


def _looked_up(session: Session, survey: Survey) -> frozenset[bytes]:
    uses = survey.record.uses
    loaded = [
        p for p in uses.modules if p in session.snapshot.files and session.adapter.support.search(p)
    ]
    look_up = semantics_at(session.project.file).looks_up
    names = (name for path in loaded for name in look_up.findall(session.read(path)))
    return frozenset([*names, *map(str.encode, uses.shared_parameters)])


def _strictness(survey: Survey, gate: Gate, seen: Observations) -> Strictness:
    failure = survey.outcome.failure
    if gate.has_baseline:
        return Strictness.BASELINE
    if gate.evidence == "match" and not (failure and failure.is_assertion):
        return Strictness.UNVERIFIED
    subjects = (subject_of(survey.version, path, seen) for path in survey.version.sources)
    # If the statement that crashes also checks a value, that value depends on all of the data.
    checks = (expectation(subject) for subject in subjects)
    return Strictness.CRASH if failure and failure.is_crash and not any(checks) else Strictness.FULL


def _starts(version: Version, path: str, lines: list[int]) -> frozenset[int]:
    """The first word of each line, by its identity."""
    file = parse(path, version.sources[path])
    words = (re.compile(rb"\S").search(file.text, *file.line_span(line)) for line in lines)
    return frozenset(file.source.origins[word.start()] for word in words if word)


def module_name(path: str) -> str:
    file = PurePosixPath(path)
    return file.parent.name if file.stem in semantics_at(path).facades else file.stem
