"""What the remaining code needs of the manifests. No run can tell: the packages are installed."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, cached_property

from paredown.core.encoding import for_display
from paredown.core.version import Patch, Version
from paredown.manifests.ecosystems import PYTHON, Ecosystem, InstalledPackage
from paredown.manifests.table import LOCK_FILE, EntryRole, ManifestEntry, entries, format_of
from paredown.passes.project.tree import FileTree, folder_of
from paredown.syntax.parsed import ParsedFile

_CONFIGURATION = re.compile(r"(?:\.(?:sh|ini|cfg)|rc(?:\.json)?|config[^/]*\.json|Makefile)$")
_WORD = re.compile(r"@?\w[\w./-]*")
_FIXED = (EntryRole.NAME, EntryRole.PARENT)

Installed = Callable[[Ecosystem, str, str], InstalledPackage]
"""By the manifest's folder and the package's name."""


@dataclass(frozen=True)
class Manifests:
    tree: FileTree
    command: Sequence[str] = ()
    installed: Installed = lambda ecosystem, folder, name: InstalledPackage()
    vital: Collection[str] = ()
    """Files that the failure is known to need."""

    @cached_property
    def includers(self) -> dict[str, list[str]]:
        """Every manifest of the original, with those that include it."""
        found: dict[str, list[str]] = {path: [] for path in self.tree.sizes if format_of(path)}
        pending = [path for path in found if path.endswith((".txt", ".in"))]
        while pending:
            for entry in self.entries(Version(), path := pending.pop()):
                other = _resolved(path, entry)
                if entry.role is EntryRole.INCLUDE and other in self.tree.sizes:
                    if other not in found:
                        pending.append(other)
                    found.setdefault(other, []).append(path)
        return found

    def entries(self, version: Version, path: str) -> list[ManifestEntry]:
        return self.tree.file(version, path).fact(entries)

    def spared(self, version: Version, going: set[str]) -> set[str]:
        """Those of `going` that say what the rest needs."""
        doubtful, spared = going & self.includers.keys(), set[str]()
        staying = [path for path in self.tree.paths(version) if path not in going]
        while doubtful:
            needs = Needs(self, version, [*staying, *sorted(spared)])
            if not (more := set(filter(needs.wants, doubtful))):
                break
            doubtful, spared = doubtful - more, spared | more
        return spared


class Needs:
    """Of the files in `paths`."""

    def __init__(self, manifests: Manifests, version: Version, paths: Sequence[str]) -> None:
        self._manifests, self._version, self._paths = manifests, version, paths
        self._left = [path for path in paths if path in manifests.includers]

    def removable(self, path: str) -> list[ManifestEntry]:
        """The entries that nothing needs, in source order. One may hold others."""
        fixed = [entry for entry in self._entries(path) if entry.role in _FIXED]
        needed = (*fixed, *self._test_scripts(path), *self._needed(path, own_text=True))
        held = [entry.edit.spans[0] for entry in needed]
        return [
            entry
            for entry in self._entries(path)
            for start, end in entry.edit.spans
            if not any(start <= first and last <= end for first, last in held)
        ]

    def wants(self, path: str) -> bool:
        if self._test_scripts(path) and self._is_vital(path):
            return True
        return bool(self._needed(path, own_text=False)) or self._is_depended_on(path)

    def _test_scripts(self, path: str) -> list[ManifestEntry]:
        """`test`, which is what anybody will try first, and the scripts that it names."""
        scripts = [entry for entry in self._entries(path) if entry.role is EntryRole.SCRIPT]
        found = [entry for entry in scripts if entry.name == "test"]
        for start, end in (entry.edit.spans[0] for entry in found):  # it grows
            words = re.findall(r"\w[\w:.*-]*", for_display(self._file(path).text[start:end]))
            named = (s for s in scripts if any(fnmatchcase(s.name, word) for word in words))
            found += [entry for entry in named if entry not in found]
        return found

    def _needed(
        self, path: str, own_text: bool, seen: frozenset[str] = frozenset()
    ) -> list[ManifestEntry]:
        ecosystem, found = _ecosystem(path), self._entries(path)
        names = [
            ecosystem.name(entry.name) for entry in found if entry.role is EntryRole.DEPENDENCY
        ]
        used = self._used(path, names, own_text) if names else set()

        def is_needed(entry: ManifestEntry) -> bool:
            other = _resolved(path, entry)
            if entry.role is EntryRole.INCLUDE:
                is_new = other in self._left and other not in seen
                return is_new and bool(self._needed(other, own_text, seen | {path}))
            if entry.role is EntryRole.MEMBER:
                members = (p for p in self._left if fnmatchcase(posixpath.dirname(p) or ".", other))
                return any(self._is_vital(p) or self._is_depended_on(p) for p in members)
            return entry.role is EntryRole.DEPENDENCY and ecosystem.name(entry.name) in used

        return list(filter(is_needed, found))

    def _used(self, path: str, names: Iterable[str], own_text: bool) -> set[str]:
        ecosystem, scopes = _ecosystem(path), self._scopes(path)
        near = [other for other in self._paths if other.startswith(scopes)]
        if not any(other.endswith(ecosystem.suffixes) for other in near):
            return set()
        words = {w for part in self._manifests.command for w in re.findall(r"[\w@.-]+", part)}
        for other in near:
            is_manifest = own_text and other.endswith("package.json")
            if is_manifest or (_CONFIGURATION.search(other) and not LOCK_FILE.search(other)):
                words |= self._file(other).fact(_words_beside_dependencies)
        installed = self._manifests.installed
        declared = {name: installed(ecosystem, folder_of(path), name) for name in names}
        named = {name for name, it in declared.items() if {name, *it.provides} & words}
        return ecosystem.match(declared, self._imports(ecosystem, near) | named) | named

    def _is_vital(self, path: str) -> bool:
        folder, suffixes = folder_of(path), _ecosystem(path).suffixes
        return any(p.startswith(folder) and p.endswith(suffixes) for p in self._manifests.vital)

    def _is_depended_on(self, path: str) -> bool:
        """Whether another package of the project declares or imports this one."""
        ecosystem, folder = _ecosystem(path), folder_of(path)
        own = [ecosystem.name(e.name) for e in self._entries(path) if e.role is EntryRole.NAME]
        others = [p for p in self._left if p != path and _ecosystem(p) is ecosystem] if own else []
        for entry in (entry for other in others for entry in self._entries(other)):
            is_use = entry.role in (EntryRole.DEPENDENCY, EntryRole.PARENT)
            if is_use and ecosystem.name(entry.name).rpartition(":")[2] in own:
                return True
        outside = [p for p in self._paths if not p.startswith(folder)] if own else []
        return not self._imports(ecosystem, outside).isdisjoint(own)

    def _imports(self, ecosystem: Ecosystem, paths: Iterable[str]) -> set[str]:
        code = (path for path in paths if path.endswith(ecosystem.suffixes))
        return {name for path in code for name in self._file(path).fact(_finder(ecosystem))}

    def _scopes(self, path: str, seen: frozenset[str] = frozenset()) -> tuple[str, ...]:
        """The folders whose code it serves."""
        own = re.sub(r"(?<![^/])requirements/$", "", folder_of(path))
        includers = (other for other in self._manifests.includers[path] if other not in seen)
        return own, *(scope for other in includers for scope in self._scopes(other, seen | {path}))

    def _entries(self, path: str) -> list[ManifestEntry]:
        return self._manifests.entries(self._version, path)

    def _file(self, path: str) -> ParsedFile:
        return self._manifests.tree.file(self._version, path)


@cache
def _finder(ecosystem: Ecosystem) -> Callable[[ParsedFile], set[str]]:
    """Always the same one, since a file remembers its facts by the function."""
    return lambda file: ecosystem.imports(for_display(file.text))


def _ecosystem(path: str) -> Ecosystem:
    return form.ecosystem if (form := format_of(path)) else PYTHON


def _resolved(path: str, entry: ManifestEntry) -> str:
    name = entry.name.lstrip(":").replace(":", "/").replace("\\", "/")
    return posixpath.normpath(folder_of(path) + name)


def _words_beside_dependencies(file: ParsedFile) -> set[str]:
    """The words outside its dependencies: scripts and settings name the tools they need."""
    found = file.fact(entries) if format_of(file.path) else []
    names = (
        entry.edit.spans[0]
        for entry in found
        if entry.role in (EntryRole.DEPENDENCY, EntryRole.NAME)
    )
    text = file.source.patched(Patch(*span) for span in names).text
    return set(_WORD.findall(for_display(text)))
