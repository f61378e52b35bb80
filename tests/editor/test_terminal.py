"""Lenses come and go with the runs that the user starts in VS Code's terminal, or as a task."""

import json

import pytest

from tests.editor.harness import vscode
from tests.editor.tools import SERVER, until
from tests.lsp.terminal.record import write_projects
from tests.toolchains import need, need_file

MINIMIZE = "Minimize failing test"
TOTAL, ROW = "func TestTotal(t *testing.T) {", "t.Run(name, func(t *testing.T) {"
SUMS, ADDS = 'it("sums up", () => {', "it(`adds ${n}`, () => {"
TASKS = [
    {"label": "the total", "type": "process", "command": "go", "args": ["test", "-run", "Total"]},
    {"label": "one row", "type": "shell", "command": "go test -run Rows/two"},
    {"label": "all of them", "type": "process", "command": "go", "args": ["test"]},
]


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    root = tmp_path_factory.mktemp("projects")
    write_projects(root)
    (root / "vitest/node_modules").symlink_to(need_file(".tools/javascript/node_modules"))
    (root / ".vscode").mkdir()
    options = {"cwd": "${workspaceFolder}/go/cart", "env": {"FIXED": "1"}}
    tasks = [task | {"options": options, "problemMatcher": []} for task in TASKS]
    (root / ".vscode/tasks.json").write_text(json.dumps({"version": "2.0.0", "tasks": tasks}))
    return root


@pytest.fixture(scope="module")
def window(vsix, projects):
    need("go")
    settings = {
        "paredown.serverPath": str(SERVER),
        "terminal.integrated.defaultProfile.linux": "bash",
        "terminal.integrated.gpuAcceleration": "off",  # so that its text can be read
    }
    with vscode(vsix, projects, settings=settings, size=(1440, 1100)) as window:
        yield window


def printed(window, words):
    window.page.locator(".xterm-rows.xterm-focus", has_text=words).wait_for()


def lenses_become(window, expected):
    until(window.lenses, expected.__eq__)


def start(window, command, until_it_prints):
    window.palette("Terminal: Create New Terminal")
    window.page.wait_for_selector(".terminal-wrapper.active .terminal-command-decoration")
    window.keys.type(f"{command}\n")
    printed(window, until_it_prints)


def test_go_test_before_any_file_is_open_and_then_tasks(window, projects):
    start(window, "cd go/cart && go test", "example.com/shop/cart")
    window.open(projects / "go/cart/cart_test.go")
    lenses_become(window, {TOTAL: [MINIMIZE], ROW: [MINIMIZE, "two_items", "a/b"]})
    # The later ones reuse the first one's terminal, and there VS Code tells no command line.
    left = [{ROW: [MINIMIZE, "two_items", "a/b"]}, {ROW: [MINIMIZE, "a/b"]}, {}]
    for task, lenses in zip(TASKS, left, strict=True):
        window.palette("Tasks: Run Task")
        window.page.locator(".quick-input-list .label-name", has_text=task["label"]).first.click()
        lenses_become(window, lenses)


def test_npm_test_and_then_a_watch_mode(window, projects):
    file = projects / "vitest/test/cart.test.mjs"
    window.open(file)
    start(window, "cd vitest && npm test", "Duration")
    lenses_become(window, {SUMS: [MINIMIZE], ADDS: [MINIMIZE, "adds 2", "adds 3"]})
    start(window, "cd vitest && npx vitest --watch", "Watching for file changes")
    file.write_text(file.read_text().replace("n === 1", "n !== 3"))
    lenses_become(window, {SUMS: [MINIMIZE], ADDS: [MINIMIZE, "adds 3"]})
