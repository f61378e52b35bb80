"""Every way out of a job, searched for what must not be there."""

import json
import shutil
import sys

import pytest

from paredown.jobs.control import Control
from paredown.jobs.dispatch import answer
from paredown.jobs.requests import ReduceFiles, Resume
from tests.jobs.export.exports import export, paths
from tests.projects import BUGGY, text
from tests.stand_ins import fake_endpoint

TOKEN = "tk-9fQ2mX7vLp4Rw8Zs1Yb6Nc3Hd5Jg0Ke"
PASSWORD = "gr33n-tea-4-two"
PYTHON = ("--", sys.executable, "-S", "check.py")
PEAR = 'grep -q pear fruit || exit 0; echo "error: no pear for $API_TOKEN"; exit 1'


def written(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return "".join(f"{file}\n{file.read_text(errors='replace')}" for file in files)


def pieces_in(folder, *secrets):
    everything = written(folder)
    return {
        s[at : at + 6] for s in secrets for at in range(len(s) - 5) if s[at : at + 6] in everything
    }


def run_in(project, *arguments):
    out = project.home / f"out-{len(list(project.home.glob('out-*')))}"
    return project.run(arguments[0], "--out", out, *arguments[1:], out=out)


def test_an_inherited_secret_that_is_cut_short(project):
    client = """
        import os, reprlib
        from calc import double

        def tokens():
            return [os.environ["API_TOKEN"]]

        def send(token):
            if token and double(21) != 42:
                raise ValueError("declined " + reprlib.repr(token))
    """
    test = """
        import client


        def test_send():
            for token in client.tokens():
                client.send(token)
    """
    project.env["API_TOKEN"] = TOKEN
    run = project.regress({"client.py": client, "test_a.py": test}).minimize("test_a.py")
    message = "declined '<env:API_TOKEN[0:12]>...<env:API_TOKEN[21:34]>'"
    assert (run.report["failure"]["message"], run.text) == (message, text(test))
    assert pieces_in(project.home, TOKEN) == set()
    assert "declined" not in (run.out / "journal.jsonl").read_text()
    project.env["API_TOKEN"] = "mine"
    assert project.run("replay", run.out, "--yes").status == 0


def test_private_files_are_not_reduced_and_what_they_hold_is_blanked(project):
    test = "import shop\ndef test_login():\n    shop.login()\n"
    shop = """
        from calc import double

        def login():
            names = [".env", "mine.txt", "secrets.toml", "rows.txt"]
            env, *_ = [open(f"tests/{name}").read() for name in names]
            assert double(21) == 42, "refused " + env.partition("=")[2].strip()
    """
    (project.home / "ignore").write_text("mine.txt\n")
    project.regress(
        {
            "shop.py": shop,
            "conftest.py": "",
            "tests/secrets.toml": "a = 1\nb = 2\n",
            "tests/rows.txt": "a\nb\n",
        }
    )
    project.git("config", "core.excludesFile", str(project.home / "ignore"))
    project.write({"tests/.env": f"SHOP={PASSWORD}\n", "tests/mine.txt": "my\ndiary\n"})
    run = project.write({"tests/test_a.py": test}).minimize("tests/test_a.py")
    assert list(run.files) == ["tests/test_a.py", "tests/rows.txt"]
    assert run.report["failure"]["message"] == "refused <file:tests/.env:SHOP>"
    assert pieces_in(run.out, PASSWORD, "my\ndiary") == set()
    journal = (run.out / "journal.jsonl").read_text()
    assert sorted(json.loads(journal.partition("\n")[0])["job"]["sources"]) == [
        "calc.py",
        "conftest.py",
        "shop.py",
        "tests/rows.txt",
        "tests/test_a.py",
    ]
    project.write({"tests/mine.txt": "your\ndiary\n"})
    assert "tests/mine.txt has changed" in project.run("resume", run.out).log


def test_a_secret_in_the_command_is_put_back_to_resume_and_replay(project):
    project.env["API_TOKEN"] = TOKEN
    project.commit({".gitignore": ".env", ".env": f"DB_PASS={PASSWORD}", "fruit": "fig\npear\n"})
    check = 'test "$0 $1" = "$API_TOKEN $(cut -d= -f2 .env)" || exit 0; ' + PEAR
    command = ("sh", "-c", check, TOKEN, PASSWORD)
    run = run_in(project, "file", "fruit", "--max-candidates", "0", "--", *command)
    assert run.report["command"][3:] == ["<env:API_TOKEN>", "<file:.env:DB_PASS>"]
    shutil.rmtree(project.home / "state/paredown/transcripts")
    resumed = project.run("resume", run.out, "--max-candidates", "99", out=run.out)
    assert (resumed.text.strip(), resumed.report["status"]) == ("pear", "minimal")
    assert pieces_in(run.out, TOKEN, PASSWORD) == set()
    assert project.run("replay", run.out, "--yes").status == 0
    del project.env["API_TOKEN"]
    assert "Pass --env API_TOKEN=VALUE" in project.run("replay", run.out, "--yes").log


def test_the_journal_has_no_secret_of_standard_input_buffers_or_links(project, monkeypatch):
    for name, value in (project.env | {"API_TOKEN": TOKEN}).items():
        monkeypatch.setenv(name, value)
    project.commit({".gitignore": "notes", "notes": "my diary"})
    (project.root / "link").symlink_to("/home/somebody/else")
    out, stdin = project.home / "out", f"{TOKEN}\npear\n".encode()
    request = ReduceFiles(
        directory=str(project.root),
        options={"out": str(out)},
        buffers={str(project.root / "notes"): "my diary", str(project.home / "far"): "far away"},
        command=["sh", "-c", PEAR.replace("fruit", "stdin")],
        inputs=["-"],
        stdin=stdin,
    )
    assert answer(request, lambda event: None, Control()).report.status == "minimal"
    job = json.loads((out / "journal.jsonl").read_text().partition("\n")[0])["job"]
    assert (job["request"]["buffers"], job["request"]["stdin"]) == (
        {},
        "PGVudjpBUElfVE9LRU4+CnBlYXIK",
    )
    assert pieces_in(out, TOKEN, "somebody") == set()
    again = answer(Resume(directory=".", result=str(out)), lambda event: None, Control())
    assert (again.report.status, again.report.bytes_before) == ("minimal", len(stdin))


def test_the_model_is_sent_no_secret(project):
    project.env["API_TOKEN"] = TOKEN
    project.write({"fruit": f"{TOKEN}\n"})
    check = 'grep -q $API_TOKEN fruit || exit 0; echo "error: $API_TOKEN"; exit 1'
    with fake_endpoint() as endpoint:
        run = run_in(project, "file", "fruit", *endpoint.options, "--", "sh", "-c", check)
    (question,) = {body["messages"][0]["content"] for *_, body in endpoint.asked}
    assert (TOKEN in question, question.count("<env:API_TOKEN>")) == (False, 2)
    holding = [f for f in run.out.rglob("*") if f.is_file() and TOKEN in f.read_text()]
    assert holding == [run.out / "files/fruit"]  # which the user named


def test_a_refusal_quotes_no_secret(project):
    project.env["API_TOKEN"] = TOKEN
    project.write({"fruit": "pear"})
    run = run_in(project, "file", "fruit", "--match", "fig", "--", "sh", "-c", PEAR)
    assert (run.status, "no pear for <env:API_TOKEN>" in run.log) == (1, True)


def test_a_patch_has_no_private_file(project):
    project.commit({"fruit": "fig\n", ".env": f"OLD={TOKEN}\n"})
    project.write({"fruit": "fig\npear\n", ".env": "A=1\n", "credentials.json": PASSWORD})
    run = run_in(project, "change", "--", "sh", "-c", PEAR)
    assert (list(run.files), run.report["deleted"]) == (["fruit"], [])
    assert run.report["notes"] == ["Left out of the change as private: .env, credentials.json."]
    assert pieces_in(run.out, TOKEN, PASSWORD) == set()
    assert project.run("replay", run.out, "--yes").status == 0


def test_a_private_file_that_is_to_blame_is_named_and_not_shown(project):
    project.commit({".env": "A=fig\n"}).write({".env": "A=pear\n"})
    command = ("--", "sh", "-c", PEAR.replace("fruit", ".env"))
    run = run_in(project, "change", *command)
    assert (run.status, "pass --keep .env." in run.log, run.out.exists()) == (1, True, False)
    assert b"+A=pear\n" in run_in(project, "change", "--keep", ".env", *command).output


@pytest.mark.parametrize("in_git", [True, False])
def test_an_export_names_the_private_files_that_it_needs(project, in_git):
    project.env |= {"XDG_CONFIG_HOME": str(project.home), "HOME": str(project.home)}
    project.env["API_TOKEN"] = TOKEN
    (project.home / "git").mkdir()
    (project.home / "git/ignore").write_text("mine.py\n")
    files = {
        "check.py": "import mine, copied\nopen('cloud.json'), open('credentials.json')\n1 / 0\n",
        "cloud.json": json.dumps({"client_secret": PASSWORD}),
        "copied.py": f"value = {TOKEN!r}",
        "credentials.json": "{}",
        "mine.py": "",
        "spare.key": "x",
    }
    run = export(project.commit(files) if in_git else project.write(files), *PYTHON)
    needed = [item["path"] for item in run.report["left_out"] if item["needed"]]
    assert needed == ["cloud.json", "copied.py", "credentials.json", "mine.py"]
    assert (run.status, paths(run), pieces_in(run.out, TOKEN, PASSWORD)) == (0, ["check.py"], set())


def test_an_export_has_the_generated_source_that_it_imports(project):
    files = {
        ".gitignore": "_version.py\nmade/\n",
        "calc.py": f"from _version import number\nfrom made import shapes\n{BUGGY}",
        "check.py": "from calc import *\nassert double(number + shapes.sides) == 42\n",
        "_version.py": "number = 18\n",
        "made/shapes.py": "# Generated. Do not edit.\nsides = 3\n",
        "made/unused_pb2.py": "x = 1\n",
    }
    run = export(project.commit(files), "--max-candidates", "0", *PYTHON)
    assert paths(run) == [".gitignore", "_version.py", "calc.py", "check.py", "made/shapes.py"]
    left_out = {item["path"]: item["reason"] for item in run.report["left_out"]}
    assert left_out == {".git": "history", "made/unused_pb2.py": "ignored"}
    assert project.run("check", run.out).status == 0


def test_a_kept_folder_does_not_bring_its_ignored_files(project):
    files = dict.fromkeys(["src/a.txt", "src/mine.log", "src/named.log", "logs/a.log"], "x")
    project.commit({".gitignore": "*.log", "check.py": "1 / 0", **files})
    keeps = ("--keep", "src/", "--keep", "src/named.log", "--keep", "logs")
    run = export(project, *keeps, "--max-candidates", "0", *PYTHON)
    assert paths(run) == [".gitignore", "check.py", "logs/a.log", "src/a.txt", "src/named.log"]


def test_exported_history_has_no_token_of_a_remote(project):
    project.commit({"check.py": "1 / 0\n"})
    project.git("remote", "add", "origin", f"https://me:{TOKEN}@example.invalid/shop")
    run = export(project, "--keep", ".git", "--max-candidates", "0", *PYTHON)
    assert (".git/HEAD" in paths(run), pieces_in(run.out, TOKEN)) == (True, set())


def test_an_earlier_test_in_an_ignored_file_stays_out(project):
    files = {
        ".gitignore": "test_a.py",
        "state.py": "seen = []\n",
        "test_a.py": "import state\ndef test_mine():\n    state.seen.append('my diary')\n",
        "test_b.py": "import state\ndef test_empty():\n    assert len(state.seen) < 1\n",
    }
    run = project.commit(files).minimize("test_b.py::test_empty")
    assert (run.report["after"], run.files) == (
        ["test_a.py::test_mine"],
        {"test_b.py": text(files["test_b.py"])},
    )
