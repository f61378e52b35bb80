"""Private copies of a case, in which the referee runs candidates."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from tests.benchmarks.build import BuiltCase

Outcomes = dict[str, list[str]]
"""By test id: `["passed"]`, or the phase, exception type, file, function and message."""

SILENT = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
TIMEOUT_SECONDS = 30


class ColdTree:
    """Starts pytest afresh for each candidate."""

    def __init__(self, built: BuiltCase, name: str, *options: str) -> None:
        self._built = built
        self._options = options
        self._scratch = Path(tempfile.mkdtemp(prefix="referee-")).resolve()
        self._root = self._scratch / name
        self._outcomes = self._scratch / "outcomes.json"
        shutil.copytree(built.home / name, self._root, ignore=shutil.ignore_patterns(".git"))
        self._own_entries = {*self._root.iterdir(), self._root / "__pycache__"}

    def run(self, source: bytes) -> Outcomes:
        """Run every case of the test function, with `source` as its file."""
        file = self._root / self._built.case.file
        file.write_bytes(source)
        for stale in (self._outcomes, *file.parent.glob(f"__pycache__/{file.stem}.*")):
            stale.unlink(missing_ok=True)
        # What a run leaves behind would let a later candidate drop the code that wrote it.
        with tempfile.TemporaryDirectory(dir=self._scratch) as temporary_folder:
            self._pytest(temporary_folder)
            for leftover in set(self._root.iterdir()) - self._own_entries:
                shutil.move(leftover, tempfile.mkdtemp(dir=temporary_folder))
        try:
            return json.loads(self._outcomes.read_text())
        except (OSError, ValueError):
            return {}

    def close(self) -> None:
        shutil.rmtree(self._scratch)

    def _pytest(self, temporary_folder: str) -> None:
        with self._start(TMPDIR=temporary_folder) as pytest:
            with contextlib.suppress(subprocess.TimeoutExpired):
                pytest.wait(TIMEOUT_SECONDS)
            pytest.kill()

    def _start(self, pass_fds: tuple[int, ...] = (), **env: str) -> subprocess.Popen:
        command = [self._built.python, "-m", "pytest", "-p", "referee_record", *self._options]
        # The native style is the only one that parses no source to describe a failure.
        command += ["-q", "--tb=native", "--maxfail=0", "-p", "no:cacheprovider"]
        command += [self._built.case.test.partition("[")[0]]
        env |= {
            "PYTHONHASHSEED": "0",
            "PYTHONPATH": str(Path(__file__).with_name("plugins")),
            "REFEREE_OUTCOMES": str(self._outcomes),
        }
        return subprocess.Popen(
            command, cwd=self._root, env=os.environ | env, pass_fds=pass_fds, **SILENT
        )


class WarmTree(ColdTree):
    """Forks each run from a pytest that has already started."""

    def __init__(self, built: BuiltCase, name: str, *options: str) -> None:
        super().__init__(built, name, "-p", "referee_fork", *options)
        self._link, theirs = socket.socketpair()
        with theirs:
            self._server = self._start(
                pass_fds=(theirs.fileno(),),
                REFEREE_SOCKET=str(theirs.fileno()),
                REFEREE_PACKAGE=Path(built.case.source).name,
            )

    def close(self) -> None:
        self._link.close()
        self._server.wait()
        super().close()

    def _pytest(self, temporary_folder: str) -> None:
        self._link.send(temporary_folder.encode())
        if not self._link.recv(1):
            raise RuntimeError(f"The referee's pytest for {self._built.case.id} has ended.")
