import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = Path(sys.executable).with_name("paredown")
ASKING = {
    "bash": {"COMP_WORDS": "paredown replay --ex", "COMP_CWORD": "2"},
    "zsh": {"_TYPER_COMPLETE_ARGS": "paredown replay --ex"},
    "fish": {
        "_TYPER_COMPLETE_ARGS": "paredown replay --ex",
        "_TYPER_COMPLETE_FISH_ACTION": "get-args",
    },
    "powershell": {
        "_TYPER_COMPLETE_ARGS": "paredown replay --ex",
        "_TYPER_COMPLETE_WORD_TO_COMPLETE": "--ex",
    },
}


@pytest.mark.parametrize("shell", ASKING)
def test_each_shell_gets_a_script_and_answers(project, shell):
    script = project.run("--show-completion", shell)
    assert f"complete_{shell}" in script.output.decode()
    project.env |= {"_PAREDOWN_COMPLETE": f"complete_{shell}", **ASKING[shell]}
    assert "--expect" in project.run().output.decode()


def test_bash_completes(project):
    script = """
        eval "$(paredown --show-completion bash)"
        COMP_WORDS=(paredown res) COMP_CWORD=1
        _paredown_completion paredown; echo "${COMPREPLY[@]}"
    """
    env = project.env | {"PATH": f"{PROGRAM.parent}:{project.env['PATH']}"}
    assert subprocess.check_output(["bash", "-c", script], env=env, text=True) == "resume\n"
