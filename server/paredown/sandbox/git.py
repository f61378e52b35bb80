"""Reads a git repository. Only plumbing is used, so that not even the index is refreshed."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from paredown.sandbox.copy import Overlay

_SUBMODULE = b"160000"
_NAMES_OF_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_OLDER = (1, 2, 4, 8, 16)
_REDIRECTING = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_CONFIG"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"),
    *("GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE"),
)


def without_git_variables(env: Mapping[str, str]) -> dict[str, str]:
    """Inside a git hook these would lead a test's git commands to the real repository."""
    return {name: value for name, value in env.items() if name not in _REDIRECTING}


@dataclass(frozen=True)
class Commit:
    name: str
    id: str


@dataclass(frozen=True)
class Repository:
    root: Path
    own_folder: Path
    common_folder: Path
    """Differs from `own_folder` in a linked work tree."""

    @classmethod
    def around(cls, folder: Path) -> "Repository | None":
        found = _git(folder, "rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir")
        paths = [(folder / os.fsdecode(line)).resolve() for line in found.splitlines()]
        return cls(*paths) if len(paths) == 3 else None

    def commits(self, names: Iterable[str]) -> list[Commit]:
        """Those of the names that stand for a commit."""
        names = [name for name in names if "\n" not in name]
        question = os.fsencode("".join(f"{name}^{{commit}}\n" for name in names))
        answers = os.fsdecode(_git(self.root, "cat-file", "--batch-check", given=question)).split(
            "\n"
        )
        return [
            Commit(name, words[0])
            for name, words in zip(names, map(str.split, answers), strict=False)
            if len(words) == 3 and words[1] == "commit"
        ]

    def likely_baselines(self) -> list[Commit]:
        """HEAD, the merge base with the default branch, then older ones at doubling distances."""
        line = self.commits(["HEAD", *(f"HEAD~{distance}" for distance in _OLDER)])
        for branch in self.commits(_NAMES_OF_DEFAULT_BRANCHES)[:1] if line else ():
            if base := _git(self.root, "merge-base", "HEAD", branch.id).decode().strip():
                line.insert(1, Commit(f"the merge base with {branch.name}", base))
        return [c for at, c in enumerate(line) if all(c.id != other.id for other in line[:at])]

    def paths_changed_since(self, commit: Commit) -> set[str]:
        """Untracked files too. It may include a file that was only touched."""
        fields = _git(self.root, "diff-index", "-z", "--no-renames", commit.id, "--").split(b"\0")
        pairs = zip(fields[::2], fields[1::2], strict=False)
        changed = [path for modes, path in pairs if _SUBMODULE not in modes[:14]]
        untracked = _git(self.root, "ls-files", "-z", "--others", "--exclude-standard").split(b"\0")
        return {os.fsdecode(p) for p in (*changed, *untracked) if p and not p.endswith(b"/")}

    def ignored(self, paths: Iterable[str]) -> set[str]:
        found = _git(self.root, "check-ignore", "-z", "--stdin", given=_joined(paths))
        return set(map(os.fsdecode, filter(None, found.split(b"\0"))))

    def tracked(self) -> set[str]:
        return set(map(os.fsdecode, _git(self.root, "ls-files", "-z").split(b"\0")))

    def export(self, commit: Commit, paths: Iterable[str], folder: Path) -> None:
        """Write those of `paths` that the commit has into `folder`, as a checkout would."""
        index = {"GIT_INDEX_FILE": f"{folder}.index"}
        _git(self.root, "-c", "core.splitIndex=false", "read-tree", commit.id, env=index)
        options = ("--force", "--quiet", "-z", "--stdin", f"--prefix={folder.as_posix()}/")
        _git(self.root, "checkout-index", *options, given=_joined(paths), env=index)

    def private_metadata(self) -> Overlay:
        """A `.git` for a copy. It borrows the objects, and shares nothing that git writes to."""
        refs = _git(self.root, "for-each-ref", "--format=%(objectname) %(refname)")
        config = b"[core]\n\trepositoryformatversion = 0\n"
        if refs.find(b" ") == 64:
            config = (
                b"[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = sha256\n"
            )
        files: dict[str, bytes | Path] = {
            "config": config,
            "packed-refs": refs,
            "refs/heads/.keep": b"",
            "objects/info/alternates": os.fsencode(self.common_folder / "objects") + b"\n",
        }
        copied = (
            self.own_folder / "HEAD",
            self.own_folder / "index",
            *self.own_folder.glob("sharedindex.*"),
            self.common_folder / "shallow",
        )
        files |= {file.name: file.read_bytes() for file in copied if file.is_file()}
        if (self.common_folder / "reftable").is_dir():  # then the file HEAD is a dummy
            branch = _git(self.root, "symbolic-ref", "--quiet", "HEAD")
            files["HEAD"] = b"ref: " + branch if branch else _git(self.root, "rev-parse", "HEAD")
        return {f".git/{path}": content for path, content in files.items()}


def _joined(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def _git(
    folder: Path, *arguments: str, given: bytes = b"", env: Mapping[str, str] | None = None
) -> bytes:
    """What git printed. Without git, or outside a repository, that is nothing."""
    try:
        return subprocess.run(
            ["git", "-c", "core.fsmonitor=false", *arguments],
            cwd=folder,
            env={**without_git_variables(os.environ), "GIT_OPTIONAL_LOCKS": "0", **(env or {})},
            input=given,
            capture_output=True,
            check=False,
        ).stdout
    except FileNotFoundError:
        return b""
