"""Makes every run do without what the export will not have."""

import os
import shlex
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from paredown.errors import nothing_to_reduce
from paredown.gate.signature import Signature
from paredown.jobs.bench import Bench
from paredown.jobs.export.selection import Selection
from paredown.jobs.ledger import Accepted
from paredown.results.report import LeftOut
from paredown.search.items import fewest
from paredown.syntax.languages import parse
from paredown.syntax.project.marking import starting_with
from paredown.syntax.version import Source

T = TypeVar("T")

_BUILD_SERVERS = ("gradle", "bazel")
_PRIVATE = ("secret", "ignored")
_WHY = {
    "history": "holds the project's history",
    "built": "a build has made",
    "link": "is a link out of the project",
}


def distrust_leftovers(bench: Bench) -> None:
    """A preloaded module or a stale class would stand in for a file that has been deleted."""
    bench.runner.warm &= bench.runner.name in _BUILD_SERVERS
    folders = bench.snapshot.build_folders
    bench.snapshot.build_folders = {
        name: [manifest for manifest in folders[name] if manifest != "pom.xml"] for name in folders
    }


def find_own_packages(bench: Bench, roots: Sequence[str]) -> dict[str, bytes]:
    """Make Python find them in the tree, with nothing installed. Returns the files for that."""
    project, runner = bench.project, bench.runner
    if runner.name == "command" and roots:
        path = os.pathsep.join(os.path.normpath(project.root / root) for root in roots)
        command = ["env", f"PYTHONPATH={path}", *runner.command(())]
        runner.launch = replace(runner.launch, command=command)
    folders = [
        os.path.relpath(root, project.directory) for root in roots if root != project.directory
    ]
    if runner.name != "pytest" or not folders:
        return {}
    path = os.path.normpath(f"{project.directory}/conftest.py").replace(os.sep, "/")
    entries = ", ".join(f"os.path.join(os.path.dirname(__file__), {f!a})" for f in folders)
    lines = ["# paredown: keep-start", "import os, sys", f"sys.path[:0] = [{entries}]"]
    own = Source.original(bench.read(path) if path in bench.snapshot.files else b"")
    return {path: starting_with(parse(path, own), [*lines, "# paredown: keep-end"])}


@dataclass(frozen=True)
class Needs:
    """What is left out by default, and stays in the runs because the failure needs it."""

    generated: Sequence[str] = ()
    """Source, which is exported after all."""
    private: Sequence[LeftOut] = ()
    """Named in the report, and never exported."""


def withhold(bench: Bench, selection: Selection, first: Accepted) -> Needs:
    """Take what is left out from the runs, as far as the failure can do without it."""
    runner, failure = bench.runner, first.gate.failure
    whole = runner.base
    present = sorted([*selection.withheld, *(path for path in whole if path.startswith(".git/"))])
    covered = {item: paths for item in selection.left_out if (paths := _covered(item, present))}
    items, staying = list(covered), list[str]()

    def allow(back: Collection[str]) -> None:
        gone = dict.fromkeys(path for path in present if path not in back)
        runner.base = {**whole, **gone, **selection.history, **selection.placeholders}

    def holds(back: Iterable[str]) -> bool:
        allow(set(back))
        return failure.objection(first.version, runner.run(first.version).outcome()) is None

    def paths_of(some: Iterable[LeftOut]) -> list[str]:
        return [path for item in some for path in covered[item]]

    try:
        if not items or holds([]):
            return Needs()
        allow(set(present))
        repeat = runner.run(first.version).outcome()
        if isinstance(failure, Signature) and repeat.failure:
            failure = failure.allowing_for(repeat.failure)
        if failure.objection(first.version, repeat) or holds([]):
            return Needs()
        sources = selection.generated
        needed = _fewest_of(items, lambda some: holds([*sources, *paths_of(some)]))
        lent = paths_of(needed)
        if not holds([*sources, *lent]):
            return Needs()
        if refused := [item for item in needed if item.reason not in _PRIVATE]:
            raise nothing_to_reduce("needs-left-out", _refusal(refused))
        generated = _fewest_of(sources, lambda some: holds([*lent, *some]))
        staying = [*lent, *generated]
        return Needs(generated, needed)
    finally:
        allow(staying)


def _fewest_of(items: Sequence[T], holds: Callable[[list[T]], bool]) -> list[T]:
    if not items or holds([]):
        return []
    return [items[n] for n in fewest(len(items), lambda some: holds([items[n] for n in some]))]


def _covered(item: LeftOut, paths: Sequence[str]) -> list[str]:
    """`paths` are in order."""
    start, end = (bisect_left(paths, item.path + last) for last in "/0")
    exact = bisect_left(paths, item.path)
    return [*(p for p in paths[exact : exact + 1] if p == item.path), *paths[start:end]]


def _refusal(needed: Sequence[LeftOut]) -> str:
    named = "; and ".join(f"{i.path}, which {_WHY.get(i.reason, 'cannot be read')}" for i in needed)
    keeps = " ".join(f"--keep {shlex.quote(item.path)}" for item in needed)
    remedy = f"If others may see that, pass {keeps}."
    if any(item.reason == "link" for item in needed):
        remedy = "Put a copy of what the link leads to in its place."
    return f"The failure needs what is not exported: {named}. {remedy}"
