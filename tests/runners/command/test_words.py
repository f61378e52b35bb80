import subprocess

import pytest

from paredown.adapters.command.words import moved, with_input
from paredown.sandbox.snapshot import take_snapshot


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["tool", "{}", "--also={}"], ["tool", "in.txt", "--also=in.txt"]),
        (["python", "-c", "d = {}", "{}"], ["python", "-c", "d = {}", "in.txt"]),
        (["python", "-c", "open('{}')"], ["python", "-c", "open('in.txt')"]),
        (["gcc", "-c", "{}"], ["gcc", "-c", "in.txt"]),
        (["{}"], ["./in.txt"]),
    ],
)
def test_braces_stand_for_the_input(words, expected):
    assert with_input(words, "in.txt") == expected


@pytest.mark.parametrize("code", ["printf %s {}", "printf %s '{}'", 'printf %s "{}"'])
def test_a_name_stays_text_in_a_shell(code):
    name = 'it\'s $(echo x) "é".txt'
    assert subprocess.check_output(with_input(["sh", "-c", code], name), text=True) == name


def test_paths_into_the_project_lead_to_the_copy(project):
    project.write({"src/a b.py": "", ".venv/pyvenv.cfg": "", "big/data": ""})
    root, snapshot = project.root, take_snapshot(project.root, ignore=["big/"])
    (project.home / "link").symlink_to(root)
    for word in f"{root}/src/a b.py", f"-I{root}/src", f"--out={root}/new", f"cd {root} && ls":
        assert moved(word, snapshot, "/copy") == word.replace(str(root), "/copy")
    assert moved(f"{project.home}/link/src", snapshot, "/copy") == "/copy/src"
    for word in f"{root}/.venv/bin/python", f"{root}/big/data", f"{root}-2/src", f"/x{root}/src":
        assert moved(word, snapshot, "/copy") == word
