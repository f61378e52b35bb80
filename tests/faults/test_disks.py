import json
import subprocess
import sys

import pytest

from tests.faults.subjects import IN_FULL, KINDS, Subject
from tests.projects import PAREDOWN, REPOSITORY
from tests.toolchains import need

FAULTS = {
    "result": "The result's disk fills up",
    "temporary": "The temporary folder's disk fills up",
    "read-only": "A read-only project",
}
SLICE = [("project", "result"), ("file", "temporary"), ("change", "read-only")]


@pytest.fixture(scope="module")
def with_its_own_mounts():
    command = [need("unshare"), "--user", "--map-root-user", "--mount"]
    if subprocess.run([*command, "true"], capture_output=True).returncode:
        pytest.skip("this system gives a user no mount namespace")
    return command


@pytest.mark.parametrize(
    ("kind", "fault"), [(kind, fault) for kind in KINDS for fault in FAULTS] if IN_FULL else SLICE
)
def test_a_bad_disk(tmp_path, unbroken, record_property, with_its_own_mounts, kind, fault):
    program = [sys.executable, "-m", "tests.faults.disks", tmp_path, kind, fault]
    command = [*with_its_own_mounts, *program, "3" if IN_FULL else "1"]
    run = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    for what, value in json.loads(run.stdout):
        if what == "result":
            assert value == repr(unbroken(kind))
        else:
            record_property(FAULTS[fault], value)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
def test_output_that_cannot_be_written_is_an_error(tmp_path):
    with open("/dev/full", "wb") as full:
        command = [*PAREDOWN, "doctor", "--json"]
        run = subprocess.run(command, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, "No space" in run.stderr, "Traceback" in run.stderr) == (4, True, False)


@pytest.mark.parametrize("written", ["", '{"format":1,"job":{"dir'])
def test_a_journal_that_never_began_does_not_block_its_folder(tmp_path, unbroken, written):
    subject = Subject(tmp_path, "change")
    subject.out.mkdir()
    (subject.out / "journal.jsonl").write_text(written)
    assert "Run its command again" in subject.run("resume", subject.out).log
    assert subject.finish() == unbroken("change")
