"""One file of one version, with the observations mapped onto it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

from paredown.analysis.observations import Effect, Observations, Strictness
from paredown.core.version import Place, Span
from paredown.syntax.edit import Batch
from paredown.syntax.facts import Facts
from paredown.syntax.parsed import ParsedFile


@dataclass(frozen=True)
class Subject(Facts):
    """All that a pass sees."""

    file: ParsedFile
    seen: Observations = field(default_factory=Observations)
    strictness: Strictness = Strictness.BASELINE
    tests: tuple[str, ...] = ()
    """The names of its tests that run, in order."""
    wanted: frozenset[bytes] = frozenset()
    """The words that other files use, and so may be looking for in this one."""

    @cached_property
    def failing_spans(self) -> list[Span]:
        return self._now(self.seen.failing)

    @cached_property
    def failing(self) -> list[Node]:
        """The failing statements that are in this file, the outermost first."""
        last_bytes = [(end - 1, end) for _, end in self.failing_spans]
        return list(dict.fromkeys(map(self.file.statement_at, last_bytes)))

    @cached_property
    def case(self) -> list[Span]:
        return self._now(self.seen.case)

    @property
    def is_traced(self) -> bool:
        return self.seen.ran is not None

    def never_ran(self, node: Node) -> bool:
        """Whether a trace shows that none of its lines ran."""
        if self.seen.ran is None:
            return False
        return not self._on_lines(self.seen.ran.get(self.file.path, frozenset()), node.byte_range)

    def showed(self, effect: Effect, span: Span) -> bool:
        """Whether a trace shows this effect on one of the span's lines."""
        lines = self.seen.effects.get((self.file.path, effect), frozenset())
        return span[0] < span[1] and self._on_lines(lines, span)

    def places_written(self, span: Span) -> set[bytes]:
        """By the statement that starts on the span's first line."""
        file, places = self.file, self.seen.places
        origins = file.source.origins[file.line_start(span[0]) : span[0] + 1] if places else ()
        return {place for at in origins for place in places.get((file.path, at), ())}

    def _on_lines(self, origins: frozenset[int], span: Span) -> bool:
        start = self.file.line_start(span[0])
        return bool(origins) and not origins.isdisjoint(self.file.source.origins[start : span[1]])

    def _now(self, places: tuple[Place, ...]) -> list[Span]:
        spans = (self.file.source.now(p.span) for p in places if p.path == self.file.path)
        return [span for span in spans if span]


Pass = Callable[[Subject], Iterable[Batch]]
"""Lists edits, the most promising first. It runs nothing, and remembers nothing."""
