"""A doctest loses whole examples, and the prose between them. No other text is touched."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from paredown.analysis.observations import Strictness
from paredown.core.encoding import to_bytes
from paredown.core.outcome import Failure
from paredown.core.version import Patch, Span, Version
from paredown.languages.registry import parse
from paredown.passes.rules import FileMoves, FileRules
from paredown.syntax.edit import Batch, Edit, Odds
from paredown.syntax.parsed import ParsedFile, enclosing
from paredown.syntax.rewriting import cut

_PROMPT = ">>> "
_PART = re.compile(
    rb"(?m)^[ \t]*(?:(?P<source>>>>.*\n?(?:[ \t]*\.\.\.(?:[ \t].*)?\r?(?:\n|\Z))*)|\S.*\n?)"
    rb"(?P<output>(?:[ \t]*+(?!>>>)\S.*\n?)*)"
)
_SPARE_BLANK_LINES = re.compile(rb"(?<=\n)(?:[ \t]*\r?\n)+(?=[ \t]*(?:\r?\n|\Z))")
_WORD = re.compile(rb"(?<![\w.])[A-Za-z_]\w*")
_IMPORT = re.compile(rb">>> (?:from \S+ )?import (?P<names>[^*]*)\Z")
_BINDS = re.compile(rb">>> (?:(?:def|class) (\w+)|([(\w][\w, )*]*)=(?!=))")
_VARIABLES = re.compile(rb"\bfor ([\w, ()]+?) in |\bas (\w+)|(?<![\w.])(\w+)(?:[.\[]|\s*:=)")


class _Part(NamedTuple):
    """An example with its output, or a paragraph."""

    span: Span
    source: bytes
    """Empty for a paragraph."""
    has_output: bool


def is_of_an_example(failure: Failure | None) -> bool:
    return bool(failure and (failure.subtest or "").startswith(_PROMPT))


def failing_example(version: Version, failure: Failure) -> int | None:
    """The origin of its prompt. A runner's line is only near, where the text has escapes."""
    file = parse(path := version.tests[-1].file, version.sources[path])
    line = next((frame.line for frame in failure.frames if frame.path == path), 1)
    wanted = to_bytes(failure.subtest or "").partition(b"\n")[0]
    starts = [found.start() for found in re.finditer(_PROMPT.encode(), file.text)]
    starts.sort(key=lambda at: abs(file.line_of(at) - line))
    alike = (at for at in starts if file.text[at : file.line_end(at)].rstrip() == wanted)
    return next((file.source.origins[at] for at in (*alike, *starts)), None)


@dataclass(frozen=True)
class ExampleRules(FileRules):
    failing: int | None = None
    """As `failing_example` gives it."""

    def __call__(self, version: Version) -> "ExampleMoves":
        return ExampleMoves(self, version)


class ExampleMoves(FileMoves):
    def __init__(self, rules: ExampleRules, version: Version) -> None:
        path = version.tests[-1].file
        self._version, self._file = version, parse(path, version.sources[path])
        self._is_vouched_for = rules.strictness in (Strictness.BASELINE, Strictness.UNVERIFIED)
        self._origin = rules.failing if path in rules.paths else None

    def batches(self) -> Iterator[Batch]:
        parts, at = self._parts
        before = [part for part in parts[:at] if part.source]
        if not self._is_vouched_for and parts:
            before = _unrelated(before, parts[at])
        idle = [*(part for part in parts[:at] if not part.source), *parts[at + 1 :]]
        yield Batch("what never runs", self._cuts(idle), Odds.LIKELY)
        yield Batch("examples", self._cuts(before))

    def objection(self, edit: Edit) -> str | None:
        return None

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        if any(edit.key.kind != "example" for edit in edits):
            return None
        file = self._file
        edited = parse(file.path, file.source.patched(p for edit in edits for p in edit.patches))
        blanks = _SPARE_BLANK_LINES.finditer(edited.text, *self._region(edited)[0])
        edited = parse(file.path, edited.source.patched(Patch(*b.span()) for b in blanks))
        is_valid = edited.is_as_valid_as(file)
        return self._version.with_files({file.path: edited.source}) if is_valid else None

    def _cuts(self, parts: list[_Part]) -> list[Edit]:
        free = (p for p in parts if b"paredown: keep" not in self._file.text[slice(*p.span)])
        return [cut(self._file, part.span, "example") for part in free]

    @cached_property
    def _parts(self) -> tuple[list[_Part], int]:
        """They come with the index of the one that fails."""
        (start, end), prompt = self._region(self._file)
        parts = [
            _Part((start + m.start(), start + m.end()), m["source"] or b"", bool(m["output"]))
            for m in _PART.finditer(self._file.text[start:end])
        ]
        if parts and not parts[0].source:  # it says what the examples are of
            del parts[0]
        found = (at for at, part in enumerate(parts) if part.span[0] <= prompt < part.span[1])
        return ([], 0) if (at := next(found, None)) is None else (parts, at)

    def _region(self, file: ParsedFile) -> tuple[Span, int]:
        """The inside of the docstring, or all of a text; and the failing example's place."""
        prompt = None if self._origin is None else file.source.now((self._origin, self._origin + 1))
        if not prompt or not file.language.strings:
            return ((0, len(file.text)), prompt[0]) if prompt else ((0, 0), 0)
        node = file.root.descendant_for_byte_range(*prompt)
        string = node and enclosing(node, *file.language.strings)
        return file.language.string_parts(string)[0] if string else (0, 0), prompt[0]


def _unrelated(examples: list[_Part], failing: _Part) -> list[_Part]:
    """Those that share no variable with the failing one, and are not there for an effect."""
    every = [*examples, failing]
    imported = {e: _words(m["names"]) for e in examples if (m := _IMPORT.match(e.source))}
    found = (p.findall(e.source) for e in every for p in (_BINDS, _VARIABLES))
    variables = _words(b" ".join(text for matches in found for each in matches for text in each))
    variables -= {name for names in imported.values() for name in names}
    needed = {failing} | {
        e for e in examples if not (e.has_output or e in imported or _BINDS.match(e.source))
    }
    while True:
        words = _words(b" ".join(example.source for example in needed))
        more = {
            example
            for example in examples
            if words & imported.get(example, _words(example.source) & variables)
            or (example.has_output and b"_" in words)
        }
        if more <= needed:
            return [example for example in examples if example not in needed]
        needed |= more


def _words(text: bytes) -> set[bytes]:
    return set(_WORD.findall(text))
