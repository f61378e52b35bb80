"""The guard for a test's files: the edits that are not worth a run, or whose run could mislead."""

from collections.abc import Sequence
from functools import cached_property

from paredown.analysis.cases import other_cases
from paredown.analysis.comments import notes
from paredown.analysis.expectation import expectation
from paredown.analysis.keep import Keep, KeepSet
from paredown.analysis.layout import layout_of
from paredown.analysis.names import left_undefined, with_attributes
from paredown.analysis.observations import Strictness
from paredown.analysis.orphans import Mentions, inert_definitions, orphans
from paredown.analysis.protection import required, selectors, shared_definitions
from paredown.analysis.rounds import independent_cases
from paredown.analysis.safeguards import safeguards
from paredown.analysis.semantics import has_scopes, semantics_of
from paredown.analysis.slice import unneeded
from paredown.analysis.subject import Subject
from paredown.core.version import Span
from paredown.syntax.edit import Edit, Nature
from paredown.syntax.parsed import all_but, overlap, within

UNPROVEN = "it could bear on the failure, and there is no passing version to ask"


def protect(subject: Subject) -> KeepSet:
    """What must stay of an original file."""
    if not subject.strictness.keeps_the_slice:
        return KeepSet(subject.file)
    whole = (0, len(subject.file.text))
    return KeepSet(subject.file, [(Keep.SLICE, all_but(_free(subject), whole))], Keep.SLICE)


def _free(subject: Subject) -> list[Span]:
    """What the test can lose, and still pass on correct code."""
    file, semantics = subject.file, semantics_of(subject.file)
    if not has_scopes(file):
        return []
    free = [node.byte_range for node in notes(file)]
    if (layout := layout_of(subject)).is_known:
        free += (
            (file.language.with_prefixes(node).start_byte, node.end_byte)
            for node in unneeded(subject)
        )
        free += [edit.spans[0] for edit in other_cases(subject)] + independent_cases(subject)
        free += (
            s.node.byte_range for s in layout.steps if semantics.acts_only_on_names(file, s.node)
        )
    return free


class EditGuard:
    """For one file of one version."""

    def __init__(self, subject: Subject, keep_set: KeepSet) -> None:
        self._subject, self._file, self._keep_set = subject, subject.file, keep_set

    def objection(self, edit: Edit) -> str | None:
        """Why this edit must not be tried, alone or with others."""
        keep = self._keep_set.firmest(self._file, edit.spans)
        if keep is Keep.PINNED:
            return "a keep comment protects it"
        if edit.nature is Nature.SAME:
            return None
        if any(within(head, span) for span, _ in edit.removed for head in self._failing):
            return "it is, or holds, what fails"
        may_cut_data = self._subject.strictness in (Strictness.CRASH, Strictness.SHORT)
        if keep is Keep.SLICE and not (may_cut_data and edit.nature is Nature.DATA):
            return UNPROVEN
        return self._objection_by_meaning(edit) if has_scopes(self._file) else None

    def _objection_by_meaning(self, edit: Edit) -> str | None:
        subject, spans = self._subject, edit.spans
        if any(within(name, span) for span, _ in edit.removed for name in subject.fact(required)):
            return "the runner, or another file, needs it"
        is_expected = any(overlap(span, part) for span in spans for part in expectation(subject))
        if is_expected and edit.nature is not Nature.COUPLED:
            return "it says what was expected"
        if _breaks(spans, safeguards(subject)):
            return "it may be what keeps the test away from real files or services"
        if _breaks(spans, self._intact):
            return "it is what makes this test or case the one that it is"
        return None

    def undefined_name(self, edits: Sequence[Edit]) -> str | None:
        """A name that these edits together would leave undefined."""
        gone = [span for edit in edits if not _moves_text(edit) for span in edit.spans]
        return left_undefined(self._file, gone) if gone else None

    def orphans(self, edits: Sequence[Edit]) -> list[Edit]:
        """Removals of what only the text that these edits delete has used."""
        if any(map(_moves_text, edits)) or not has_scopes(self._file):
            return []
        gone = with_attributes(self._file, [span for edit in edits for span in edit.spans])
        return [self._file.removal(node) for node in orphans(gone, self._mentions)]

    @cached_property
    def _mentions(self) -> Mentions:
        return inert_definitions(self._subject, lambda n: not self.objection(self._file.removal(n)))

    @cached_property
    def _failing(self) -> list[Span]:
        return list(map(self._file.header, self._subject.failing))

    @cached_property
    def _intact(self) -> list[tuple[Span, Span]]:
        """Text that no edit may touch, each with the span that it may leave with."""
        subject = self._subject
        cases = independent_cases(subject) if subject.strictness.keeps_the_slice else []
        whole = [(span, span) for span in (*cases, *shared_definitions(subject))]
        return [*selectors(subject), *semantics_of(self._file).intact(subject), *whole]


def _breaks(spans: list[Span], parts: list[tuple[Span, Span]]) -> bool:
    """Whether they touch a part without taking all of its owner."""
    return any(
        overlap(span, part) and not any(within(owner, other) for other in spans)
        for span in spans
        for part, owner in parts
    )


def _moves_text(edit: Edit) -> bool:
    """Whether it copies or inserts text. Its pass must then see to the names itself."""
    return any(patch.pieces for patch in edit.patches)
