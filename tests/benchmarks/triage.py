"""Reverts several real fixes of a release at once, triages it, and fills docs/dev/benchmarks.md.

python -m tests.benchmarks.triage [NAME...]
"""

import argparse
import difflib
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from tests.benchmarks import markdown
from tests.benchmarks.build import commit_all
from tests.benchmarks.planted.packages import LANGUAGES, Package
from tests.benchmarks.rows import Store
from tests.projects import PAREDOWN, REPOSITORY


class Release(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    runner: str
    name: str
    broken: str
    fixed: str
    source: list[str]
    fixes: dict[str, str]

    @property
    def id(self) -> str:
        return re.sub(r"/v\d+$", "", self.name).rpartition("/")[2]

    def package(self, version: str) -> Package:
        fields = self.runner, self.name, version, self.source, []
        return Package(f"{self.id}-{version}", "tuning", *fields)


class Hunk(NamedTuple):
    path: str
    start: int
    fixed: tuple[str, ...]
    broken: tuple[str, ...]


class TriageRow(msgspec.Struct):
    project: str
    runner: str
    hunks: int
    failures: int
    fixes: int
    causes: int
    right: int
    merged: int
    split: int
    lines_right: int
    """Causes all of whose lines are in the hunks of the fixes that mend their tests."""
    reduced: int
    runs: int

    @property
    def key(self) -> tuple[object, ...]:
        return (self.project,)


RELEASES = msgspec.toml.decode(
    Path(__file__).with_suffix(".toml").read_bytes(), type=dict[str, list[Release]]
)["release"]
ROWS = Store("triage", TriageRow)


class Tree:
    """The fixed release as a git repository, in which hunks are reverted."""

    def __init__(self, release: Release, work: Path, root: Path) -> None:
        fixed, broken = (release.package(v) for v in (release.fixed, release.broken))
        self.release, self.python = release, fixed.python(work)
        self.good, self.root = fixed.fetch(work), root
        self.hunks = list(self._hunks(broken.fetch(work)))
        shutil.copytree(self.good, root, symlinks=True)
        commit_all(root, f"{release.name} {release.fixed}")

    def _hunks(self, broken: Path) -> Iterator[Hunk]:
        for file in sorted(f for pattern in self.release.source for f in self.good.glob(pattern)):
            if (broken / (path := file.relative_to(self.good))).exists():
                new, old = (each.read_text().splitlines(True) for each in (file, broken / path))
                matcher = difflib.SequenceMatcher(None, new, old, autojunk=False)
                for kind, a, b, c, d in matcher.get_opcodes():
                    if kind != "equal":
                        yield Hunk(path.as_posix(), a, tuple(new[a:b]), tuple(old[c:d]))

    def revert(self, hunks: Collection[Hunk]) -> dict[Hunk, range]:
        """Just these. Each comes back with its lines, and the line after."""
        places = {}
        for path in {hunk.path for hunk in self.hunks}:
            lines, shift = (self.good / path).read_text().splitlines(True), 0
            for hunk in sorted(hunk for hunk in hunks if hunk.path == path):
                at = hunk.start + shift
                lines[at : at + len(hunk.fixed)] = hunk.broken
                shift += len(hunk.broken) - len(hunk.fixed)
                places[hunk] = range(at, at + len(hunk.broken) + 2)
            (self.root / path).write_text("".join(lines))
        return places

    def failing_with(self, hunks: Collection[Hunk]) -> set[str]:
        """By the runner's own command, with the names that `name_of` gives."""
        self.revert(hunks)
        return set(FAILING[self.release.runner](self))

    def name_of(self, test: str) -> str:
        """Go's tests are told apart by their functions."""
        return "".join(test.split("::")[1:2]) if self.release.runner == "go" else test

    def call(self, *command: object) -> subprocess.CompletedProcess[str]:
        words = list(map(str, command))
        return subprocess.run(words, cwd=self.root, capture_output=True, text=True, check=False)


def _failing_pytest(tree: Tree) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as cache:
        options = "--continue-on-collection-errors", "-o", f"cache_dir={cache}"
        tree.call(tree.python / "bin/python", "-B", "-m", "pytest", *options)
        if (failed := Path(cache, "v/cache/lastfailed")).exists():
            yield from json.loads(failed.read_text())
        elif not Path(cache, "v/cache/nodeids").exists():
            yield "the whole suite"


def _failing_go(tree: Tree) -> Iterator[str]:
    """One at a time, since a panic ends the others."""
    if tree.call(
        "go", "test", "-c", "-vet=off", "-o", program := tree.root.parent / "t"
    ).returncode:
        yield "the whole suite"
        return
    for name in tree.call(program, "-test.list", "^Test").stdout.split():
        if tree.call(program, "-test.run", f"^{name}$").returncode:
            yield name


FAILING = {"pytest": _failing_pytest, "go": _failing_go}


def measure(release: Release, work: Path) -> TriageRow:
    home = work / "triage" / release.id
    shutil.rmtree(home, ignore_errors=True)
    tree = Tree(release, work, home / "project")
    fixes = {
        name: [h for h in tree.hunks if re.search(marks, "".join(h.fixed + h.broken), re.M)]
        for name, marks in release.fixes.items()
    }
    anyway = tree.failing_with([])
    mended = {name: tree.failing_with(hunks) - anyway for name, hunks in fixes.items()}
    assert all(mended.values()), f"No test needs one of these: {mended}"

    # The rest of a file's changes are reverted too, if no test minds.
    guilty = {hunk for hunks in fixes.values() for hunk in hunks}
    expected, reverted = tree.failing_with(guilty), set(guilty)
    for path in sorted({hunk.path for hunk in set(tree.hunks) - guilty}):
        others = {hunk for hunk in tree.hunks if hunk.path == path} - guilty
        if tree.failing_with(others) == anyway and tree.failing_with(reverted | others) == expected:
            reverted |= others
    places = tree.revert(reverted)

    python = ["--python", tree.python / "bin/python"] if tree.python else []
    done = tree.call(*PAREDOWN, "triage", "--json", "--out", home / "result", *python)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    causes = [c for c in report["causes"] if not anyway >= set(map(tree.name_of, c["tests"]))]

    # A test that needs several of the fixes may go with any, and so says nothing.
    tests = [set(map(tree.name_of, cause["tests"])) for cause in causes]
    own = {n: mended[n].difference(*(mended[o] for o in mended if o != n)) for n in mended}
    held = {n: {at for at, t in enumerate(tests) if t & (own[n] or mended[n])} for n in mended}
    merged = {n for n in held for o in held if o != n and held[n] & held[o]}

    def has_its_lines(cause: dict, names: set[str]) -> bool:
        hunks = [hunk for name in mended if mended[name] & names for hunk in fixes[name]]
        return bool(cause["changes"]) and all(
            any(h.path == change["path"] and change["line"] in places[h] for h in hunks)
            for change in cause["changes"]
        )

    for name in held:
        print(f"{name}: {len(mended[name])} tests, in the causes {sorted(held[name])}")
    return TriageRow(
        project=f"{release.id} {release.fixed}",
        runner=release.runner,
        hunks=len(reverted),
        failures=sum(len(cause["tests"]) for cause in causes),
        fixes=len(fixes),
        causes=len(causes),
        right=sum(len(held[name]) == 1 and name not in merged for name in held),
        merged=len(merged),
        split=sum(len(held[name]) > 1 for name in held),
        lines_right=sum(map(has_its_lines, causes, tests)),
        reduced=sum(bool(cause["result"]) for cause in causes),
        runs=report["runs"],
    )


def table(rows: list[TriageRow]) -> str:
    names = TriageRow.__struct_fields__[2:]
    lines = [
        [row.project, LANGUAGES[row.runner], *(getattr(row, n) for n in names)] for row in rows
    ]
    lines.append(["all", "", *(sum(getattr(row, name) for row in rows) for name in names)])
    header = ["release", "language", "hunks reverted", "failures", "fixes", "causes found"]
    more = [
        "right",
        "merged",
        "split",
        "causes with the right lines",
        "with a reduced test",
        "runs",
    ]
    return markdown.table([*header, *more], lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[release.id for release in RELEASES])
    parser.add_argument("--work", type=Path, default=REPOSITORY / ".tools/benchmark")
    given = parser.parse_args()
    ROWS.save(measure(r, given.work.resolve()) for r in RELEASES if r.id in given.names)
    markdown.fill(REPOSITORY / "docs/dev/benchmarks.md", {"triage": table(ROWS.read())})
