"""What can be done to a version whose files are inputs."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from tree_sitter import Node

from paredown.analysis.keep import Keep, KeepSet
from paredown.analysis.observations import Observations
from paredown.analysis.settings import settings_of
from paredown.analysis.spelling import WORD
from paredown.analysis.subject import Subject
from paredown.core.version import Source, Version
from paredown.languages.registry import language_of
from paredown.passes import rows
from paredown.passes.inputs import details, inlining, rewrites, structure, text
from paredown.passes.inputs.context import Input
from paredown.passes.inputs.notebook import NotebookView
from paredown.passes.inputs.view import InputView
from paredown.syntax.edit import Batch, Edit, Key
from paredown.syntax.language import Language
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.repair import patches_for
from paredown.syntax.rewriting import cut

InputPass = Callable[[Input], Iterator[Batch]]

STAGES: Sequence[InputPass] = (
    structure.guesses,
    rewrites.deep_nesting,
    structure.items,
    details.lines,
    structure.comments,
    structure.chains,
    rewrites.hoisting,
    structure.parts,
    rewrites.expressions,
    structure.unlikely_items,
    inlining.variables,
    inlining.functions,
    inlining.parameters,
    rewrites.any_child,
    details.single_lines,
    details.tokens,
    details.strings,
    details.needed_comments,
    details.plain_text,
)
"""Coarse to fine, and the likelier edits first. Every file has a stage before any has the next."""


@dataclass(frozen=True)
class _Start:
    """What is known of a file from its original."""

    parsed: bool
    keep_set: KeepSet


@dataclass(frozen=True)
class InputRules:
    original: Version
    paths: Sequence[str]
    seen: Observations
    languages: Mapping[str, Language]
    stages: Sequence[InputPass] = STAGES
    _views: dict[str, InputView] = field(default_factory=dict, compare=False)
    _starts: dict[str, _Start] = field(default_factory=dict, compare=False)

    def __call__(self, version: Version) -> "InputMoves":
        return InputMoves(self, version)

    def view(self, path: str, source: Source) -> InputView:
        """A file as the passes see it. The last is cached, so that an edit reparses no other."""
        if (view := self._views.get(path)) is None or view.source is not source:
            view = self._views[path] = self.new_view(path, source)
        return view

    def new_view(self, path: str, source: Source) -> InputView:
        language = self.language_of(path)
        return NotebookView.of(path, source, language) or InputView(path, source, language)

    def language_of(self, path: str) -> Language:
        return self.languages.get(path) or language_of(path, self.original.sources[path].unreduced)

    def start(self, path: str) -> _Start:
        if path not in self._starts:
            file = self.view(path, self.original.sources[path]).file
            pinned = [*settings_of(Subject(file, self.seen)), *_heads(file)]
            keep_set = KeepSet(file, [(Keep.PINNED, [node.byte_range for node in pinned])])
            self._starts[path] = _Start(file.parses, keep_set)
        return self._starts[path]


def input_rules(
    original: Version,
    paths: Sequence[str],
    seen: Observations | None = None,
    languages: Mapping[str, Language] | None = None,
) -> InputRules:
    """How the files in `paths` may be edited. `languages` overrides what their names say."""
    return InputRules(original, paths, seen or Observations(), languages or {})


def input_size(version: Version) -> tuple[int, ...]:
    """Files and bytes."""
    return len(version.sources), sum(len(source.text) for source in version.sources.values())


class InputMoves:
    def __init__(self, rules: InputRules, version: Version) -> None:
        self._rules, self._version = rules, version
        present = (path for path in rules.paths if version.contents.get(path))
        self._paths = sorted(present, key=lambda path: -len(version.sources[path].text))
        self._inputs: dict[str, Input] = {}
        self._outer: set[Key] = set()
        """The edits that are of a notebook's own text, and not of its code."""

    def batches(self) -> Iterator[Batch]:
        for path in self._paths:
            it = self._input(path)
            if isinstance(it.view, NotebookView):
                for batch in it.view.outer_batches():
                    self._outer.update(edit.key for edit in batch.edits)
                    yield batch
            elif it.language.is_rows:
                yield from rows.batches(Subject(it.file, it.seen))
            elif len(self._rules.paths) > 1:
                yield self._allowed(Batch("files", [cut(it.file, text.whole(it.file), "file")]))
        for stage in self._rules.stages:
            for it in map(self._input, self._paths):
                if not it.language.is_rows:
                    yield from (self._allowed(batch) for batch in stage(it) if batch.edits)

    def objection(self, edit: Edit) -> str | None:
        """Why an edit from elsewhere is never run."""
        return None if self._allowed(Batch("", [edit])).edits else "a keep comment protects it"

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        """The version with these edits; None if it could not work.

        Without `sweep` this is the last lap, in which unlikely edits get their run too.
        """
        path = edits[0].path
        it, start = self._input(path), self._rules.start(path)
        if isinstance(it.view, NotebookView) and edits[0].key in self._outer:
            source = it.view.outer_edited(edits)
        elif sweep and structure.empties_data(it, list(edits)):
            return None
        else:
            orphans = self._unpinned(path, it.orphans(edits)) if sweep else ()
            source = it.view.patched(patches_for(it.file, [*edits, *orphans]))
        if sweep and len(self._rules.paths) == 1 and not source.text.strip():
            return None
        file = self._rules.new_view(path, source).file
        if not (start.keep_set.is_intact(file) and it.admits(file)):
            return None
        return self._version.with_files({path: source})

    def _input(self, path: str) -> Input:
        if path not in self._inputs:
            parsed = self._rules.start(path).parsed
            view = self._rules.view(path, self._version.sources[path])
            is_wanted = partial(self._is_wanted, view.file)
            self._inputs[path] = Input(view, self._rules.seen, parsed, is_wanted)
        return self._inputs[path]

    def _allowed(self, batch: Batch) -> Batch:
        """Less the edits that touch protected text."""
        return replace(batch, edits=self._unpinned(batch.edits[0].path, batch.edits))

    def _unpinned(self, path: str, edits: Sequence[Edit]) -> Sequence[Edit]:
        keep_set, file = self._rules.start(path).keep_set, self._input(path).file
        if keep_set.is_empty:
            return edits
        return [edit for edit in edits if keep_set.firmest(file, edit.spans) < Keep.PINNED]

    def _is_wanted(self, file: ParsedFile, name: bytes) -> bool:
        return len(self._paths) > 1 and self._files_with[name] > (name in file.fact(_words))

    @cached_property
    def _files_with(self) -> Counter[bytes]:
        files = (self._input(path).file for path in self._paths)
        return Counter(word for file in files for word in file.fact(_words))


def _heads(file: ParsedFile) -> list[Node]:
    """What makes a file one of its language, such as the line that names its package."""
    has_statements = file.language.blocks and file.parses
    children = file.root.named_children if has_statements else []
    return [node for node in children if node.type in file.language.heads]


def _words(file: ParsedFile) -> frozenset[bytes]:
    return frozenset(WORD.findall(file.text))
