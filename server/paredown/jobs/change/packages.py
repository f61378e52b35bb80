"""How two environments differ: each is listed by a run of the test in it."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from paredown.core.errors import nothing_to_reduce
from paredown.core.plan import RunPlan
from paredown.jobs.session import Session
from paredown.manifests.ecosystems import python_name
from paredown.readers.record import entries
from paredown.results.report import ChangedPackage
from paredown.sandbox.scratch import remove
from paredown.sandbox.slot import RunSlot


class _Listing(NamedTuple):
    """The interpreter counts as the first package that is imported."""

    versions: dict[str, str | None]
    """None for the project itself."""
    imported: list[str]


def changed_packages(session: Session, before: RunPlan, after: RunPlan) -> list[ChangedPackage]:
    """Those that are imported come first, in the order of that."""
    listings = _listing(session, after), _listing(session, before)
    now, then = ({python_name(n): v for n, v in each.versions.items()} for each in listings)
    imported = [name for each in listings for name in each.imported]
    installed = sorted((name for each in listings for name in each.versions), key=python_name)
    spellings: dict[str, str] = {}
    for name in (*imported, *installed):
        spellings.setdefault(python_name(name), name)
    return [
        ChangedPackage(name, then.get(key), now.get(key), name in imported)
        for key, name in spellings.items()
        if now.get(key, "") is not None and then.get(key) != now.get(key)
    ]


def _listing(session: Session, plan: RunPlan) -> _Listing:
    """Of the process that imports the most, since a command may start several."""
    found: list[_Listing] = []

    @contextlib.contextmanager
    def listing(slot: RunSlot) -> Iterator[None]:
        (folder := slot.workspace.home / "packages").mkdir()  # sitecustomize.py looks for it
        try:
            yield
            for file in folder.iterdir():
                match list(entries(file.read_text("utf-8"), dict[str, str | None] | str)):
                    case [dict(versions), *names]:
                        found.append(_Listing(versions, [*list(versions)[:1], *names]))
        finally:
            remove(folder)

    session.local.run(plan, session.cancelled, listing)
    if not found:
        raise nothing_to_reduce(
            "no-packages",
            "It passes in the other environment, but its packages cannot be listed: the command "
            "starts no Python, or one that ignores PYTHONPATH. Give `change` the test itself.",
        )
    return max(found, key=lambda each: (len(each.imported), str(each)))
