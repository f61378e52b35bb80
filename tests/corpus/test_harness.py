import shutil
from pathlib import Path

import msgspec
import pytest

from tests.corpus import actions, trial
from tests.corpus.__main__ import main
from tests.corpus.cases import CASES, SCHEMA, Case, all_cases, changed_from, select
from tests.corpus.contract import read_contract, schema
from tests.corpus.judging import breaches
from tests.corpus.recording import Recording, Run
from tests.corpus.scrubbing import SENTINEL, forbidden_in, restore, scrub

SAMPLE = "pytest/exception/empty-stock"


@pytest.fixture
def case(tmp_path):
    shutil.copytree(
        CASES / "pytest", tmp_path / "pytest", ignore=shutil.ignore_patterns("actual.*")
    )
    return Case(tmp_path / SAMPLE)


def rewrite(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_the_schema_is_fresh():
    assert SCHEMA.read_text() == schema(), "Run: scripts/corpus schema"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("schema = 1", "schema = 2", "schema"),
        ("max-bytes", "max-size", "unknown field `max-size`"),
        ("[expect]", "[expect", "is not a case"),
    ],
)
def test_unknown_fields_and_versions_are_refused(case, old, new, words):
    rewrite(case.folder / "case.toml", old, new)
    with pytest.raises(ValueError, match=words):
        read_contract(case.folder / "case.toml")


def test_selection():
    def chosen(**how):
        return [str(case) for case in select(all_cases(), **how)]

    of_go = [str(case) for case in all_cases() if case.runner == "go"]
    assert chosen(names=["go"]) == chosen(changed=["server/paredown/runners/go/events.py"]) == of_go
    assert chosen(changed=["tests/cases/go/workspace/go.mod"]) == of_go
    assert chosen(names=["*/table"], tags=["smoke"], changed=["tests/cases/go/workspace/x"]) == [
        "go/table/named-row"
    ]
    assert chosen(changed=[f"tests/cases/{SAMPLE}/case.toml", "README.md"]) == [SAMPLE]
    assert chosen(changed=["server/paredown/search/search.py"]) == chosen(tags=["smoke"])
    with pytest.raises(ValueError, match="No case is named g"):
        chosen(names=["g"])


def test_changes_include_what_is_not_committed(project):
    project.commit({"a": "", "b": ""}).commit({"a": "1"}).write({"new é": ""})
    assert changed_from("HEAD~1", project.root) == ["a", "new é"]
    with pytest.raises(ValueError, match="cannot compare"):
        changed_from("nothing", project.root)


def test_paths_and_volatile_values_are_replaced():
    places = {"copy": Path("/t/1/copy"), "slot": Path("/t/1")}
    raw = f'/t/1/copy/a.go /t/1/tmp /t/10 {Path.home()}/go (1.25s) "Elapsed":3.5 0xc000123456'
    clean = scrub(raw, places)
    assert restore(clean, {"copy": "/u/c", "slot": "/u"}) == (
        '/u/c/a.go /u/tmp /t/10 /scrubbed/user/go (0.0s) "Elapsed":0 0x1000000000'
    )
    assert forbidden_in(clean) == []


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("at /home/someone/a.js", "a home path"),
        (r"C:\\Users\\someone", "a home path"),
        ("-----BEGIN OPENSSH " + "PRIVATE KEY-----", "a private key"),
        ("ghp_" + "a" * 36, "a credential"),
        ("https://name:word@example.invalid", "a credential"),
        (f"X={SENTINEL}", "the sentinel secret"),
        ("it was hunter2222", "the value of SOME_TOKEN"),
    ],
)
def test_a_recording_with_a_secret_is_refused(text, what, monkeypatch):
    monkeypatch.setenv("SOME_TOKEN", "hunter2222")
    recording = Recording("", [Run("", 1, None, {"log": text})])
    assert recording.objections() == [f"The recording is refused: `log` holds {what}."]


@pytest.mark.parametrize(("variable", "flags"), [("", ["--yes"]), ("1", [])])
def test_accepting_needs_the_variable_and_the_flag(variable, flags, monkeypatch, capsys):
    monkeypatch.setenv("PAREDOWN_ACCEPT", variable)
    with pytest.raises(SystemExit):
        main(["accept", SAMPLE, *flags])
    assert "PAREDOWN_ACCEPT=1 and --yes" in capsys.readouterr().err


def test_an_unsupported_platform_is_a_reported_skip(case, monkeypatch, capsys):
    rewrite(case.folder / "case.toml", "schema = 1", "schema = 1\nplatforms = []")
    monkeypatch.setattr("tests.corpus.__main__.all_cases", lambda: [case])
    assert main(["replay"]) == 0
    assert f"skipped {SAMPLE}\n        it runs only on" in capsys.readouterr().out


def test_recording_writes_no_golden_and_accepting_checks_again(case):
    case.result().write_text("untouched")
    actions.record(case)
    rewrite(case.result("actual"), "stock = ", "shelf = ")
    with pytest.raises(trial.Broken, match="-    shelf = "):
        actions.accept(case)
    assert case.result().read_text() == "untouched"


def test_a_recording_that_does_not_suffice_is_stale(case):
    with pytest.raises(trial.Stale, match="not recorded"):
        trial.replay(case, Recording(case.digest, []))
    with pytest.raises(trial.Stale, match="workspace has changed"):
        trial.replay(case, Recording("other", []))


def test_every_expectation_can_fail(case):
    done, contract = trial.replay(case, Recording.load(case.recording())), case.contract
    wrong = {
        "type": "KeyError",
        "message": "other",
        "place": None,
        "evidence": "baseline",
        "stays": ["other"],
        "goes": ["stock"],
        "wrappers": ["share"],
        "max_bytes": 1,
        "max_candidates": -1,
    }
    assert breaches(case, done) == []
    for name, value in wrong.items():
        expect = msgspec.structs.replace(contract.expect, **{name: value})
        vars(case)["contract"] = msgspec.structs.replace(contract, expect=expect)
        assert len(breaches(case, done)) == 1, name
    vars(case)["contract"] = contract
    done.updates[-2]["files"][0]["text"] += " " * 2**16
    assert len(breaches(case, done)) == 2
