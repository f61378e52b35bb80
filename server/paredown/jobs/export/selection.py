"""Which of a project's files may be exported, and why the others are left out."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import filterfalse

from paredown.jobs.privacy.credentials import is_named_like_credentials
from paredown.jobs.privacy.rules import further_rules
from paredown.jobs.session import Session
from paredown.passes.project.tree import folder_of
from paredown.results.report import LeftOut, LeftOutReason
from paredown.sandbox.links import Links
from paredown.sandbox.snapshot import matcher

_HISTORY = (".git", ".hg", ".svn")
_GIT_SETTINGS = re.compile(r"\.git/(?:(?:modules|worktrees)/.*/)?(?:config[^/]*|credentials)")
_BUILT_BESIDE = {
    "target": r"pom\.xml|Cargo\.toml",
    "build": r"(?:build|settings)\.gradle(?:\.kts)?",
    ".gradle": r"(?:build|settings)\.gradle(?:\.kts)?",
    "obj": r"[^/]*\.(?:cs|fs|vb)proj",
    "bin": r"[^/]*\.(?:cs|fs|vb)proj",
}


class Selection:
    def __init__(self, session: Session, generated: Collection[str] = ()) -> None:
        """`generated` is source that git ignores, and that the code cannot do without."""
        self._project, self._snapshot = project, snapshot = session.project, session.snapshot
        self._is_kept = matcher(project.options.keep)
        self._named = {p.rstrip("/*").rpartition("/")[2] for p in project.options.keep}
        self._privacy, self._generated = session.privacy, generated
        self._own_config = session.adapter.unsaved.get(".git/config")
        self._further = [
            further_rules(project, snapshot.files, f) for f in project.options.ignore_file
        ]
        sizes = {path: stamp.size for path, stamp in snapshot.files.items()}
        sizes |= {path: len(text) for path, text in project.unsaved.items() if path in sizes}
        sizes |= {project.file: len(project.read(project.file))} if project.file else {}
        targets = Links(snapshot).targets
        reasons = {path: self._reason(path, size) for path, size in sizes.items()}
        self._installed = [*snapshot.shared, *filter(self._leads_to_packages, snapshot.links)]
        links = [path for path in snapshot.links if path not in self._installed]
        reasons |= {path: self._link_reason(path, targets[path]) for path in links}
        # A build's cache is linked to like a dependency folder, but nobody could install it.
        reasons |= {
            path: "built" for path in snapshot.shared if path.rpartition("/")[2] == "target"
        }

        self.withheld = {path: reason for path, reason in reasons.items() if reason}
        """What a copy has, and the export must do without."""
        self.sizes = {path: size for path, size in sizes.items() if path not in self.withheld}
        self.links = {p: targets[p] for p in links if p not in self.withheld}
        self.links |= dict(self._links_to_workspaces(targets))
        self.kept = {path for path in (*self.sizes, *self.links) if self._is_kept(path)}

    @cached_property
    def generated(self) -> list[str]:
        """The generated source that is withheld only because git ignores it."""
        ignored = (path for path, reason in self.withheld.items() if reason == "ignored")
        return [p for p in ignored if not self._is_ruled_out(p) and self._privacy.is_generated(p)]

    @cached_property
    def history(self) -> dict[str, bytes]:
        """The files of .git, if it is kept by name. Its configuration may hold a token."""
        root = self._project.root
        if ".git" not in self._named or not (root / ".git").is_dir():
            return {}
        files = (file for file in (root / ".git").rglob("*") if file.is_file())
        found = {
            path: file.read_bytes()
            for file in files
            for path in [file.relative_to(root).as_posix()]
            if not (file.is_symlink() or _GIT_SETTINGS.fullmatch(path))
        }
        config = self._own_config if isinstance(self._own_config, bytes) else b""
        return {".git/refs/heads/.keep": b"", ".git/config": config, **found}

    @cached_property
    def placeholders(self) -> dict[str, bytes]:
        """A file for each empty folder, which no repository could hold otherwise."""
        snapshot = self._snapshot
        inside = (*snapshot.files, *snapshot.links, *snapshot.shared, *snapshot.folders)
        occupied = {path.rpartition("/")[0] for path in inside}
        return {f"{folder}/.gitkeep": b"" for folder in snapshot.folders if folder not in occupied}

    @cached_property
    def left_out(self) -> list[LeftOut]:
        """A folder stands for its files, where all of them are left out for the same reason."""
        snapshot, is_ignored = self._snapshot, matcher(self._project.options.ignore)
        reasons: dict[str, LeftOutReason] = dict.fromkeys(self._installed, "installed")
        reasons |= dict.fromkeys(snapshot.special, "special")
        for path in snapshot.skipped:
            if path.rpartition("/")[2] in _HISTORY:
                reasons |= {} if path == ".git" and self.history else {path: "history"}
            else:
                reasons[path] = "ignored" if is_ignored(path) or is_ignored(f"{path}/") else "built"
        return self._summed_up(reasons | self.withheld)

    def _summed_up(self, reasons: Mapping[str, LeftOutReason]) -> list[LeftOut]:
        occupied = {folder for path in (*self.sizes, *self.links) for folder in _folders(path)}
        found = set()
        for path, reason in reasons.items():
            empty = (folder[:-1] for folder in _folders(path) if folder not in occupied)
            found.add((next(empty, path) if reason in ("ignored", "built") else path, reason))
        return [LeftOut(path, reason) for path, reason in sorted(found)]

    def _reason(self, path: str, size: int) -> LeftOutReason | None:
        if path == self._project.file or path in self._generated:
            return None
        if not self._is_kept(path):
            if any(folder in self._build_folders for folder in _folders(path)):
                return "built"
            if self._is_ruled_out(path):
                return "ignored"
        if self._privacy.is_ignored(path) and not self._is_asked_for(path):
            return "secret" if is_named_like_credentials(path) else "ignored"
        if not self._privacy.is_named(path) and self._privacy.is_secret(
            path, None if size else b""
        ):
            return "secret"
        return None if size == 0 or os.access(self._project.root / path, os.R_OK) else "special"

    def _is_asked_for(self, path: str) -> bool:
        """By its name, or by that of a folder which holds only what git ignores."""
        if not self._is_kept(path):
            return False
        own = (folder[:-1] for folder in _folders(path) if folder not in self._public_folders)
        names = (each.rpartition("/")[2] for each in (path, *own))
        return not self._named.isdisjoint(names)

    def _is_ruled_out(self, path: str) -> bool:
        return any(rules.exclude(path) for rules in self._further)

    def _leads_to_packages(self, link: str) -> bool:
        is_environment = os.path.exists(self._project.root / link / "pyvenv.cfg")
        return is_environment or link.rpartition("/")[2] == "node_modules"

    def _link_reason(self, path: str, target: str) -> LeftOutReason | None:
        return "link" if os.path.isabs(target) else self._reason(path, 0)

    def _links_to_workspaces(self, targets: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        """With these a workspace runs as it is, before anything has been installed."""
        for path, target in targets.items():
            if path not in self._snapshot.links and not os.path.isabs(target):
                place = posixpath.normpath(folder_of(path) + target)
                if place in self.sizes or f"{place}/package.json" in self.sizes:
                    yield path, target

    @cached_property
    def _public_folders(self) -> set[str]:
        paths = filterfalse(self._privacy.is_set_apart, self._snapshot.files)
        public = (path for path in paths if not self._is_ruled_out(path))
        return {folder for path in public for folder in _folders(path)}

    @cached_property
    def _build_folders(self) -> set[str]:
        return {
            f"{folder_of(path)}{name}/"
            for name, manifest in _BUILT_BESIDE.items()
            for pattern in [re.compile(f"(?:^|/)(?:{manifest})$")]
            for path in filter(pattern.search, self._snapshot.files)
        }


def _folders(path: str) -> list[str]:
    """Those above it, the outermost first."""
    return [path[: at + 1] for at, character in enumerate(path) if character == "/"]
