"""Records what the real runners print in a terminal: python -m tests.lsp.terminal.record [NAME...]

Besides what scripts/setup-runners --heavy installs, it needs nextest and Catch2 3.
"""

import contextlib
import json
import lzma
import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from tests.projects import REPOSITORY

HERE = Path(__file__).parent
RECORDING, ROOT = HERE / "outputs.json.xz", "/recorded"
BUILD = "(cmake -B build && cmake --build build) >/dev/null && "
# The folder, and the command. What stands before `;` is not part of the command line.
RUNS = {
    "pytest": ("py", "pytest"),
    "pytest -q": ("py", "pytest -q"),
    "pytest -v": ("py", "pytest -v"),
    "pytest -x": ("py", "pytest -x"),
    "pytest -rN": ("py", "pytest -rN"),
    "pytest xdist": ("py", "pytest -p xdist -n1 -v"),
    "pytest below": ("py/tests", "pytest"),
    "pytest fixed": ("py", "FIXED=1; pytest"),
    "pytest -q fixed": ("py", "FIXED=1; pytest -q"),
    "pytest -k fixed": ("py", "FIXED=1; pytest -k row"),
    "pytest one fixed": ("py", "FIXED=1; pytest tests/test_cart.py::test_total"),
    "unittest": ("ut", "python -m unittest"),
    "unittest -v": ("ut", "python -m unittest -v"),
    "unittest 3.9": ("ut", f"PATH={REPOSITORY}/.tools/oldest/bin:$PATH; python -m unittest"),
    "unittest below": ("ut/shop", "python -m unittest test_cart"),
    "unittest fixed": ("ut", "FIXED=1; python -m unittest discover"),
    "unittest -k fixed": ("ut", "FIXED=1; python -m unittest -k empty"),
    "django": ("ut", "python manage.py test"),
    "django one fixed": ("ut", "FIXED=1; python manage.py test shop.test_cart.Cart.test_total"),
    "go": ("go", "go test ./..."),
    "go -v": ("go", "go test -v ./..."),
    "go below": ("go/cart", "go test"),
    "go cd": (".", "cd go && make test"),
    "go panic": ("go", "CRASH=panic; go test -run Panic ./cart"),
    "go goroutine": ("go", "CRASH=goroutine; go test -run Panic ./cart"),
    "go timeout": ("go", "CRASH=hang; go test -run Panic -timeout 1s ./cart"),
    "go panic fixed": ("go", "FIXED=1 CRASH=panic; go test ./..."),
    "go fixed": ("go", "FIXED=1; go test ./..."),
    "go make fixed": ("go", "FIXED=1; make test"),
    "go row fixed": ("go", "FIXED=1; go test -run 'TestRows/two' ./..."),
    "go -v row fixed": ("go", "FIXED=1; go test -v -run 'Empty|Rows/one' ./..."),
    "jest": ("jest", "npm test"),
    "jest one file": ("jest", "npx jest cart"),
    "jest below": ("jest/test", "npm test"),
    "jest fixed": ("jest", "FIXED=1; npm test"),
    "jest -t fixed": ("jest", "FIXED=1; npm test -- -t 'ROWS adds 2'"),
    "jest watch": ("jest", "npx jest --watchAll"),
    "jest workspaces": ("mono", "npm test --workspaces"),
    "vitest": ("vitest", "npm test"),
    "vitest verbose": ("vitest", "npx vitest run --reporter=verbose"),
    "vitest fixed": ("vitest", "FIXED=1; npm test"),
    "vitest -t fixed": ("vitest", "FIXED=1; npm test -- -t sums"),
    "vitest watch": ("vitest", "npx vitest"),
    "vitest project": ("hooks", "npx vitest run"),
    "vitest hook": ("hooks", "CRASH=1; npx vitest run"),
    "mocha": ("mocha", "npm test"),
    "mocha fixed": ("mocha", "FIXED=1; npm test"),
    "mocha -g fixed": ("mocha", "FIXED=1; npm test -- -g sums"),
    "node": ("node", "npm test"),
    "node 22": ("node", f"PATH={REPOSITORY}/.tools/code-server/bin:$PATH; node --test"),
    "node tap": ("node", "node --test | cat"),
    "node fixed": ("node", "FIXED=1; npm test"),
    "playwright": ("playwright", "npm test"),
    "playwright line": ("playwright", "npm test -- --reporter=line"),
    "playwright fixed": ("playwright", "FIXED=1; npm test"),
    "playwright -g fixed": ("playwright", "FIXED=1; npm test -- --reporter=line -g sums"),
    "cargo": ("rs", "cargo test --no-fail-fast"),
    "cargo -q": ("rs", "cargo test -q"),
    "cargo below": ("rs/shop/src", "cargo test --no-fail-fast -- --nocapture"),
    "cargo fixed": ("rs", "FIXED=1; cargo test"),
    "cargo -q fixed": ("rs", "FIXED=1; cargo test -q"),
    "cargo one fixed": ("rs", "FIXED=1; cargo test cart"),
    "nextest": ("rs", "cargo nextest run --no-fail-fast"),
    "nextest fixed": ("rs", "FIXED=1; cargo nextest run"),
    "maven": ("jvm", "mvn test"),
    "maven fixed": ("jvm", "FIXED=1; mvn test"),
    "maven one fixed": ("jvm", "FIXED=1; mvn test -Dtest=CartTest#empty"),
    "gradle": ("jvm", "gradle --no-daemon test"),
    "gradle fixed": ("jvm", "FIXED=1; gradle --no-daemon test"),
    "ctest": ("cpp", f"{BUILD}true; ctest --test-dir build"),
    "ctest fixed": ("cpp/build", "FIXED=1; ctest"),
    "googletest": ("cpp/build", "./cart_test"),
    "googletest one fixed": ("cpp", "FIXED=1; build/cart_test --gtest_filter=Cart.*"),
    "catch2": ("cpp", "build/till_test"),
    "catch2 fixed": ("cpp", "FIXED=1; build/till_test"),
    "catch2 one fixed": ("cpp", "FIXED=1; build/till_test 'sums up'"),
    "testthat": ("r", "Rscript -e 'testthat::test_local()'"),
    "testthat check": ("r", "Rscript -e 'testthat::test_local(reporter = \"check\")'"),
    "testthat file": ("r", "Rscript -e 'testthat::test_file(\"tests/testthat/test-cart.R\")'"),
    "testthat fixed": ("r", "FIXED=1; Rscript -e 'testthat::test_local()'"),
}
WAITING = (b"Watch Usage", b"for file changes")


