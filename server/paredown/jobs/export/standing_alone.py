"""Makes every run do without what the export will not have."""

import os
import shlex
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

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

_BUILD_SERVERS = ("gradle", "bazel")
_WHY = {
    "secret": "may hold a secret",
    "history": "holds the project's history",
    "ignored": "git ignores, or a rule file leaves out",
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


def withhold(bench: Bench, selection: Selection, first: Accepted) -> list[str]:
    """Refuses, by name, a failure that needs something which is left out.

    Generated source is the exception. What it needs of that is returned, and stays in the runs.
    """
    runner, failure = bench.runner, first.gate.failure
    whole = runner.base
    present = sorted([*selection.withheld, *(path for path in whole if path.startswith(".git/"))])
    covered = {item: paths for item in selection.left_out if (paths := _covered(item, present))}
    items, generated = list(covered), list[str]()

    def allow(back: Collection[str]) -> None:
        gone = dict.fromkeys(path for path in present if path not in back)
        runner.base = {**whole, **gone, **selection.history, **selection.placeholders}

    def holds(back: Iterable[str]) -> bool:
        allow(set(back))
        return failure.objection(first.version, runner.run(first.version).outcome()) is None

    def paths_of(numbers: Iterable[int]) -> list[str]:
        return [path for number in numbers for path in covered[items[number]]]

    try:
        if not items or holds([]):
            return []
        allow(set(present))
        repeat = runner.run(first.version).outcome()
        if isinstance(failure, Signature) and repeat.failure:
            failure = failure.allowing_for(repeat.failure)
        if failure.objection(first.version, repeat) or holds([]):
            return []
        sources = selection.generated
        if sources and holds(sources):
            used = fewest(len(sources), lambda numbers: holds(sources[n] for n in numbers))
            generated = [sources[number] for number in used]
            return generated
        needed = fewest(len(items), lambda numbers: holds([*sources, *paths_of(numbers)]))
        if needed and not holds(sources) and holds([*sources, *paths_of(needed)]):
            raise nothing_to_reduce("needs-left-out", _refusal([items[n] for n in needed]))
        return []
    finally:
        allow(generated)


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
