"""Reports, journals and configuration from anywhere get a clear error or a harmless reading."""

import contextlib
import json
import random
import shutil
import sys
from pathlib import Path

import pytest

from paredown.core.errors import ParedownError
from paredown.engine.journal import Journal
from paredown.jobs.configuration import load_options
from paredown.jobs.control import Control
from paredown.jobs.dispatch import answer
from paredown.jobs.options import OPTIONS
from paredown.jobs.privacy.secrets import Secrets
from paredown.jobs.requests import Check, Replay, Resume
from paredown.jobs.storing.manifest import ResumeManifest
from paredown.jobs.storing.ownership import check_consent
from paredown.results import tree
from paredown.results.folder import ResultFolder
from tests.faults.mutations import ODD_VALUES, ROUNDS, damaged, no_hang, with_an_odd_value
from tests.faults.subjects import Subject


@pytest.fixture
def subject(tmp_path, request):
    """With the result that an earlier release made of it, stopped half way."""
    subject = Subject(tmp_path, "file")
    shutil.copytree(Path(__file__).parent / f"format-{getattr(request, 'param', 1)}", subject.out)
    journal = subject.out / "journal.jsonl"
    journal.write_text(journal.read_text().replace('"PROJECT"', json.dumps(str(subject.root))))
    return subject


@pytest.mark.parametrize("subject", [1, 2], indirect=True)
def test_a_result_of_each_format_is_checked_replayed_and_resumed(subject, unbroken):
    assert subject.run("check", subject.out).status == 0
    assert subject.run("replay", subject.out, "--yes").status == 0
    assert subject.finish(
        subject.start("resume", subject.out, "--yes", "--max-candidates", 999)
    ) == unbroken("file")
    journal = (subject.out / "journal.jsonl").read_text()
    assert (journal[:12], "mixed fruit" in journal) == ('{"format":2,', False)


def spoilt(text, chance):
    if chance.random() < 0.3:
        return damaged(text, chance)
    return json.dumps(with_an_odd_value(json.loads(text), chance))


def ask(request):
    with no_hang(), contextlib.suppress(ParedownError):
        return answer(request, lambda event: None, Control())


def test_damaged_reports(subject, record_property, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(subject.temp))
    file, chance = subject.out / "report.json", random.Random("reports")
    text, asked = file.read_text(), {"directory": str(subject.root), "result": str(subject.out)}
    for number in range(ROUNDS):
        file.write_text(spoilt(text, chance))
        checked = ask(Check(**asked))
        if checked and checked.ok and number % 3 == 0:
            ask(Replay(**asked, yes=True, options={"timeout": 5}))
    assert (subject.state(), subject.leftovers()) == (subject.before, [])
    record_property("damaged reports", ROUNDS)


def test_damaged_journals(subject, record_property):
    file, chance = subject.out / "journal.jsonl", random.Random("journals")
    whole, resume = file.read_text().splitlines(), Resume(directory=".", result="", yes=True)
    for number in range(ROUNDS):
        lines, at = whole.copy(), chance.randrange(1, len(whole)) if number % 4 else 0
        lines[at] = spoilt(lines[at], chance)
        file.write_text("".join(f"{line}\n" for line in lines))
        with no_hang(), contextlib.suppress(ParedownError):
            check_consent(resume, subject.out, manifest := ResumeManifest.read(subject.out), print)
            manifest.request_for(resume, subject.out)
        with no_hang(), contextlib.closing(Journal(Secrets({}), subject.home)) as journal:
            journal.reopen(file)
        assert len(journal.earlier) >= len(whole) - 2  # only the damaged line is lost
    record_property("damaged journals", ROUNDS)


def test_damaged_configuration(tmp_path, record_property):
    chance, file = random.Random("configuration"), tmp_path / "pyproject.toml"
    for _ in range(ROUNDS):
        value = json.dumps(chance.choice(ODD_VALUES)).replace('":', '"=')
        text = f'[tool.paredown]\nkeep = ["a/*"]\n{chance.choice(sorted(OPTIONS))} = {value}\n'
        text = chance.choice([text, text, damaged(text, chance), f"tool = {value} # paredown"])
        file.write_text(text, encoding=chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
        with no_hang(), contextlib.suppress(ParedownError):
            load_options({}, tmp_path, tmp_path)
    record_property("damaged configuration files", ROUNDS)


def forge(subject, **fields):
    """So that it passes `check`."""
    file = subject.out / "report.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | fields))
    fingerprint = tree.fingerprint(ResultFolder(subject.out).report().marks())
    file.write_text(json.dumps(json.loads(file.read_text()) | {"fingerprint": fingerprint}))


@pytest.mark.parametrize("name", ["files", "original", "report.md", "report.json", ".ready"])
def test_check_follows_no_link_out_of_the_result(subject, name):
    outside, opened = subject.home / "outside", []
    shutil.copytree(subject.out, outside)
    if (subject.out / name).exists():
        (subject.out / name).rename(subject.home / "away")
    (subject.out / name).symlink_to(outside if name == ".ready" else outside / name)
    is_watching = True
    sys.addaudithook(lambda event, what: is_watching and event == "open" and opened.append(what[0]))
    checked = ask(Check(directory=".", result=str(subject.out)))
    is_watching = False
    assert bool(checked and checked.ok) == (name == ".ready")
    assert not [file for file in opened if Path(str(file)).resolve().is_relative_to(outside)]


@pytest.mark.parametrize(
    ("directory", "status"), [("link/new", 2), ("node_modules/new", 2), ("<env:OUTSIDE>/new", 3)]
)
def test_replay_makes_nothing_outside_its_copy(subject, directory, status):
    (outside := subject.home / "outside").mkdir()
    (subject.root / "link").symlink_to(outside)
    (subject.root / "node_modules/new").mkdir(parents=True)
    forge(subject, directory=directory, env={"OUTSIDE": ""}, exit_code=0)
    run = subject.run("replay", subject.out, "--yes", "--env", f"OUTSIDE={outside}")
    assert run.status == status, run.log
    assert [*outside.iterdir(), *(subject.root / "node_modules/new").iterdir()] == []


def test_replay_reads_no_test_file_for_a_command(subject):
    forge(subject, reduced_test=str(subject.home))
    assert subject.run("replay", subject.out, "--yes").status == 0


def test_replay_runs_nothing_but_what_there_is_to_read(subject):
    shutil.copytree(subject.out / "files", subject.out / ".ready/files")
    (subject.out / "files/fruit.txt").write_text("harmless\n")
    run = subject.run("replay", subject.out, "--yes")
    assert (run.status, "half written" in run.log) == (3, True)


def test_a_later_schema_is_named_whatever_its_shape(subject):
    (subject.out / "report.json").write_text('{"schema": 2, "files": {}}')
    with pytest.raises(ParedownError, match="Upgrade paredown"):
        ResultFolder(subject.out).report()
