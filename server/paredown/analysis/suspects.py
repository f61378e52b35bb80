"""The questions that stay although they wrote nothing, since that may be the very bug."""

import re
from collections.abc import Callable, Iterator, Sequence

from paredown.analysis.layout import Step
from paredown.analysis.observations import Effect
from paredown.analysis.questions import Questions
from paredown.analysis.subject import Subject

_MOST_LINKS = 2


def suspects(
    subject: Subject,
    questions: Questions,
    looks: Sequence[Step],
    is_involved: Callable[[Step], bool],
    changes: Sequence[Step],
) -> list[Step]:
    """Of `looks`, some of which involve what the failure does. `changes` may act on that."""
    if not (last := questions.last_round):
        return []
    acts = (step.node.start_byte for step in changes if step not in last)
    since = max((at for at in acts if at < last[-1].node.start_byte), default=0)
    looks = [
        s for s in looks if s not in last and _after(questions, s) and not questions.is_print(s)
    ]
    alike, looks = _answered_alike(subject, questions, looks), list(filter(is_involved, looks))
    running = [step for step in looks if Effect.RUNS_CODE in questions.effects(step)]
    recent = [step for step in running if step.node.start_byte > since]
    return [
        *_in_the_window(questions, [s for s in looks if s.node.start_byte > since], recent),
        *(step for step in recent if subject.seen.is_assertion and _may_count(questions, step)),
        *[step for step in running if is_linked(questions, step)][-_MOST_LINKS:],
        *alike,
    ]


def is_linked(questions: Questions, step: Step) -> bool:
    """Whether it hands the code a literal or a name that the failing check has too."""
    later = [questions.terms(s) for s in _after(questions, step)]
    words = {word for terms in later for word in terms.inputs}
    words |= {word for terms in later for word in terms.values if not word.isdigit()}
    shares = any(questions.shares_an_object(step, last) for last in questions.last_round)
    if questions.is_sibling(step) and not shares:
        words = {word for word in words if not word.isdigit()}  # small numbers recur by chance
    return not words.isdisjoint(questions.terms(step).inputs)


def _after(questions: Questions, step: Step) -> list[Step]:
    return [last for last in questions.last_round if last.node.start_byte > step.node.start_byte]


def _in_the_window(
    questions: Questions, looks: Sequence[Step], running: Sequence[Step]
) -> Iterator[Step]:
    """Since the same question had another answer. Something there was meant to change it."""
    failing = questions.last_round[-1]
    alike = (step for step in looks if questions.question(step) == questions.question(failing))
    if first := next((step for step in alike if step.node.text != failing.node.text), None):
        yield from (step for step in running if step.node.start_byte >= first.node.start_byte)


def _may_count(questions: Questions, step: Step) -> bool:
    """Whether the failing check asks how things stand, as `cache.hits` does after `cache["a"]`."""
    later = _after(questions, step)
    if any(questions.terms(last).inputs - questions.terms(step).objects for last in later):
        return False
    only_reads = not any(Effect.RUNS_CODE in questions.effects(last) for last in later)
    terms = questions.terms(step)
    is_direct = any(terms.objects & questions.terms(last).objects for last in later)
    is_foreign = not terms.objects and not questions.is_sibling(step)
    return only_reads or bool(terms.inputs and (is_direct or is_foreign))


def _answered_alike(subject: Subject, questions: Questions, looks: Sequence[Step]) -> list[Step]:
    """Those that expected the number which the failing check got, in place of the next one."""
    failing = questions.terms(questions.last_round[-1])
    expected = {int(word) for word in failing.values | failing.inputs if word.isdigit()}
    got = {int(word) for word in re.findall(r"(?a)\b\d{1,9}\b", subject.seen.message)}
    stale = {b"%d" % number for number in got - expected if {number - 1, number + 1} & expected}
    return [
        step
        for step in looks
        for terms in [questions.terms(step)]
        if terms.topic == failing.topic and (terms.values or terms.inputs) & stale
    ]
