"""Which files hold a project's tests, and a session that can run them all."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from paredown.adapters.adapter import Adapter
from paredown.adapters.registry import ADAPTERS, adapter_for
from paredown.adapters.suite import Suite
from paredown.core.errors import ParedownError, bad_input
from paredown.core.plan import Cancel
from paredown.core.test_id import TestId
from paredown.jobs.project import Project
from paredown.jobs.requests import Aimed, Triage
from paredown.jobs.session import Session, launch_of, session_with, snapshot_of
from paredown.jobs.targets import aimed_at
from paredown.languages.registry import TEST_SUFFIXES
from paredown.languages.tests import find_tests

_NAMED_AS_TESTS = re.compile(r"(?:^|/)test_[^/]*$|[._](?:test|spec)\.\w+$")
_AMONG_TESTS = re.compile(r"(?i)test|spec|e2e")
_NOT_OURS = re.compile(r"(?:^|/)(?:testdata|_*fixtures_*|vendor|third[_-]party|\.[^/]+)/")
_IN_CODE = tuple(s for kind in ADAPTERS if kind.has_tests_in_code for s in kind.suffixes)
_LARGEST_FILE = 8 * 2**20


def scope_of(request: Triage, project: Project) -> list[TestId]:
    """What the user has named. A folder stands in the place of a file."""
    scope: list[TestId] = []
    for given in request.paths:
        aim = {**aimed_at(given), "directory": request.directory, "options": request.options}
        if aim["name"] or aim["line"]:
            one = Aimed(**aim, buffers=request.buffers)
            scope += Project.of(one).requested(one).tests
        elif (path := project.path_of(os.path.normpath(given))) is None:
            message = f"{given} is outside the project {project.root}. Run paredown from its own."
            raise bad_input("outside-project", message)
        elif path in project.unsaved or (project.root / path).exists():
            scope.append(TestId(path))
        else:
            message = f"{given} does not exist. Name folders, files or tests; or none, for all."
            raise bad_input("no-such-file", message)
    return scope


def is_in(test: TestId, scope: Sequence[TestId]) -> bool:
    return any(
        test.is_within(named) or test.without_case == named
        if named.name
        else PurePosixPath(test.file).is_relative_to(named.file)
        for named in scope
    )


@contextlib.contextmanager
def open_suite(project: Project, scope: Sequence[TestId], cancelled: Cancel) -> Iterator[Session]:
    """Its adapter is a `Suite`."""
    launch = replace(launch_of(project), runner_args=project.options.runner_arg)
    if not (kinds := _test_files(project, scope or [TestId(project.directory)])):
        where = ", ".join(map(str, scope)) or project.root / project.directory
        raise bad_input(
            "no-tests",
            f"{where} has no tests of a runner that paredown knows. Run it in the project, or name "
            "the folder or the files of the tests.",
        )
    samples = {(kind, os.path.dirname(file)): file for file, kind in kinds.items()}
    built = (kind.build_folders(replace(launch, file=f)) for (kind, _), f in samples.items())
    snapshot = snapshot_of(project, {n: marks for each in built for n, marks in each.items()})
    launch = replace(launch, paths=[named.file for named in scope if not named.name])
    with session_with(project, lambda laid: Suite(launch, snapshot, laid, kinds), cancelled) as one:
        yield one


def _test_files(project: Project, scope: Sequence[TestId]) -> dict[str, type[Adapter]]:
    """Each with its runner. Only if no file is named like a test are the others looked into."""
    snapshot, launch, runner = snapshot_of(project, {}), launch_of(project), project.options.runner
    small = (path for path, stamp in snapshot.files.items() if stamp.size <= _LARGEST_FILE)
    paths = {path for path in (*small, *project.unsaved) if path.endswith(TEST_SUFFIXES)}
    named = {each.file for each in scope if not (project.root / each.file).is_dir()}
    paths = {
        path
        for folder in {each.file for each in scope} - named
        for path in paths
        if PurePosixPath(path).is_relative_to(folder)
        and not _NOT_OURS.search(os.path.relpath(path, folder).replace(os.sep, "/"))
    }
    paths -= project.repository.ignored(paths) if project.repository and paths else set()

    def has_tests(path: str) -> bool:
        text = project.read(path)
        may = re.search(rb"(?i)test|\bit\b", text)
        return bool(may) and any(found.named_as_test for found in find_tests(path, text))

    likely = (p for p in paths if _AMONG_TESTS.search(p) or p.endswith(_IN_CODE))
    found = {path for path in likely if _NAMED_AS_TESTS.search(path) or has_tests(path)}
    kinds = {}
    for path in sorted(named | found or filter(has_tests, paths)):
        try:
            kinds[path] = adapter_for(replace(launch, file=path), project.read(path), runner)
        except ParedownError as error:
            if path in named or error.code == "bad-option":
                raise
    return {path: kind for path, kind in kinds.items() if kind.name == runner} or kinds
