"""The questions that stay although they write nothing, since that may be the very bug."""

import re
from collections.abc import Callable, Sequence

from paredown.analysis.layout import Step
from paredown.analysis.observations import Effect
from paredown.analysis.parts import Parts
from paredown.analysis.questions import Questions
from paredown.analysis.subject import Subject

_MOST_LINKS = 2


def suspects(
    subject: Subject,
    questions: Questions,
    kept: Sequence[Step],
    is_involved: Callable[[Step], bool],
) -> list[Step]:
    """`kept` are in the slice so far. A step `is_involved` if it uses what the failure does."""
    parts, conduct = questions.parts, questions.conduct
    earlier = [s for s in parts.steps if _after(parts, s) and s not in parts.last_round]
    looks = [step for step in earlier if questions.only_asks(step) and not parts.prints(step)]
    involved = list(filter(is_involved, looks))
    running = [step for step in involved if Effect.RUNS_CODE in conduct.of(step)]
    acts = {step for step in kept if not (step.is_open or questions.only_asks(step))}
    since = max((step.node.start_byte for step in earlier if step in acts), default=0)
    recent = [step for step in running if step.node.start_byte > since]
    checks = (
        step for step in earlier if step.node.start_byte >= since and questions.is_check(step)
    )
    window = _window(parts, list(filter(is_involved, checks)))
    return [
        *(step for step in recent if window is not None and step.node.start_byte >= window),
        *(step for step in recent if subject.seen.is_assertion and _may_count(questions, step)),
        *[step for step in running if is_linked(parts, step)][-_MOST_LINKS:],
        *(step for step in looks if _had_the_same_answer(parts, step, subject.seen.message)),
    ]


def is_linked(parts: Parts, step: Step, by_any_number: bool = False) -> bool:
    """Whether it hands the code a literal or a name that the failing check has too."""
    later = [parts.terms(last) for last in _after(parts, step)]
    words = {word for terms in later for word in terms.inputs}
    words |= {
        word for terms in later for word in terms.values if by_any_number or not word.isdigit()
    }
    shares = any(parts.share_an_object(step, last) for last in parts.last_round)
    if parts.is_sibling(step) and not shares:
        words = {word for word in words if not word.isdigit()}  # small numbers recur by chance
    return not words.isdisjoint(parts.terms(step).inputs)


def _after(parts: Parts, step: Step) -> list[Step]:
    return [last for last in parts.last_round if last.node.start_byte > step.node.start_byte]


def _window(parts: Parts, checks: Sequence[Step]) -> int | None:
    """Where the failing question had another answer. Something since was meant to change that."""
    alike = (
        step.node.start_byte
        for step in checks
        for failing in parts.last_round[-1:]
        if parts.question(step) == parts.question(failing) and step.node.text != failing.node.text
    )
    return next(alike, None)


def _may_count(questions: Questions, step: Step) -> bool:
    """Whether the failing check asks how things stand, as `cache.hits` does after `cache["a"]`."""
    parts = questions.parts
    terms, later = parts.terms(step), _after(parts, step)
    if any(parts.terms(last).inputs - terms.objects for last in later):
        return False
    only_reads = not any(Effect.RUNS_CODE in questions.conduct.of(last) for last in later)
    is_direct = any(terms.objects & parts.terms(last).objects for last in later)
    is_foreign = not terms.objects and not parts.is_sibling(step)
    return only_reads or bool(terms.inputs and (is_direct or is_foreign))


def _had_the_same_answer(parts: Parts, step: Step, message: str) -> bool:
    """Whether it expected the number that the failing check got, where that expects the next."""
    terms, failing = parts.terms(step), parts.terms(parts.last_round[-1])
    if terms.topic != failing.topic:
        return False
    expected, own = (
        _numbers(b" ".join(t.values or t.inputs).decode("latin-1")) for t in (failing, terms)
    )
    return any({n - 1, n + 1} & expected for n in own & _numbers(message) - expected)


def _numbers(text: str) -> set[int]:
    return set(map(int, re.findall(r"(?a)\b\d{1,9}\b", text)))
