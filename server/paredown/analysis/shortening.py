"""What the short version of a test keeps, whether or not its failure needs it.

These are bets on which statements the fixed code will need.
"""

import re
from collections import Counter

from paredown.analysis.layout import Phase, Step
from paredown.analysis.observations import WRITES, Effect
from paredown.analysis.parts import Parts
from paredown.analysis.semantics import semantics_of
from paredown.analysis.slice import Slice, flow_of
from paredown.analysis.subject import Subject
from paredown.analysis.suspects import is_linked
from paredown.syntax.parsed import descendants

_WORD = re.compile(rb"[^\W\d]{2,}")
_LAST_ACTS, _MOST_LINKS, _MOST_REPEATS = 2, 3, 5


def commands(subject: Subject) -> list[Step]:
    """The steps of an original test that stay for want of a baseline, and are there to act."""
    flow = flow_of(subject)
    return [
        step
        for step in flow.parts.steps
        if step in flow.kept and step.phase is Phase.TEST and step not in flow.parts.last_round
        if flow.questions.may_change(step) and not (step.is_open or flow.parts.prints(step))
    ]


def best_suspects(subject: Subject, has_control: bool) -> list[Step]:
    """A control vouches for the expected value, so with one there need be fewer."""
    flow, acting = flow_of(subject), commands(subject)
    found = [step for step in acting if is_linked(flow.parts, step, by_any_number=True)][
        -_MOST_LINKS:
    ]
    if any(map(flow.questions.is_check, flow.parts.last_round)):
        found += [*_last_act(flow, acting), *_idle(flow, acting)]
        found += [] if has_control else flow.suspects
    texts = {step.node.text for step in found}  # what is expected may count them
    found += [step for step in acting if step.node.text in texts][-_MOST_REPEATS:]
    found += flow.parts.last_round
    return found + _reached_by_a_string(subject, acting, found)


def _last_act(flow: Slice, acting: list[Step]) -> list[Step]:
    """No check but the failing one has seen what these did."""
    end = flow.parts.last_round[0].node.start_byte
    before = [step for step in acting if step.node.start_byte < end]
    last = before[-1].node.start_byte if before else 0
    checks = (s.node.start_byte for s in flow.parts.steps if flow.questions.is_check(s))
    since = max((start for start in checks if start < last), default=0)
    return _one_of_a_kind(flow.parts, [s for s in before if s.node.start_byte > since])[
        -_LAST_ACTS:
    ]


def _idle(flow: Slice, acting: list[Step]) -> list[Step]:
    """Their author wrote them for an effect, and they have none."""
    conduct = flow.questions.conduct
    idle = [
        step
        for step in acting
        if Effect.RUNS_CODE in conduct.of(step)
        if not (conduct.of(step) & WRITES or flow.def_use.declared(step))
    ]
    return _one_of_a_kind(flow.parts, idle)


def _one_of_a_kind(parts: Parts, steps: list[Step]) -> list[Step]:
    last = set({parts.terms(step).topic: step for step in steps}.values())
    return [step for step in steps if step in last]


def _reached_by_a_string(subject: Subject, acting: list[Step], found: list[Step]) -> list[Step]:
    """The functions that these may call, as a request does its view, and what installs them."""
    parts, functions = flow_of(subject).parts, semantics_of(subject.file).functions

    def words(step: Step) -> set[bytes]:
        terms = parts.terms(step)
        return {word for text in terms.inputs | terms.values for word in _WORD.findall(text)}

    defining = [s for s in acting if any(n.type in functions for n in descendants(s.node))]
    counts = Counter(word for step in defining for word in words(step))
    telling = {word for step in found for word in words(step) if counts[word] <= _MOST_LINKS}
    reached = [step for step in defining if words(step) & telling]
    owners = {name for step in reached for name in parts.terms(step).objects}
    return reached + [s for s in acting if s not in defining and parts.terms(s).inputs & owners]
