"""Disks that fill up or cannot be written. Run in a mount namespace of its own, as a program."""

import contextlib
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

from tests.faults.subjects import Subject


def full(subject, folder, times):
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", folder], check=True)
    chance, filler = random.Random(f"{subject.kind} {folder.name}"), folder / "filler"
    while times:
        client = subject.go_on()
        subject.wait_for_a_moment(client, chance)
        with contextlib.suppress(OSError):
            filler.write_bytes(bytes(5 * 2**20))
        log = client.communicate(timeout=600)[1].decode()
        filler.unlink(missing_ok=True)
        assert (subject.leftovers(), "Traceback" in log) == ([], False), log
        found = subject.look_at_the_result()
        if client.returncode == 0:  # it needed no more room
            yield "result", repr(subject.finish())
            shutil.rmtree(subject.out)
        else:
            assert (client.returncode, "space" in log) == (4, True), log
            times -= 1
            yield "found", found


def read_only(subject):
    for path in (subject.root, *subject.root.rglob("*")):
        path.chmod(path.stat().st_mode & ~0o222)
    subject.before = subject.state()
    subprocess.run(["mount", "--bind", "-o", "ro", subject.root, subject.root], check=True)
    yield "found", "valid"


def main(home, kind, fault, times):
    subject = Subject(Path(home), kind)
    folder = {"result": subject.out.parent, "temporary": subject.temp}.get(fault)
    told = list(full(subject, folder, int(times)) if folder else read_only(subject))
    print(json.dumps([*told, ("result", repr(subject.finish()))]))


if __name__ == "__main__":
    main(*sys.argv[1:])
