"""What `check`, `replay` and `doctor` have found, in words."""

import shlex
from collections import Counter

from paredown.core.phrases import counted
from paredown.jobs.events import Checked, Examined, Finding, Replayed


def in_words(finding: Finding) -> str:
    match finding:
        case Checked():
            return "\n".join(finding.problems) or "The report and the files agree."
        case Replayed():
            return _replayed(finding)
        case Examined():
            return _examined(finding)


def _replayed(replayed: Replayed) -> str:
    wanted = "failed as reported" if replayed.expect == "failure" else "passed"
    if replayed.broken:
        wanted = f"passed here, and failed as reported on {replayed.broken},"
    seen = (f"  {times} x {outcome}" for outcome, times in Counter(replayed.outcomes).items())
    start = "As expected" if replayed.ok else "Not as expected"
    runs = counted(replayed.runs, "run")
    return "\n".join([f"{start}: it {wanted} in {replayed.matched} of {runs}.", *seen])


def _examined(found: Examined) -> str:
    copied, has_run = found.copied, found.reproduces
    untried = ", ".join(found.baselines_to_try) if found.runner is None else ""
    rows = {
        "Project": found.root,
        "Runner": f"{found.runner}, kept warm" if found.warm else found.runner,
        "Interpreter": found.interpreter,
        "Versions": ", ".join(f"{name} {version}" for name, version in found.versions.items()),
        "Command": shlex.join(found.command),
        "Copied": f"{copied.files} files, {copied.bytes / 2**20:.1f} MiB",
        "Linked": ", ".join(copied.linked),
        "Not copied": ", ".join(copied.left_out),
        "Write guard": found.write_guard,
        "Network": has_run and ("open" if found.network else "closed"),
        "Baseline": found.baseline
        or (untried and f"it would try {untried}")
        or (has_run and ("today's code" if found.broken else "none")),
        "Broken": found.broken,
        "Failure": found.failure,
        "Repeats": has_run
        and ("yes" if found.repeats else f"in {found.failure_rate or 0:.0%} of runs"),
        "Estimate": has_run
        and f"about {found.estimated_seconds:.0f} s, at {found.seconds_per_run:.2f} s a run",
        "Problem": found.problem,
    }
    lines = [f"{name + ':':<13}{value}" for name, value in rows.items() if value]
    if found.runner is None:
        lines.append("Name a test, or `-- COMMAND`, to see whether its failure reproduces.")
    return "\n".join(lines)
