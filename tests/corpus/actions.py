"""What can be done with a case. Each raises `Broken` if the case does not hold."""

import difflib

from tests.corpus import trial as trials
from tests.corpus.judging import as_golden, breaches
from tests.corpus.recording import Recording
from tests.corpus.trial import RENEW, Broken, Stale


def live(case):
    """Run with the real toolchain, and check the contract."""
    _check(case, trials.live(case))


def replay(case):
    """Run from the recording, and check the contract and the golden."""
    _check_saved(case, "golden")


def record(case):
    """Run with the real toolchain, and write actual.runs.xz and actual.txt."""
    _discard_actual(case)
    trial = trials.live(case)
    if objections := trial.recording.objections():
        raise Broken("\n".join(objections))
    _write_actual(case, trial)


def refresh(case):
    """Write actual.* from the recording, with no toolchain."""
    _discard_actual(case)
    _write_actual(case, trials.replay(case, _recording(case, "golden")))


def accept(case):
    """Check actual.* again, and make them the goldens."""
    _check_saved(case, "actual")
    case.recording("actual").replace(case.recording())
    case.result("actual").replace(case.result())


def renew(case):
    """Refresh, or record if the recording does not suffice, and accept."""
    try:
        refresh(case)
    except Broken:
        record(case)
    accept(case)


def _check(case, trial):
    if found := breaches(case, trial):
        raise Broken("\n".join([*found, "", as_golden(trial).decode(errors="replace")]))


def _check_saved(case, kind):
    recording = _recording(case, kind)
    if objections := recording.objections():
        raise Broken("\n".join(objections))
    trial = trials.replay(case, recording)
    _check(case, trial)
    texts = case.result(kind).read_bytes(), as_golden(trial)
    if texts[0] != texts[1]:
        lines = (text.decode(errors="replace").splitlines(keepends=True) for text in texts)
        difference = "".join(difflib.unified_diff(*lines, case.result(kind).name, "the replay"))
        raise Broken(f"{difference}\nIf that is right, run: {RENEW} {case}")


def _recording(case, kind):
    if not (case.recording(kind).exists() and case.result(kind).exists()):
        remedy = RENEW if kind == "golden" else "scripts/corpus record"
        raise Stale(f"It has no {kind}.* files. Run: {remedy} {case}")
    return Recording.load(case.recording(kind))


def _write_actual(case, trial):
    case.recording("actual").write_bytes(trial.recording.packed())
    case.result("actual").write_bytes(as_golden(trial))
    _check(case, trial)


def _discard_actual(case):
    case.recording("actual").unlink(missing_ok=True)
    case.result("actual").unlink(missing_ok=True)
