"""The code as it was when a test failed. Once that is fixed, it proves a regression test."""

import contextlib
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from paredown.core.errors import ParedownError
from paredown.sandbox.git import Commit, Repository, Unavailable

BEFORE_THE_FIX = "the-code-before-the-fix"
_MOST_BYTES = 8 * 2**20


@dataclass(frozen=True)
class CodeWithTheBug:
    root: Path
    commit: Commit | None
    files: Mapping[str, bytes | None]
    """Those that differ from the commit, or else all of them. None is one that is gone."""

    @classmethod
    def of(cls, root: Path, test: Path, unsaved: Mapping[str, str]) -> "CodeWithTheBug | None":
        """None if there is too much to keep in memory."""
        with contextlib.suppress(OSError, ParedownError, Unavailable):
            repository = Repository.around(root)
            commit = next(iter(repository.commits(["HEAD"])), None) if repository else None
            paths = repository.paths_changed_since(commit) if repository and commit else _all(root)
            present = [path for path in paths if (root / path).is_file()]
            if sum((root / path).stat().st_size for path in present) <= _MOST_BYTES:
                files = dict.fromkeys(paths) | {p: (root / p).read_bytes() for p in present}
                for file, text in ((Path(name), text) for name, text in unsaved.items()):
                    if file.is_relative_to(root):
                        files[file.relative_to(root).as_posix()] = text.encode(errors="replace")
                return cls(root, commit, {p: files[p] for p in files if root / p != test})
        return None

    def as_broken(self, scratch: Path) -> str:
        """The commit, if the bug was committed. Otherwise a folder, which is made in `scratch`."""
        if self.commit and not self.files:
            return self.commit.id[:12]
        folder = Path(tempfile.mkdtemp(dir=scratch), BEFORE_THE_FIX)
        if self.commit and (repository := Repository.around(self.root)):
            today, changed = _all(self.root), repository.paths_changed_since(self.commit)
            for path in today - changed - repository.ignored(today):
                shutil.copy(self.root / path, _made_room_for(folder / path))
            repository.export(self.commit, changed, folder)
        for path, content in self.files.items():
            file = _made_room_for(folder / path)
            if file.is_symlink() or content is None:  # nothing is written through a link
                file.unlink(missing_ok=True)
            if content is not None:
                file.write_bytes(content)
                with contextlib.suppress(FileNotFoundError):
                    shutil.copymode(self.root / path, file)
        return str(folder)


def _all(root: Path) -> set[str]:
    from paredown.sandbox.snapshot import take_snapshot  # slow to import

    return set(take_snapshot(root).files)


def _made_room_for(file: Path) -> Path:
    """A folder that the commit has as a link becomes a real one, or files would land elsewhere."""
    for folder in file.parents:
        if folder.name == BEFORE_THE_FIX:
            break
        if folder.is_symlink():
            folder.unlink()
    file.parent.mkdir(parents=True, exist_ok=True)
    return file
