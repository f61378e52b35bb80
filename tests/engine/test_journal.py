import contextlib
import json
import os
import shutil

import msgspec
import pytest

from paredown.core.outcome import Failure, Kind, Outcome, Side
from paredown.engine.journal import Journal, RunKey
from paredown.jobs.privacy.secrets import Secrets

SECRET = "c0rrect-horse"
SAID = f"no hay for {SECRET[:8]}..."
OUTCOMES = {
    RunKey("a", Side.CURRENT): Outcome(Kind.FAILED, Failure("call", "Error", SAID), detail=SAID),
    RunKey("b", Side.CURRENT): Outcome(Kind.PASSED, test=f"test_x[{SECRET}]"),
    RunKey("c", Side.CURRENT): Outcome(Kind.KILLED, detail="time"),
    RunKey("d", Side.CURRENT, 1, 7): Outcome(Kind.PASSED),
    RunKey("d", Side.CURRENT, 2, 7): Outcome(Kind.FAILED, Failure("call", "Error", SAID)),
}


@pytest.fixture
def new_journal(tmp_path):
    return lambda: contextlib.closing(Journal(Secrets({"PASS": SECRET}), tmp_path / "transcripts"))


@pytest.fixture
def file(tmp_path, new_journal):
    with new_journal() as journal:
        journal.create(tmp_path / "journal.jsonl", {})
        for key, outcome in OUTCOMES.items():
            journal.record(key, outcome)
    return tmp_path / "journal.jsonl"


def test_messages_are_only_in_the_transcript_and_secrets_nowhere(tmp_path, file, new_journal):
    (transcript,) = (tmp_path / "transcripts").iterdir()
    assert ["no hay" in each.read_text() for each in (file, transcript)] == [False, True]
    assert SECRET[:8] not in file.read_text() + transcript.read_text()
    assert os.name == "nt" or transcript.parent.stat().st_mode & 0o777 == 0o700
    with new_journal() as journal:
        journal.reopen(file)
    assert (journal.earlier, journal.lost) == (OUTCOMES, set())


def test_without_the_transcript_a_series_of_samples_is_lost_whole(tmp_path, file, new_journal):
    shutil.rmtree(tmp_path / "transcripts")
    with new_journal() as journal:
        journal.reopen(file)
    assert [key.version for key in journal.earlier] == ["b", "c"]
    assert journal.lost == OUTCOMES.keys() - journal.earlier.keys()


def test_format_1_is_rewritten_with_all_its_runs(tmp_path, new_journal):
    file, planned = tmp_path / "journal.jsonl", RunKey("e", Side.CURRENT, 1)
    lines = [
        json.dumps(msgspec.to_builtins(key._asdict() | {"outcome": outcome}))
        for key, outcome in [*OUTCOMES.items(), (planned, None)]
    ]
    file.write_text("\n".join(['{"format":1,"job":{}}', *lines, ""]))
    with new_journal() as journal:
        journal.reopen(file)
        journal.rewrite(file, tmp_path / "draft", {})
    with new_journal() as again:
        again.reopen(file)
    assert (again.earlier, again.planned, again.is_outdated) == (OUTCOMES, {planned}, False)
    assert "no hay" not in file.read_text()


def test_old_transcripts_are_pruned(tmp_path, file, new_journal):
    (transcript,) = (tmp_path / "transcripts").iterdir()
    os.utime(transcript, (1, 1))
    with new_journal() as journal:
        journal.create(tmp_path / "other.jsonl", {"other": 1})
    assert not transcript.exists()
