"""Talks to a container engine, and removes the containers of a job that has ended or died."""

import contextlib
import subprocess
from pathlib import Path

ENGINES = ("docker", "podman")
_SECONDS = 60


def ask(engine: str, *arguments: str) -> "subprocess.CompletedProcess[str]":
    command = [engine, *arguments]
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            errors="replace",
        )
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 1, "", f"no answer in {_SECONDS} s")


def label_of(scratch: Path) -> str:
    return f"paredown={scratch.name}"


def note_engine(scratch: Path, engine: str) -> None:
    (scratch / f"uses-{engine}").touch()


def remove_containers(scratch: Path) -> None:
    for engine in (engine for engine in ENGINES if (scratch / f"uses-{engine}").exists()):
        with contextlib.suppress(OSError):
            listed = ask(engine, "ps", "--all", "--quiet", f"--filter=label={label_of(scratch)}")
            if containers := listed.stdout.split():
                ask(engine, "kill", *containers)
                ask(engine, "rm", "--force", *containers)