def write_projects(root):
    for name, text in tomllib.loads((HERE / "projects.toml").read_text("utf-8")).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")


def recorded():
    return json.loads(lzma.decompress(RECORDING.read_bytes())) if RECORDING.exists() else {}


def in_a_terminal(command, folder):
    """A watch mode is ended when it first waits."""
    ours, theirs = os.openpty()
    env = {name: value for name, value in os.environ.items() if name not in ("CI", "NO_COLOR")}
    env |= {"TERM": "xterm-256color", "LANG": "C.UTF-8", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    script, output = f"stty rows 24 cols 100; set -a; {command}", b""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(["bash", "-c", script], cwd=folder, env=env, **streams):
        os.close(theirs)
        with contextlib.suppress(OSError):  # how a terminal says that it has ended
            while piece := os.read(ours, 2**16):
                output += piece
                if any(words in piece for words in WAITING):
                    os.write(ours, b"q")
    os.close(ours)
    return output.decode()


def record(names):
    outputs = recorded()
    with tempfile.TemporaryDirectory() as root:
        write_projects(Path(root))
        Path(root, "node_modules").symlink_to(REPOSITORY / ".tools/javascript/node_modules")
        for name in names:
            folder, command = RUNS[name]
            output = in_a_terminal(command, Path(root, folder)).replace(root, ROOT)
            for place in ((REPOSITORY / ".tools").resolve(), REPOSITORY, Path.home()):
                output = output.replace(str(place), "/installed")
            outputs[name] = output
    RECORDING.write_bytes(lzma.compress(json.dumps({n: outputs[n] for n in RUNS}).encode()))


if __name__ == "__main__":
    record(sys.argv[1:] or RUNS)
