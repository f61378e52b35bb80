"""The runs and the result of each scenario are as recorded in sequences/.

To record them anew: PAREDOWN_ACCEPT=1 pytest tests/corpus/test_sequences.py
"""

import os
import sys
from pathlib import Path

import msgspec
import pytest

from tests.corpus.recording import Run
from tests.corpus.scenarios import SCENARIOS
from tests.projects import REPOSITORY, Project
from tests.toolchains import need

SEQUENCES = Path(__file__).with_name("sequences")


@pytest.mark.skipif(sys.platform == "win32", reason="the commands need a POSIX shell")
@pytest.mark.parametrize("name", SCENARIOS)
def test_the_candidates_are_those_that_were_recorded(name, tmp_path):
    scenario, project = SCENARIOS[name], Project(tmp_path)
    for program in scenario.needs:
        need(program)
    if scenario.committed:
        project.commit(scenario.committed)
    project.write(scenario.files)
    hook = REPOSITORY / "tests/corpus/hook"
    project.env |= {"PYTHONPATH": str(hook), "PAREDOWN_TAPE": str(tmp_path)}
    kind, *arguments = scenario.arguments
    out = tmp_path / "out"
    run = project.run(kind, "--out", out, "--no-write-guard", *arguments, out=out)
    assert run.status == 0, run.log

    actual, golden = _written_down(tmp_path / "runs", run), SEQUENCES / f"{name}.txt"
    if os.environ.get("PAREDOWN_ACCEPT"):
        golden.write_text(actual)
    assert actual == golden.read_text()


def _written_down(tape, run):
    """The result, and then the key and exit status of each distinct run, in order."""
    runs = msgspec.json.Decoder(Run).decode_lines(tape.read_bytes())
    lines = [f"candidates: {run.report['candidates']}"]
    written = {
        run.out / each["path"] for each in run.report["attachments"]
    }  # it names this machine
    for file in sorted(
        {path for path in (run.out / "files").rglob("*") if path.is_file()} - written
    ):
        lines.append(f"--- {file.relative_to(run.out / 'files').as_posix()}")
        lines += (
            file.read_bytes().decode("ascii", "backslashreplace").replace("\0", "\\0").split("\n")
        )
    lines += ["--- runs", *dict.fromkeys(f"{run.key} {run.status}" for run in runs)]
    return "\n".join([*lines, ""])
