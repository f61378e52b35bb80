"""Asks the model for smaller rewrites, and puts each through the guards and the gate."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from paredown.core.encoding import for_display, is_binary
from paredown.core.errors import Cancelled
from paredown.core.version import Version
from paredown.jobs.job import Job
from paredown.jobs.privacy.secrets import MODEL_TOKEN
from paredown.jobs.stages.searching import Measure, search
from paredown.jobs.state import Accepted, R, State
from paredown.results.report import ModelFigures
from paredown.search.search import Moves
from paredown.syntax.edit import Batch, Edit, Odds

_MOST_CALLS, _FRUITLESS_CALLS, _PROPOSALS_PER_CALL = 12, 3, 4
_LARGEST_FILE = 16_000
_FENCED = re.compile(r"^ *(`{3,})[^`\n]*\n(.*?)^ *\1", re.MULTILINE | re.DOTALL)
_THINKING = re.compile(r"<think>.*?</think>", re.DOTALL)
_TASK = """\
This file, {path}, is a reproducer for a bug. It fails with:

{failure}

{fence}
{text}
{fence}

Nothing more can be deleted from it. Rewrite it so that it is shorter and still fails in the same \
way: inline what is used once, use simpler values, replace a computation by its result. Keep the \
names of tests, and what is checked. Answer with up to three versions of the whole file, each in a \
fenced code block of its own."""


class GuardedMoves(Moves, Protocol):
    def objection(self, edit: Edit) -> str | None: ...


class ConsultedRules(Protocol):
    @property
    def paths(self) -> Sequence[str]: ...

    def __call__(self, version: Version) -> GuardedMoves: ...


def search_and_consult(
    job: Job, state: State[R], name: str, rules: ConsultedRules, measure: Measure
) -> State[R]:
    """As `search`. With a model, each time that this is stuck the model is asked for a way on."""
    if not job.options.model_url or not job.options.model:
        return search(job, state, name, rules, measure)
    figures = state.model or ModelFigures(job.options.model)
    state = replace(state, model=figures)
    while not (state := search(job, state, name, rules, measure)).is_stopped:
        stuck = state.best
        paths = [path for path in rules.paths if _can_be_sent(stuck.version, path)]
        for path in paths * _FRUITLESS_CALLS:
            if figures.calls < _MOST_CALLS and state.best is stuck and not state.is_stopped:
                try:
                    edits = _proposals(job, stuck, path, figures)
                except Cancelled:
                    return replace(state, is_stopped=True)
                offer = partial(_Offer, stuck.version, rules, edits)
                state = search(job, state, "model", offer, measure)
        if state.best is stuck:
            break
        figures.accepted += 1
    return state


@dataclass(frozen=True)
class _Offer:
    meant_for: Version
    rules: Callable[[Version], GuardedMoves]
    edits: Sequence[Edit]
    version: Version

    def batches(self) -> Iterator[Batch]:
        if self.version is self.meant_for:
            moves = self.rules(self.version)
            allowed = [edit for edit in self.edits if not moves.objection(edit)]
            yield Batch("by the model's proposal", allowed, Odds.ALONE)

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        return self.rules(self.version).after(edits, sweep=False)


def _can_be_sent(version: Version, path: str) -> bool:
    text = version.contents.get(path) or b""
    return 0 < len(text) <= _LARGEST_FILE and not is_binary(text)


def _proposals(job: Job, best: Accepted, path: str, figures: ModelFigures) -> list[Edit]:
    from paredown.jobs.stages.endpoint import NoAnswer, ask  # slow to import, and rarely needed
    from paredown.passes.proposals import edit_towards

    options, source = job.options, best.version.sources[path]
    secrets = job.session.privacy.secrets
    text = secrets.conceal_in_code(for_display(source.text))
    failure = secrets.conceal(best.outcome.summary)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    task = _TASK.format(path=path, failure=failure, fence=fence, text=text.rstrip("\r\n"))
    question = {"model": options.model, "messages": [{"role": "user", "content": task}]}
    job.progress.doing("asking the model")
    figures.calls += 1
    try:
        replies = ask(
            options.model_url or "",
            MODEL_TOKEN,
            question,
            options.model_timeout,
            job.session.cancelled,
        )
    except NoAnswer as error:
        figures.errors += 1
        job.progress.notice(f"The model gave no answer ({error}). That costs only its proposal.")
        return []
    texts = [text for reply in replies for text in _texts_in(reply)][:_PROPOSALS_PER_CALL]
    figures.proposals += len(texts)
    usable = (
        t for t in texts if len(t) <= 2 * len(text) and not (MODEL_TOKEN and MODEL_TOKEN in t)
    )
    return list(filter(None, (edit_towards(path, source, proposal) for proposal in usable)))


def _texts_in(reply: str) -> list[str]:
    reply = _THINKING.sub("", reply[: 8 * _LARGEST_FILE])
    return [text for _, text in _FENCED.findall(reply)] or ([reply] if reply.strip() else [])
