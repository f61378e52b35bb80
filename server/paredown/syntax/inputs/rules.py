"""What can be done to a version whose files are inputs."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from paredown.core.version import Source, Version
from paredown.syntax.edit import Batch, Edit
from paredown.syntax.focus import Focus, Subject
from paredown.syntax.inputs import details, inlining, rewrites, structure, text
from paredown.syntax.inputs.context import Input
from paredown.syntax.inputs.keeping import Kept
from paredown.syntax.inputs.names import WORD
from paredown.syntax.inputs.view import View
from paredown.syntax.language import Language
from paredown.syntax.languages import language_of
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.passes import cut
from paredown.syntax.repair import patches_for

_STAGES: Sequence[Callable[[Input], Iterator[Batch]]] = (
    structure.guesses,
    rewrites.deep_nesting,
    structure.items,
    details.lines,
    structure.comments,
    rewrites.hoisting,
    structure.parts,
    rewrites.expressions,
    structure.unlikely_items,
    inlining.variables,
    inlining.functions,
    inlining.parameters,
    rewrites.any_child,
    details.tokens,
    details.strings,
    details.plain_text,
)
"""Coarse to fine, and the likelier edits first. Every file has a stage before any has the next."""


@dataclass(frozen=True)
class _Start:
    """What is known of a file from its original."""

    parsed: bool
    kept: Kept


@dataclass(frozen=True)
class InputRules:
    original: Version
    paths: Sequence[str]
    focus: Focus
    languages: Mapping[str, Language]
    _views: dict[str, View] = field(default_factory=dict, compare=False)
    _starts: dict[str, _Start] = field(default_factory=dict, compare=False)

    def __call__(self, version: Version) -> "InputMoves":
        return InputMoves(self, version)

    def view(self, path: str, source: Source) -> View:
        """The last one of each file is kept, so that an edit of one does not reparse the others."""
        if (view := self._views.get(path)) is None or view.source is not source:
            view = self._views[path] = self.new_view(path, source)
        return view

    def new_view(self, path: str, source: Source) -> View:
        return View(path, source, self.language_of(path))

    def language_of(self, path: str) -> Language:
        return self.languages.get(path) or language_of(path, self.original.sources[path].unreduced)

    def start(self, path: str) -> _Start:
        if path not in self._starts:
            file = self.view(path, self.original.sources[path]).file
            settings = [node.byte_range for node in Subject(file, self.focus).settings]
            self._starts[path] = _Start(file.parses, Kept(file, settings))
        return self._starts[path]


def input_rules(
    original: Version,
    paths: Sequence[str],
    focus: Focus | None = None,
    languages: Mapping[str, Language] | None = None,
) -> InputRules:
    """How the files in `paths` may be edited. `languages` overrides what their names say."""
    return InputRules(original, paths, focus or Focus(), languages or {})


def input_size(version: Version) -> tuple[int, ...]:
    """Files and bytes."""
    return len(version.sources), sum(len(source.text) for source in version.sources.values())


class InputMoves:
    def __init__(self, rules: InputRules, version: Version) -> None:
        self._rules, self._version = rules, version
        present = (path for path in rules.paths if version.contents.get(path))
        self._paths = sorted(present, key=lambda path: -len(version.sources[path].text))
        self._inputs: dict[str, Input] = {}

    def batches(self) -> Iterator[Batch]:
        for path in self._paths:
            it = self._input(path)
            if it.language.is_rows:
                for find in it.language.support_passes:
                    yield from find(Subject(it.file, it.focus))
            elif len(self._rules.paths) > 1:
                yield self._allowed(Batch("files", [cut(it.file, text.whole(it.file), "file")]))
        for stage in _STAGES:
            for it in map(self._input, self._paths):
                if not it.language.is_rows:
                    yield from (self._allowed(batch) for batch in stage(it) if batch.edits)

    def objection(self, edit: Edit) -> str | None:
        """Why an edit from elsewhere is never run."""
        return None if self._allowed(Batch("", [edit])).edits else "a keep comment protects it"

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        """Without `sweep` this is the last lap, in which unlikely edits get their run too."""
        path = edits[0].path
        it, start = self._input(path), self._rules.start(path)
        if sweep and structure.empties_data(it, list(edits)):
            return None
        if sweep:
            edits = [*edits, *start.kept.untouched_by(it.file, it.orphans(edits))]
        source = it.view.patched(patches_for(it.file, edits))
        if sweep and len(self._rules.paths) == 1 and not source.text.strip():
            return None
        file = self._rules.new_view(path, source).file
        if not (start.kept.is_in(file) and it.admits(file)):
            return None
        return self._version.with_files({path: source})

    def _input(self, path: str) -> Input:
        if path not in self._inputs:
            parsed = self._rules.start(path).parsed
            view = self._rules.view(path, self._version.sources[path])
            is_wanted = partial(self._is_wanted, view.file)
            self._inputs[path] = Input(view, self._rules.focus, parsed, is_wanted)
        return self._inputs[path]

    def _allowed(self, batch: Batch) -> Batch:
        """Less the edits that touch protected text."""
        path = batch.edits[0].path
        kept, file = self._rules.start(path).kept, self._input(path).file
        return replace(batch, edits=kept.untouched_by(file, batch.edits))

    def _is_wanted(self, file: ParsedFile, name: bytes) -> bool:
        return len(self._paths) > 1 and self._files_with[name] > (name in file.fact(_words))

    @cached_property
    def _files_with(self) -> Counter[bytes]:
        files = (self._input(path).file for path in self._paths)
        return Counter(word for file in files for word in file.fact(_words))


def _words(file: ParsedFile) -> frozenset[bytes]:
    return frozenset(WORD.findall(file.text))
