"""Random kills seldom land between two renames, so here a save dies at each of its steps."""

import itertools
import os
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from paredown.results.checking import problems_of
from paredown.results.folder import ResultFolder
from paredown.results.publishing import Publisher
from paredown.results.tree import Content

STEPS = ("open", "os.mkdir", "os.rename", "os.remove", "os.rmdir")
REPORT, FILES = ResultFolder(Path(__file__).parent / "format-1").read()


def save(folder, attachments, note):
    files = {path: Content(text) for path, text in FILES.items()}
    Publisher(folder).publish(replace(REPORT, explanation=note), files, attachments)


def survives(step, work):
    """Whether it was done before that step, at which its process dies."""
    if not (child := os.fork()):
        steps, status = itertools.count(), 2
        try:
            sys.addaudithook(
                lambda event, _: event in STEPS and next(steps) == step and os._exit(1)
            )
            work()
            status = 0
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 1)
    return status == 0


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_save_that_dies_leaves_the_old_snapshot_or_the_new(tmp_path):
    old, new = {"gone/a": b"1", "changed/a": b"1"}, {"changed/a": b"2", "added/a": b"2"}
    found = []
    for step in itertools.count():
        (folder := tmp_path / str(step)).mkdir()
        save(folder, old, "old")
        is_done = survives(step, lambda folder=folder: save(folder, new, "new"))
        assert problems_of(ResultFolder(folder)) == []
        found.append(ResultFolder(folder).report().explanation)
        save(folder, new, "new")
        assert set(os.listdir(folder)) == {"added", "changed", "files", "report.json", "report.md"}
        if is_done:
            break
    assert [note for note, _ in itertools.groupby(found)] == ["old", "new"]
