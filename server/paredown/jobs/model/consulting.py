"""Asks the model for smaller rewrites, and puts each through the guards and the gate."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from paredown.jobs.reduction import Measure, Reduction
from paredown.jobs.secrets import MODEL_TOKEN
from paredown.results.report import ModelFigures
from paredown.search.search import Moves
from paredown.syntax.edit import Batch, Edit, Odds
from paredown.syntax.encoding import decode
from paredown.syntax.proposals import edit_towards
from paredown.syntax.version import Version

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


class Rules(Protocol):
    @property
    def paths(self) -> Sequence[str]: ...

    def __call__(self, version: Version) -> GuardedMoves: ...


def search_and_consult(job: Reduction[Any], stage: str, rules: Rules, measure: Measure) -> bool:
    """As `search`. With a model, each time that this is stuck the model is asked for a way on."""
    if not job.options.model_url or not job.options.model:
        return job.search(stage, rules, measure)
    figures = job.model = job.model or ModelFigures(job.options.model)
    while job.search(stage, rules, measure):
        stuck = job.best
        for path in [
            path for path in rules.paths if _can_be_sent(stuck.version, path)
        ] * _FRUITLESS_CALLS:
            if figures.calls < _MOST_CALLS and job.best is stuck:
                edits = _proposals(job, path, figures)
                offer = partial(_Offer, stuck.version, rules, edits)
                if not job.search("model", offer, measure):
                    return False
        if job.best is stuck:
            return True
        figures.accepted += 1
    return False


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
    return 0 < len(text) <= _LARGEST_FILE and b"\0" not in text


def _proposals(job: Reduction[Any], path: str, figures: ModelFigures) -> list[Edit]:
    from paredown.jobs.model.endpoint import NoAnswer, ask  # slow to import, and rarely needed

    options, source = job.options, job.best.version.sources[path]
    secrets = job.bench.privacy.secrets
    text = secrets.conceal_in_code(decode(source.text))
    failure = secrets.conceal(job.best.outcome.summary)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    task = _TASK.format(path=path, failure=failure, fence=fence, text=text.rstrip("\r\n"))
    question = {"model": options.model, "messages": [{"role": "user", "content": task}]}
    job.narrator.doing("asking the model")
    figures.calls += 1
    try:
        replies = ask(
            options.model_url or "",
            MODEL_TOKEN,
            question,
            options.model_timeout,
            lambda: job.engine.budget.is_out_of_time,
        )
    except NoAnswer as error:
        figures.errors += 1
        job.narrator.notice(f"The model gave no answer ({error}). That costs only its proposal.")
        return []
    texts = [text for reply in replies for text in _texts_in(reply)][:_PROPOSALS_PER_CALL]
    figures.proposals += len(texts)
    usable = (
        t for t in texts if len(t) <= 2 * len(text) and not (MODEL_TOKEN and MODEL_TOKEN in t)
    )
    return list(filter(None, (edit_towards(path, source, proposal) for proposal in usable)))


def _texts_in(reply: str) -> list[str]:
    reply = _THINKING.sub("", reply[: 8 * _LARGEST_FILE])
    return [text for _, text in _FENCED.findall(reply)] or [reply] * bool(reply.strip())
