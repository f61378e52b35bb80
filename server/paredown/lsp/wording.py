"""A job's state in words."""

import re
import time
from pathlib import Path

from paredown.core.phrases import counted, listed
from paredown.core.test_id import TestId
from paredown.lsp.fixes import BEFORE_THE_FIX
from paredown.lsp.minimization import Minimization
from paredown.results.report import Cause, Change, Report
from paredown.results.summary import failure_of, packages_in_brief

_LONGEST_MESSAGE = 160
_PLACES_NAMED = 3
_CAVEATS = {
    "minimal": "",
    "stopped": "Stopped early, so it may shrink further.",
    "unconfirmed": "A plain run did NOT confirm it.",
}


def brief(message: str, longest: int = _LONGEST_MESSAGE) -> str:
    line = message.strip().partition("\n")[0]
    return line if len(line) <= longest else f"{line[:longest]}…"


def name_of(job: Minimization) -> str:
    return job.test or job.source.path.name


def title(job: Minimization) -> str:
    """Its name, and what sets it apart from other jobs about the same test."""
    kinds = {"change": "What broke", "project": "Project for", "triage": "Triage of"}
    what = "Regression test from" if job.is_for_a_fix else kinds.get(job.kind.name, "")
    return f"{what} {name_of(job)}".strip()


def doing(job: Minimization) -> str:
    return f"{job.kind.doing} {name_of(job)}"


def place(change: Change) -> str:
    if change.kind not in ("added", "changed", "removed"):
        return f"{change.path} ({change.kind})"
    last = f"-{change.end_line}" if change.end_line > change.line else ""
    return f"{change.path}:{change.line}{last}"


def what_changed(change: Change) -> str:
    what = {"removed": "lines were removed here", "added": "this was added"}
    what |= {"changed": "this was changed"}
    when = f'in {change.commit.id[:7]}, "{change.commit.subject}"' if change.commit else ""
    return f"{what.get(change.kind, change.kind)} {when or 'since the last commit'}"


def cause(found: Cause) -> str:
    if found.changes:
        return listed([place(change) for change in found.changes], 1)
    if found.after:
        return f"after {TestId.parse(found.after[0]).name or found.after[0]}"
    return brief(found.failure.message or found.failure.type)


def sizes(job: Minimization) -> str:
    if job.kind.name == "triage":
        tests = sum(len(each.tests) for each in job.causes)
        return f"{counted(len(job.causes), 'cause')} for {counted(tests, 'test')}"
    if job.kind.name == "project" and job.report:
        return f"{job.report.files_before} → {counted(len(job.report.files), 'file')}"
    if job.kind.name == "project" or not job.source.is_shown or job.lines_before == 1:
        return f"{job.bytes_before:,} → {job.bytes:,} bytes"
    return f"{job.lines_before} → {counted(job.lines, 'line')}"


def outcome(job: Minimization) -> str:
    """In a few words. A test's size is its own, and not its file's."""
    report = job.report
    if report and report.changes:
        return listed([place(change) for change in report.changes], 1)
    if report and report.packages is not None:
        return packages_in_brief(report.packages)
    if report and report.test_lines_before and job.has_a_diff:
        left = max(1, report.test_lines_after - (report.files[0].lines_after - job.lines))
        return f"{report.test_lines_before} → {counted(left, 'line')}"
    return sizes(job) if job.bytes_before or job.causes or report else ""


def effort(job: Minimization) -> str:
    seconds = job.report.seconds if job.report else time.time() - job.began
    return f"{counted(job.runs, 'run')} · {seconds:.1f} s"


def figures(job: Minimization) -> str:
    """Such as `412 → 9 lines · 23 runs · 1.8 s`."""
    has_begun = job.lines_before or job.bytes_before or job.runs
    return f"{sizes(job)} · {effort(job)}" if has_begun else "Starting…"


def standing(job: Minimization) -> str:
    """How the reduced test does on today's code."""
    failure = failure_of(job.result(), _LONGEST_MESSAGE)
    if job.is_for_a_fix:
        return f"Without the fix: {failure}"
    return "Fixed: it passes now" if job.is_fixed else failure


def evidence(job: Minimization) -> str:
    """In one short sentence. The report has the rest."""
    report = job.result()
    if job.is_fixed and not job.is_for_a_fix:
        return "It failed before the fix, and passes now."
    if job.is_short:
        return "The short version: it fails alike, but may not pass once the bug is fixed."
    if report.evidence == "failure" and job.kind.name == "test":
        kept = f"{counted(report.unproven, 'statement')} stayed unproven"
        return f"No passing version, so {kept if report.unproven else 'all that feeds it stayed'}."
    sentence = re.split(r"(?<=\.) (?=[A-Z])", report.explanation)[0]
    if report.broken and Path(report.broken).name == BEFORE_THE_FIX:
        return sentence.replace(report.broken, "the code before the fix")
    return sentence


def caveat(report: Report) -> str:
    return _CAVEATS[report.status]


def summary(job: Minimization) -> str:
    report, name = job.result(), name_of(job)
    if job.kind.name == "triage":
        left = len(report.unexplained)
        sentences = [f"{name}: {sizes(job)}.", f"No cause was found for {left} more." * bool(left)]
        return " ".join(filter(None, [*sentences, "It was stopped early." * bool(caveat(report))]))
    failure = failure_of(report, _LONGEST_MESSAGE)
    if report.changes:
        places = listed([place(change) for change in report.changes], _PLACES_NAMED)
        sentences = [f"{name} was broken by {places}.", caveat(report), failure]
    elif report.packages is not None:
        sentences = [f"{name}: {outcome(job)}.", caveat(report), report.explanation]
    else:
        project = f"The project is in {Path(report.path, 'files')}."
        pair = "The diff leads from the nearest version that passes to the one that fails."
        sentences = [f"{name}: {sizes(job)}.", caveat(report)]
        sentences += [project * (job.kind.name == "project"), pair * bool(report.difference)]
        sentences.append(f"{failure} — {evidence(job)}")
    return " ".join(filter(None, sentences))
