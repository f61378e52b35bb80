"""Reads a git repository, without letting git write to it, fetch, or run a hook or a filter.

Only plumbing and `log` are used, so that not even the index is refreshed.
"""

import filecmp
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from paredown.core.overlay import Overlay

_SUBMODULE = b"160000"
_NAMES_OF_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_OLDER, _MOST_SEARCHED = (1, 2, 4, 8, 16), 2000
_RELEASE, _RELEASES_BACK = re.compile(r"\d[._]\d|(?:^|[/@_-])[vr]?\d+$"), (1, 2, 4)
_REDIRECTING = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_CONFIG"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"),
    *("GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE"),
)
_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    # Git before 2.45 may not know that one. Its fetch then finds no transport that it may use.
    "GIT_ALLOW_PROTOCOL": "none",
}
_SETTINGS = ("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
_PLAIN_INDEX = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")
_INERT = ("--no-patch", "--no-textconv", "--no-ext-diff", "--no-show-signature")
_LFS_POINTER = re.compile(rb"version https://\S+\n(?:.+\n)*?oid sha256:([0-9a-f]{64})\n")
_LARGEST_POINTER = 1024
_NOT_FETCHED = "this clone lacks some of its files, and paredown never fetches"


class Unavailable(Exception):
    """A commit's files cannot be had without fetching or running something. It says why."""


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

    def releases(self) -> list[Commit]:
        """The latest that led to HEAD, and a few more at doubling distances."""
        order = ("--sort=-version:refname", "--sort=-creatordate", "--format=%(refname:strip=2)")
        tags = os.fsdecode(_git(self.root, "for-each-ref", "--merged=HEAD", *order, "refs/tags"))
        found = self.commits(f"refs/tags/{tag}" for tag in tags.split() if _RELEASE.search(tag))
        distinct = list({commit.id: commit for commit in found}.values())
        chosen = (commit for at, commit in enumerate(distinct, 1) if at in _RELEASES_BACK)
        return [Commit(commit.name.removeprefix("refs/tags/"), commit.id) for commit in chosen]

    def committed(self, path: str) -> bytes:
        """As HEAD stores it. Empty if it does not."""
        return _git(self.root, "cat-file", "blob", f"HEAD:{path}")

    def last_change(self, path: str, first: int, last: int) -> list[Commit]:
        """The commit that last changed these lines of HEAD's file, unless it is very old."""
        lines = f"-L{first},{last}:{path}"
        since = ["HEAD", *(f"^{end.id}" for end in self.commits([f"HEAD~{_MOST_SEARCHED}"])), "--"]
        found = _git(self.root, "log", "-1", "--format=%H", *_INERT, lines, *since).split()[:1]
        return [Commit("the test's last change", os.fsdecode(each)) for each in found]

    def latest(self, since: Commit, *selection: str) -> list[str]:
        """The id, author and subject of the last commit that these options of `log` select."""
        log = (
            "--literal-pathspecs",
            "log",
            "-1",
            "--format=%H%x00%an%x00%s%x00",
            "--encoding=utf-8",
        )
        found = _git(self.root, *log, *_INERT, f"{since.id}..HEAD", *selection)
        return found.decode(errors="replace").split("\0")[:-1]

    def newest_first(self, commits: Iterable[Commit]) -> list[Commit]:
        by_id = {commit.id: commit for commit in reversed(list(commits))}
        found = _git(self.root, "rev-list", "--no-walk", *by_id, "--") if by_id else b""
        return [by_id[each] for each in os.fsdecode(found).split()]

    def paths_changed_since(self, commit: Commit) -> set[str]:
        """Untracked files too. It may include a file that was only touched."""
        options = ("-z", "--no-renames", "--ignore-submodules")
        fields = self._read("diff-index", *options, commit.id, "--").split(b"\0")
        pairs = zip(fields[::2], fields[1::2], strict=False)
        changed = [path for modes, path in pairs if _SUBMODULE not in modes[:14]]
        untracked = self._read("ls-files", "-z", "--others", "--exclude-standard").split(b"\0")
        return {os.fsdecode(p) for p in (*changed, *untracked) if p and not p.endswith(b"/")}

    def ignored(self, paths: Iterable[str]) -> set[str]:
        question, given, tracked = ("check-ignore", "-z", "--stdin"), _joined(paths), set[str]()
        try:
            found = _git(self.root, *question, given=given, check=True)
        except subprocess.CalledProcessError as error:
            if error.returncode == 1:  # none is
                return set()
            # With the index, git gives up at a .gitignore that a sparse, partial clone lacks.
            found, tracked = _git(self.root, *question, "--no-index", given=given), self.tracked()
        return set(map(os.fsdecode, filter(None, found.split(b"\0")))) - tracked

    def tracked(self) -> set[str]:
        return set(map(os.fsdecode, _git(self.root, "ls-files", "-z").split(b"\0")))

    def export(self, commit: Commit, paths: Iterable[str], folder: Path) -> None:
        """Write those of `paths` that the commit has into `folder`, as a checkout would."""
        wanted, listing = set(paths), self._read("ls-tree", "-r", "-z", commit.id).split(b"\0")
        tree = {os.fsdecode(entry.partition(b"\t")[2]): entry for entry in listing}
        entries = {path: tree[path] for path in sorted(wanted & tree.keys())}
        # An index of these alone, since a partial clone may lack the commit's other files.
        index = {"GIT_INDEX_FILE": f"{folder}.index"}
        given = b"".join(entry + b"\0" for entry in entries.values())
        self._read(*_PLAIN_INDEX, "update-index", "-z", "--index-info", given=given, env=index)
        options = ("--all", "--force", f"--prefix={folder.as_posix()}/")
        self._read(*_PLAIN_INDEX, "checkout-index", *options, env=index)
        if not all(os.path.lexists(folder / path) for path in entries):  # old git still exits 0
            raise Unavailable(_NOT_FETCHED)
        if self._filters:
            asked = _joined(entries)
            found = self._read("check-attr", "-z", "--stdin", "filter", given=asked, env=index)
            fields = os.fsdecode(found).split("\0")
            for path, name in zip(fields[::3], fields[2::3], strict=False):
                if name in self._filters and not (folder / path).is_symlink():
                    self._smudge(name, path, folder / path)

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

    def _smudge(self, name: str, path: str, file: Path) -> None:
        """Do what the filter would to a file as git stores it, where that needs no program."""
        today = self.root / path
        if today.is_file() and filecmp.cmp(file, today, shallow=False):
            return
        if name == "lfs":
            is_small = file.stat().st_size < _LARGEST_POINTER
            if is_small and (pointer := _LFS_POINTER.match(file.read_bytes())):
                oid = pointer[1].decode()
                store = self.common_folder / self._config.get("lfs.storage", "lfs") / "objects"
                if not (content := store / oid[:2] / oid[2:4] / oid).is_file():
                    raise Unavailable(f"Git LFS has not fetched its {path}")
                shutil.copyfile(content, file)
        elif self._config.get(f"filter.{name}.process") or (
            self._config.get(f"filter.{name}.smudge", "") not in ("", "cat")
        ):
            raise Unavailable(f"its {path} needs the git filter `{name}`, which is never run")

    @cached_property
    def _config(self) -> dict[str, str]:
        """What git's configuration says of filters."""
        found = _git(self.root, "config", "-z", "--get-regexp", r"^(filter\..*\.|lfs\.storage$)")
        return dict(entry.partition("\n")[::2] for entry in os.fsdecode(found).split("\0"))

    @property
    def _filters(self) -> set[str]:
        keys = (key for key in self._config if key.startswith("filter."))
        return {key.partition(".")[2].rpartition(".")[0] for key in keys}

    def _read(
        self, *arguments: str, given: bytes = b"", env: Mapping[str, str] | None = None
    ) -> bytes:
        """For a command that reads trees or files. Half an answer would make files seem absent."""
        # A filter may do anything: that of Git LFS downloads into .git, and installs hooks.
        off = ("clean=", "smudge=", "process=", "required=false")
        settings = (w for n in self._filters for key in off for w in ("-c", f"filter.{n}.{key}"))
        try:
            return _git(self.root, *settings, *arguments, given=given, env=env, check=True)
        except subprocess.CalledProcessError as error:
            is_partial = any(self.common_folder.glob("objects/pack/*.promisor"))
            said = os.fsdecode(error.stderr).strip().rpartition("\n")[2]
            raise Unavailable(_NOT_FETCHED if is_partial else f"git says: {said}") from None


def _joined(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def _git(
    folder: Path,
    *arguments: str,
    given: bytes = b"",
    env: Mapping[str, str] | None = None,
    check: bool = False,
) -> bytes:
    """What git printed. Without git, or outside a repository, that is nothing."""
    try:
        return subprocess.run(
            ["git", *_SETTINGS, *arguments],
            cwd=folder,
            env={**without_git_variables(os.environ), **_VARIABLES, **(env or {})},
            input=given,
            capture_output=True,
            check=check,
        ).stdout
    except FileNotFoundError:
        return b""
