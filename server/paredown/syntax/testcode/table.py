"""Gives a language's table the passes and guards for tests, if it has a dialect."""

from dataclasses import replace

from paredown.core.version import Span
from paredown.syntax import coupled, passes, strings
from paredown.syntax.focus import Subject, Trust
from paredown.syntax.language import Language
from paredown.syntax.testcode import guessing, inlining, protection, trimming, unused
from paredown.syntax.testcode.adding import ways_to_add
from paredown.syntax.testcode.dialects import DIALECTS
from paredown.syntax.testcode.expectation import expectation, expected_output
from paredown.syntax.testcode.names import strands
from paredown.syntax.testcode.trimming import feasible

# Edits that usually hold come first, since each late success means another lap.
_PASSES = (
    guessing.likely_deletions,
    guessing.unknown_rows,
    trimming.other_checks,
    trimming.unread_cells,
    inlining.only_round,
    feasible(passes.statements),
    unused.unused_names,
    passes.hoisting,
    coupled.lowered_index,
    strings.string_contents,
    feasible(passes.elements),
    trimming.links,
    trimming.arguments,
    coupled.input_with_expectation,
    trimming.operands,
    trimming.unwrapping,
    inlining.used_once,
)
_SUPPORT_PASSES = (
    guessing.likely_deletions,
    feasible(passes.statements),
    strings.string_contents,
    feasible(passes.elements),
)


def with_tests(language: Language) -> Language:
    if language.name not in DIALECTS:
        return language
    semantics = replace(
        language.semantics,
        strands=strands,
        orphans=unused.orphans,
        flow=guessing.flow,
        expectation=expectation,
        safeguards=protection.safeguards,
        required=protection.required,
        intact=_intact,
        mends=unused.mends,
        ways_to_add=ways_to_add,
    )
    return replace(language, passes=_PASSES, support_passes=_SUPPORT_PASSES, semantics=semantics)


def _intact(subject: Subject) -> list[tuple[Span, Span]]:
    cases = guessing.cases(subject) if subject.focus.trust in (Trust.FLOW, Trust.CRASH) else []
    whole = [(span, span) for span in (*cases, *protection.lent(subject))]
    return [*protection.selectors(subject), *expected_output(subject), *whole]
