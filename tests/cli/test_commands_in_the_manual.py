"""Every command in the manual's `sh` blocks is run, in a project with the files that it names."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.clusters import cluster
from tests.projects import BUGGY, GOOD, REPOSITORY
from tests.runners.test_environments import environment
from tests.stand_ins import fake_endpoint, stand_in
from tests.toolchains import need

PAGES = [
    REPOSITORY / "README.md",
    *sorted(REPOSITORY.glob("docs/*.md")),
    *sorted(REPOSITORY.glob("docs/dev/*.md")),
]
COMMANDS = sorted(
    {
        re.sub(r"\s+#.*", "", line)
        for page in PAGES
        for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
        for line in block.splitlines()
        if line and not line.startswith("export ")
    }
)
RUN_ELSEWHERE = (
    *("scripts/example", "scripts/build", "pipx install", "pip install"),  # test_installation.py
    "code --install-extension",  # tests/editor
    *("scripts/test", "scripts/setup-runners", ".venv/bin/python -m tests.benchmarks"),  # are tests
    "PAREDOWN_ACCEPT=1 ",  # tests/corpus
)
OURS = [
    pytest.param(command, marks=[pytest.mark.heavy] * ("--cluster" in command))
    for command in COMMANDS
    if not command.startswith(RUN_ELSEWHERE)
]
TOOLS = {"gcc": "gcc", "make": "make", "npm": "npm", "bug.R": "Rscript"}

TEST = "from calc import double\n\n\ndef {}():\n    assert double(21) == 42\n"
FILES = {
    "paredown.toml": "max-candidates = 2",
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "tests/test_x.py": TEST.format("test_y"),
    "tests/test_cart.py": TEST.format("test_checkout"),
    "tests/test_words.py": TEST.format("test_count"),
    "tests/test_stock.py": TEST.format("test_order_at_the_minimum"),
    "check.py": "from calc import double\n\nassert double(21) == 42\n",
    "Makefile": "check:\n\tpython check.py\n",
    "package.json": '{"scripts": {"test": "python check.py"}}',
    "a.c": '#include "b.h"\nint main(void) { return missing; }\n',
    "b.h": "int other;\n",
    "bug.R": "a <- 1\nlog('a')\n",
}


@pytest.fixture
def shell(project):
    shutil.copytree(REPOSITORY / "docs/examples/orders", project.root, dirs_exist_ok=True)
    project.write(FILES)
    project.commit({"calc.py": GOOD}).write({"calc.py": BUGGY}).git("tag", "v1.4")
    project.env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(command):
        command = f"pbpaste() {{ echo 'import math; math.log(0)'; }}\n{command}"
        options = {"cwd": project.root, "env": project.env, "text": True}
        return subprocess.run(["bash", "-ec", command], capture_output=True, **options)

    return run


@pytest.mark.parametrize("command", OURS)
def test_it_works(project, shell, command):
    for word in TOOLS.keys() & command.split():
        need(TOOLS[word])
    if "old-venv" in command:
        (environment(project.home / "old-venv") / "doubling.py").write_text(GOOD)
        project.write({"calc.py": f"{BUGGY}try: from doubling import *\nexcept ImportError: pass"})
    if "--broken" in command:
        project.commit({}).write({"calc.py": GOOD})
    if "--install-completion" in command:
        project.env["HOME"] = str(project.home)
        assert shell(command).returncode == 0
        assert "paredown" in (project.home / ".bashrc").read_text()
    elif "--sandbox podman" in command:
        _, calls = stand_in(project, "podman")
        shell(command)
        assert "run" in [words[0] for words, _ in calls()]
    elif address := re.search(r"tcp://\S+", command):
        with cluster(project.home, project.env, workers=1) as (ours, _):
            gives_a_result(shell(command.replace(address[0], ours)))
    elif address := re.search(r"http://\S+", command):
        with fake_endpoint() as server:
            gives_a_result(shell(command.replace(address[0], server.options[1])))
    else:
        gives_a_result(shell(command))


def gives_a_result(run):
    assert run.returncode == 0, run.stderr
    assert Path(run.stderr.rpartition("Result: ")[2].strip(), "report.json").is_file()


def test_the_python_example(shell):
    page = (REPOSITORY / "docs/automation.md").read_text()
    example = re.search(r"```python\n(import paredown\n.*?)```", page, re.DOTALL)[1]
    run = shell(f"python - <<'END'\n{example}END")
    assert run.stdout.startswith(("minimal ", "stopped ")), run.stderr
