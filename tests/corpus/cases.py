"""The cases under tests/cases, and the ways to choose among them."""

import hashlib
import subprocess
import sys
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path, PurePosixPath

from tests.corpus.contract import read_contract
from tests.projects import REPOSITORY

CASES = REPOSITORY / "tests/cases"
SCHEMA = CASES / "case.schema.json"
_RUNNERS = "server/paredown/runners/"
_SHARED = ("server/", "tests/corpus/", "pyproject.toml")
_LITTER = {"__pycache__", ".pytest_cache", "node_modules", "target", ".gradle"}


@dataclass(frozen=True)
class Case:
    folder: Path

    def __str__(self):
        return "/".join(self.folder.parts[-3:])

    @cached_property
    def contract(self):
        return read_contract(self.folder / "case.toml")

    @property
    def runner(self):
        return self.folder.parts[-3]

    @property
    def is_smoke(self):
        return "smoke" in self.contract.tags

    @property
    def unsupported(self):
        """Why it cannot run here."""
        platforms = self.contract.platforms
        return None if sys.platform in platforms else f"it runs only on {', '.join(platforms)}"

    @cached_property
    def files(self):
        return _files(self.folder / self.contract.workspace)

    @cached_property
    def baseline_files(self):
        return _files(self.folder / self.contract.baseline) if self.contract.baseline else {}

    @property
    def digest(self):
        """Of all that a run depends on, other than its version."""
        return hashlib.sha256(repr((self.files, self.baseline_files)).encode()).hexdigest()[:16]

    def recording(self, kind="golden"):
        return self.folder / f"{kind}.runs.xz"

    def result(self, kind="golden"):
        return self.folder / f"{kind}.txt"


def all_cases():
    return [Case(file.parent) for file in sorted(CASES.glob("*/*/*/case.toml"))]


def select(cases, names=(), tags=(), changed=None):
    """A name is a prefix of `runner/family/case`, or a pattern. `changed` lists paths."""
    for name in names:
        if not any(_is_named(case, name) for case in cases):
            raise ValueError(f"No case is named {name}. `list` shows them all.")
    for tag in tags:
        if not any(tag in case.contract.tags for case in cases):
            raise ValueError(f"No case has the tag {tag}. `list` shows them all.")
    runners = {case.runner for case in cases}
    return [
        case
        for case in cases
        if not names or any(_is_named(case, name) for name in names)
        if not tags or set(tags) & set(case.contract.tags)
        if changed is None or any(_bears_on(path, case, runners) for path in changed)
    ]


def changed_from(ref, repository=REPOSITORY):
    """Uncommitted and untracked files count too."""

    def git(*arguments):
        done = subprocess.run(["git", *arguments], cwd=repository, capture_output=True, text=True)
        if done.returncode:
            raise ValueError(f"git cannot compare with {ref}: {done.stderr.strip()}")
        return done.stdout

    base = git("merge-base", "--end-of-options", ref, "HEAD").strip()
    paths = git("diff", "--name-only", "--no-renames", "-z", base)
    paths += git("ls-files", "--others", "--exclude-standard", "-z")
    return sorted(filter(None, paths.split("\0")))


def _is_named(case, name):
    return fnmatchcase(f"{case}/", f"{name.removeprefix('tests/cases/').rstrip('/')}/*")


def _bears_on(path, case, runners):
    contract = case.contract
    folders = (case.folder / own for own in (".", contract.workspace, contract.baseline or "."))
    if any((REPOSITORY / path).resolve().is_relative_to(folder.resolve()) for folder in folders):
        return True
    words = {PurePosixPath(part).stem for part in path.split("/")}
    if path.startswith(_RUNNERS) and words & runners:
        return case.runner in words
    return case.is_smoke and path.startswith(_SHARED)


def _files(folder):
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. Correct case.toml.")
    paths = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    names = sorted(path.as_posix() for path in paths if not _LITTER & set(path.parts))
    return {name: (folder / name).read_bytes() for name in names}
