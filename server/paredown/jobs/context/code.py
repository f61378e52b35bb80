"""The files that a result leans on and does not hold: fixtures, helpers, data and scripts."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence

from paredown.analysis.discovery import declarations
from paredown.analysis.semantics import has_scopes, semantics_of
from paredown.core.encoding import for_display, is_binary
from paredown.core.version import Source
from paredown.jobs.context.view import RunView
from paredown.jobs.minimizing.excerpts import excerpt, offered_by, words_in
from paredown.jobs.minimizing.scope import module_name
from paredown.jobs.state import Survey
from paredown.languages.registry import language_of, parse
from paredown.manifests.table import LOCK_FILE, format_of
from paredown.syntax.parsed import ParsedFile

_MOST_FILES, _MOST_CANDIDATES, _LARGEST_SCRIPT = 8, 50, 8000


def leaned_on(
    result: Mapping[str, bytes], command: Sequence[str], view: RunView, survey: Survey
) -> dict[str, bytes]:
    """Of a test's support code, only what the test uses. Never a private file."""
    project, found = view.session.project, dict[str, bytes]()
    helpers = {path: file for path, file in _helpers(view, survey) if path not in result}
    fixtures = {*map(str.encode, survey.record.uses.fixtures)}
    while len(found) < _MOST_FILES:
        known = {**result, **found}
        words = fixtures.union(*(words_in(t) for p, t in known.items() if p not in project.inputs))
        used = [path for path, file in helpers.items() if offered_by(file) & words]
        used = [path for path in used if _is_in_reach(helpers[path], words, view)]
        named = _named(known, command, view, survey)
        new = (p for p in (*used, *named) if p not in known and not view.is_private(p))
        if (path := next(new, None)) is None:
            break
        found[path] = excerpt(helpers[path], words) if path in used else view.read(path)
        for earlier in found.keys() & helpers.keys():  # the new file may use more of them
            found[earlier] = excerpt(helpers[earlier], words | words_in(found[path]))
    return {path: text for path, text in found.items() if text}


def _named(
    known: Mapping[str, bytes], command: Sequence[str], view: RunView, survey: Survey
) -> Iterator[str]:
    """For a test, its data. For a command, the files that it and its scripts name."""
    project, is_support = view.session.project, view.session.adapter.support.search
    texts = {p: for_display(text) for p, text in known.items() if p not in project.inputs}
    named = [path for p, text in texts.items() for path in view.named_in(text, beside=p)]
    if not project.file:
        named = [path for path in named if not (format_of(path) or LOCK_FILE.search(path))]
        for path in (*view.named_in(" ".join([*command, *project.baseline_command])), *named):
            if len(text := view.read(path)) <= _LARGEST_SCRIPT and not is_binary(text):
                yield path
        return
    yield project.file
    code = language_of(project.file)
    for path in (*filter(is_support, survey.record.uses.opened), *named):
        if language_of(path) is not code and (is_support(path) or language_of(path).is_data):
            yield path


def _helpers(view: RunView, survey: Survey) -> Iterator[tuple[str, ParsedFile]]:
    """The support code that the test could be using, the nearest first."""
    session, test = view.session, view.session.project.file
    paths = survey.record.uses.modules or session.snapshot.files if test else ()
    own = [p for p in paths if session.adapter.support.search(p) and view.has(p)]
    own = [path for path in own if language_of(path) is language_of(test) and path != test]
    words = words_in(view.read(test)) if own else set()
    own.sort(key=lambda p: (module_name(p).encode() not in words, not _is_above(p, test), p))
    for path in own[:_MOST_CANDIDATES]:
        file = parse(path, Source.original(view.read(path)))
        if has_scopes(file):
            has_tests = any(d.is_test and d.found.named_as_test for d in declarations(file))
            if semantics_of(file).compiled or survey.record.uses.modules or not has_tests:
                yield path, file


def _is_in_reach(file: ParsedFile, words: set[bytes], view: RunView) -> bool:
    """Whether it is imported, or lies where a runner or a compiler finds it unasked."""
    return module_name(file.path).encode() in words or _is_above(
        file.path, view.session.project.file
    )


def _is_above(path: str, test: str) -> bool:
    return test.startswith(posixpath.join(posixpath.dirname(path), ""))
