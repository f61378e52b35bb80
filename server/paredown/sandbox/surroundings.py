"""What stands above a copy: links to what stands above the project, such as `../shared`.

Only the write guard keeps runs from changing the real files through them.
"""

import contextlib
import os
from itertools import islice
from pathlib import Path

from paredown.sandbox.scratch import is_scratch, remove
from paredown.sandbox.snapshot import LEFT_OUT

_LEVELS, _MOST_ENTRIES = 3, 1000


class Surroundings:
    def __init__(self, project: Path, are_shown: bool) -> None:
        folders = project.parents[:_LEVELS] if are_shown else ()
        self.way = Path(*project.parts[-len(folders) :] if folders else [project.name or "root"])
        """To a copy's root, by the project's own names, which some tests look for."""
        self._links = [_entries(folder) for folder in folders] or [{}]
        for links, own in zip(self._links, reversed(self.way.parts), strict=True):
            links.pop(own, None)

    def shows(self, path: Path) -> bool:
        """For a path outside the project."""
        return any(path.is_relative_to(to) for links in self._links for to in links.values())

    def hide(self, root: Path) -> None:
        """Until they are next laid."""
        for links, folder in zip(self._links, root.parents, strict=False):
            for name in links:
                remove(folder / name)

    def lay(self, root: Path) -> None:
        """Around a copy, in place of all that runs have left there. Its parents must be folders."""
        for links, folder, own in zip(
            self._links, root.parents, self.way.parts[::-1], strict=False
        ):
            if folder.stat().st_mtime_ns:  # which any change of its entries would set
                for name in set(os.listdir(folder)) - {own}:
                    remove(folder / name)
                for name, target in links.items():
                    os.symlink(target, f"{folder}/{name}")
                os.utime(folder, ns=(0, 0))


def _entries(folder: Path) -> dict[str, str]:
    """None of a folder so crowded that linking them would hold up every copy."""
    with contextlib.suppress(OSError), os.scandir(folder) as listing:
        if len(entries := list(islice(listing, _MOST_ENTRIES + 1))) <= _MOST_ENTRIES:
            wanted = (e for e in entries if e.name not in LEFT_OUT and not is_scratch(e.path))
            return {entry.name: entry.path for entry in wanted}
    return {}
