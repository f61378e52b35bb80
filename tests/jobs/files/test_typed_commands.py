"""A command as it is typed in an editor, in a folder that is no repository."""

import subprocess

import pytest

from paredown.adapters.command.misspelling import misspelt
from paredown.adapters.command.typed import command_of
from paredown.adapters.command.words import with_input
from paredown.adapters.launch import Launch
from paredown.core.errors import ParedownError
from paredown.jobs.files.inputs import project_for
from paredown.jobs.mentions import needed_by_the_command
from paredown.jobs.requests import ReduceFiles
from tests.projects import events_of

NAME = "it's $HOME; `a` b.txt"


@pytest.mark.parametrize(
    "line",
    [
        "cat {}",
        "cat {} | cat",
        "cat <{}",
        'true && cat "{}"',
        "A=b cat '{}'",
        "cd inner && cat {}",
        "cat <(cat {})",
        """sh -c 'cat "$0"; : {}' {} | cat""",
    ],
)
def test_a_line_runs_as_in_a_shell_and_the_files_name_stays_text(project, line):
    project.write({NAME: "content", "inner/a": ""})
    words = with_input(command_of(line), NAME)
    assert subprocess.check_output(words, cwd=project.root) == b"content"


def test_only_what_needs_a_shell_gets_one():
    assert command_of("""tool --a=b 'x | y' "z;" {}""") == ["tool", "--a=b", "x | y", "z;", "{}"]
    assert command_of(" ") == []
    with pytest.raises(ParedownError, match="Correct its quoting"):
        command_of("tool 'a")


@pytest.mark.parametrize(
    ("line", "said", "word"),
    [
        ("python3 tol.py {}", "python3: can't open file '/a/tol.py': No such file", "tol.py"),
        ("python3 -m tol {}", "/bin/python3: No module named tol", "tol"),
        ("node tol.js <{}", "Error: Cannot find module '/a/tol.js'", "tol.js"),
        ("ruby tol.rb {}", "ruby: No such file or directory -- tol.rb (LoadError)", "tol.rb"),
        ("pyhton tool.py {} | cat", "sh: 1: pyhton: not found", "pyhton"),
        ("python3 tool.py {}", "python3: No such file or directory: 'other.txt'", None),
    ],
)
def test_a_misspelt_word_is_named(project, line, said, word):
    error = misspelt(Launch(project.write({"tool.py": ""}).root, command=command_of(line)), said)
    assert (error and error.words.cause) == (
        word and f"The command names {word}, which is not found."
    )


def asked(project, script):
    return ReduceFiles(directory=str(project.root), inputs=[str(project.root / script)])


@pytest.mark.parametrize(
    ("files", "directory"),
    [
        (
            {
                "a/m.py": "from pkg import x",
                "a/pkg/__init__.py": "",
                "a/pkg/x.py": "import y",
                "a/y.py": "",
            },
            ".",
        ),
        (
            {"a/m.js": "require('../lib/my-util')", "lib/my-util/index.js": "'d.csv'", "d.csv": ""},
            ".",
        ),
        ({"a/m.rb": "require_relative 'helper'", "a/helper.rb": ""}, "."),
        ({"a/m.R": "source('my helper.R')", "a/my helper.R": ""}, "a"),
    ],
)
def test_only_the_files_that_a_script_leads_to_are_copied(project, files, directory):
    project.write({**files, "a/diary.txt": "", "a/pkg/other.py": "", "lib/else.js": ""})
    found = project_for(asked(project, next(iter(files))))
    assert (set(needed_by_the_command(found)), found.directory) == (set(files), directory)


def test_a_script_runs_with_its_sibling(project):
    files = {"a/main.py": "import helper\nprint(1)\nhelper.go()\n", "a/helper.py": "go = None\n"}
    end = events_of(project, asked(project.write(files), "a/main.py"))[-1]
    assert (end.report.failure.type, end.report.files[0].lines_after) == ("TypeError", 2)
