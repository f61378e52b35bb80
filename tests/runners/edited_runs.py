"""Runs of a real runner on edited files, which leave the project as it was."""

import contextlib
import os
from pathlib import Path

from paredown.core.version import Source
from tests.projects import text
from tests.runners.sessions import Runner, runner_for
from tests.toolchains import need_file


class Runs(Runner):
    def record(self, name=None, source=None, files=None, **order):
        """`source` stands in for the test file, and `files` for others."""
        texts = ({} if source is None else {self.project.file: source}) | (files or {})
        sources = {path: Source.original(text(each).encode()) for path, each in texts.items()}
        version = self.version(name).with_files(sources)
        return self.session.run(self.plan(**order).of(version))

    def outcome(self, name, source=None, files=None, **order):
        return self.record(name, source, files, **order).outcome()


@contextlib.contextmanager
def runs_of(project, file, **options):
    before = project.fingerprint()
    with runner_for(project, file, Runs, **options) as runs:
        yield runs
    assert project.fingerprint() == before


def install_packages(project):
    """A real node_modules, with a link to each package of the corpus, or of another folder."""
    other = os.environ.get("PAREDOWN_TEST_NODE_MODULES")
    packages = Path(other) if other else need_file(".tools/javascript/node_modules")
    (project.root / "node_modules").mkdir()
    for package in packages.iterdir():
        if not package.name.startswith("."):
            (project.root / "node_modules" / package.name).symlink_to(package.resolve())
