"""Runs another reducer, with a function as its interestingness test."""

import contextlib
import math
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from tests.benchmarks.build import BuiltCase
from tests.benchmarks.reduction import Reduction, Step
from tests.benchmarks.size import visible_bytes

FASTEST = "pysource-minimize"
# One job each. Shrink Ray's model, which it would download, is off.
COMMANDS = {
    "pysource-minimize": "pysource-minimize --file {file} --track HOLDS --write -- {check}",
    "Shrink Ray": "shrinkray --no-llm --no-history --no-restart --assume-deterministic --ui basic "
    "--parallelism 1 --timeout 60 --input-type basename --formatter none {check} {file}",
    "C-Vise": "cvise --not-c --tidy -n 1 {check} {file}",
    "Picire": "picire --quiet --atom both --cache content --input {file} --test {check} --out out",
}
# Hands the candidate's path to this process, so that no interpreter starts for a question.
CHECK = """\
#!/bin/bash
file=${{1:-{file}}}
[[ $file = /* ]] || file=$PWD/$file
exec 3<>/dev/tcp/127.0.0.1/{port}
echo "$file" >&3
read -r verdict <&3
echo "$verdict"
[[ $verdict = HOLDS ]]
"""


class Peers:
    def __init__(self, folder: Path) -> None:
        """Installs them into `folder`, unless they are there."""
        subprocess.run([Path(__file__).with_name("install-peers"), folder], check=True)
        self._path = f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"

    def reduce(
        self,
        peer: str,
        built: BuiltCase,
        holds: Callable[[bytes], bool],
        *,
        max_calls: float = math.inf,
        max_seconds: float = math.inf,
    ) -> Reduction:
        return self.race(
            COMMANDS[peer], built.case.file.name, built.original, holds, max_calls, max_seconds
        )

    def race(
        self,
        command: str,
        name: str,
        original: bytes,
        holds: Callable[[bytes], bool],
        max_calls: float = math.inf,
        max_seconds: float = math.inf,
    ) -> Reduction:
        """The result is the smallest candidate that held, so a peer can be stopped at any time."""
        best, calls, steps = original, 0, []
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(0.05)
            with self._running(command, name, original, server.getsockname()[1]) as process:
                start, seconds = time.monotonic(), 0.0
                while process.poll() is None and calls < max_calls and seconds < max_seconds:
                    with contextlib.suppress(TimeoutError, ConnectionError):
                        link, _ = server.accept()
                        with link:
                            source = _candidate(link)
                            calls += 1
                            verdict = holds(source)
                            if verdict and visible_bytes(source) < visible_bytes(best):
                                best = source
                                now = time.monotonic() - start
                                steps.append(Step(calls, now, visible_bytes(best)))
                            link.sendall(b"HOLDS\n" if verdict else b"no\n")
                    seconds = time.monotonic() - start
                return Reduction(best, process.poll() == 0, calls, seconds, steps)

    @contextlib.contextmanager
    def _running(self, command: str, file: str, text: bytes, port: int) -> Iterator[psutil.Popen]:
        with tempfile.TemporaryDirectory(prefix="peer-", ignore_cleanup_errors=True) as work:
            check, log = Path(work, "check"), Path(work, "log")
            Path(work, file).write_bytes(text)
            check.write_text(CHECK.format(file=file, port=port))
            check.chmod(0o755)
            with log.open("w") as output:
                process = psutil.Popen(
                    [word.format(file=file, check=check) for word in command.split()],
                    cwd=work,
                    env=os.environ | {"PATH": self._path, "TMPDIR": work},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                )
            try:
                yield process
            finally:
                if process.poll() is None:
                    _kill_with_children(process)
                elif process.returncode:
                    print(f"{command.split()[0]} gave up:", log.read_text(errors="replace")[-600:])


def _candidate(link: socket.socket) -> bytes:
    """A reducer may delete the file, to see whether it is needed at all."""
    path = Path(link.makefile().readline().strip())
    return path.read_bytes() if path.is_file() else b""


def _kill_with_children(process: psutil.Popen) -> None:
    process.suspend()
    for member in [*process.children(recursive=True), process]:
        with contextlib.suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()
