"""A project's files, of which a version says only what has changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from paredown.core.version import Source, Version
from paredown.languages.registry import language_of
from paredown.syntax.edit import Edit
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.repair import apply_edits


class FileTree:
    def __init__(
        self, sizes: Mapping[str, int], links: Mapping[str, str], read: Callable[[str], bytes]
    ) -> None:
        """A file is read when it is first looked into. Most never are."""
        self.sizes, self.links, self._read = dict(sorted(sizes.items())), links, read
        self._originals: dict[str, Source] = {}
        self._files: dict[str, ParsedFile] = {}

    def paths(self, version: Version, among: Iterable[str] | None = None) -> list[str]:
        """The files that are left, in order."""
        paths = self.sizes if among is None else among
        return [path for path in paths if version.files.get(path, ...) is not None]

    def links_in(self, version: Version) -> dict[str, str]:
        return {path: to for path, to in sorted(self.links.items()) if path not in version.files}

    def source(self, version: Version, path: str) -> Source:
        if path in version.sources:
            return version.sources[path]
        if path not in self._originals:
            self._originals[path] = Source.original(self._read(path))
        return self._originals[path]

    def file(self, version: Version, path: str) -> ParsedFile:
        """A parsed file. The last of each path is cached, so that an edit reparses no other."""
        source, file = self.source(version, path), self._files.get(path)
        if file is None or file.source is not source:
            file = ParsedFile(path, source, language_of(path, source.unreduced))
            self._files[path] = file
        return file

    def edited(self, version: Version, edits: Iterable[Edit]) -> Version | None:
        """The version with these edits, of any files. None if one would no longer parse."""
        by_path, sources = defaultdict(list), {}
        for edit in edits:
            by_path[edit.path].append(edit)
        for path, own in by_path.items():
            file = self.file(version, path)
            sources[path] = source = apply_edits(file, own)
            if not ParsedFile(path, source, file.language).is_as_valid_as(file):
                return None
        return version.with_files(sources)

    def size(self, version: Version) -> tuple[int, int]:
        """Files and links, and bytes."""
        sources, paths = version.sources, self.paths(version)
        size = sum(len(sources[p].text) if p in sources else self.sizes[p] for p in paths)
        return len(paths) + len(self.links_in(version)), size


def folder_of(path: str) -> str:
    """With its slash, and so empty for the root."""
    return path[: path.rfind("/") + 1]
