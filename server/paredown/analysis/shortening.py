"""What the short version of a test keeps, whether or not its failure needs it.

These are bets on which statements the fixed code will need. The rates that chose them are in
docs/dev/benchmarks.md.
"""

from collections.abc import Iterator

from paredown.analysis.layout import Phase, Step, layout_of
from paredown.analysis.observations import WRITES, Effect
from paredown.analysis.questions import Questions
from paredown.analysis.slice import flow_of
from paredown.analysis.subject import Subject
from paredown.analysis.suspects import is_linked

_LAST_ACTS, _MOST_LINKS = 2, 3


def commands(subject: Subject) -> list[Step]:
    """The steps of an original test that stay for want of a baseline, and are there to act."""
    flow = flow_of(subject)
    last = flow.questions.last_round
    return [
        step
        for step in layout_of(subject).steps
        if step in flow.kept and step.phase is Phase.TEST and not step.is_open and step not in last
        if flow.questions.may_change(step) and not flow.questions.is_print(step)
    ]


def best_suspects(subject: Subject, has_control: bool) -> list[Step]:
    """A control vouches for the expected value, so with one there need be fewer."""
    flow, acting = flow_of(subject), commands(subject)
    questions = flow.questions
    found = [step for step in acting if is_linked(questions, step)][-_MOST_LINKS:]
    if any(map(questions.is_check, questions.last_round)):
        found += [*_last_act(subject, acting), *_idle(questions, acting)]
        found += [] if has_control else flow.suspects
    return [*questions.last_round, *found, *_named_by(questions, acting, found)]


def _last_act(subject: Subject, acting: list[Step]) -> list[Step]:
    """No check but the failing one has seen what these did."""
    questions = flow_of(subject).questions
    end = min((step.node.start_byte for step in questions.last_round), default=0)
    before = [step for step in acting if step.node.start_byte < end]
    checks = (
        s for s in layout_of(subject).steps if s.phase is Phase.TEST and questions.is_check(s)
    )
    last = before[-1].node.start_byte if before else 0
    since = max((s.node.start_byte for s in checks if s.node.start_byte < last), default=0)
    return _one_of_a_kind(questions, [s for s in before if s.node.start_byte > since])[-_LAST_ACTS:]


def _idle(questions: Questions, acting: list[Step]) -> list[Step]:
    """Its author wrote it for an effect, and it has none."""
    idle = (
        s
        for s in acting
        if questions.effects(s) & {*WRITES, Effect.RUNS_CODE} == {Effect.RUNS_CODE}
    )
    return _one_of_a_kind(questions, [step for step in idle if not questions.declares(step)])


def _one_of_a_kind(questions: Questions, steps: list[Step]) -> list[Step]:
    last = {questions.terms(step).topic: step for step in steps}
    return [step for step in steps if step in last.values()]


def _named_by(questions: Questions, acting: list[Step], found: list[Step]) -> Iterator[Step]:
    """The definitions that a suspect reaches by a string, as a request does its view."""
    strings = {
        word for step in found for word in questions.terms(step).inputs if not word.isdigit()
    }
    yield from (
        step
        for step in acting
        if questions.defines(step) and strings & questions.terms(step).inputs
    )
