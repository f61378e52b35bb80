"""Runs a case through the real language server: live, or from a recording."""

import asyncio
import os
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import msgspec

from paredown.core.outcome import Outcome
from tests.corpus.recording import Recording, Run
from tests.corpus.scrubbing import SENTINEL
from tests.lsp.client import connect
from tests.projects import REPOSITORY, Project
from tests.toolchains import need, need_file

RENEW = "PAREDOWN_ACCEPT=1 scripts/corpus renew --yes"


class Broken(Exception):
    """The case does not hold."""


class Stale(Broken):
    """Its recording does not suffice."""


@dataclass
class Trial:
    updates: list[dict]
    files: dict[str, bytes]
    """Those of the result folder."""
    outcome: Outcome
    """Of the run that confirmed them."""
    recording: Recording

    @property
    def report(self):
        return self.updates[-1]["report"]


def live(case):
    folders = [str(need(program).parent) for program in case.contract.needs]
    links = {link: need_file(path) for link, path in case.contract.links.items()}
    path = dict.fromkeys([*os.environ["PATH"].split(os.pathsep), *folders])
    return _run(case, None, os.pathsep.join(path), links)


def replay(case, recording):
    """With nothing on PATH but git."""
    if recording.workspace != case.digest:
        raise Stale(f"The workspace has changed since it was recorded. Run: {RENEW} {case}")
    with tempfile.TemporaryDirectory() as programs:
        Path(programs, "git").symlink_to(shutil.which("git"))
        return _run(case, recording, programs, {})


def _run(case, recording, path, links):
    with tempfile.TemporaryDirectory(prefix="case-") as folder:
        project = _lay_out(case, Path(folder).resolve(), links)
        if recording:
            (project.home / "recording").write_bytes(recording.packed())
        env = project.env | {
            "PATH": path,
            "PYTHONPATH": str(REPOSITORY / "tests/corpus/hook"),
            "PAREDOWN_TAPE": str(project.home),
            "PAREDOWN_SENTINEL": SENTINEL,
        }
        before = project.fingerprint()
        updates = asyncio.run(_minimize(case, project.root, env))
        if error := updates[-1].get("error"):
            if error["code"] == "stale-recording":
                raise Stale(f"{error['message']} Run: {RENEW} {case}")
            raise Broken(error["message"])
        if project.fingerprint() != before:
            raise Broken("The job wrote to the project.")
        return _gather(case, project.home, updates, recording)


def _lay_out(case, home, links):
    project = Project(home)
    if case.baseline_files:
        project.commit(case.files | case.baseline_files)
        for path in case.baseline_files:
            (project.root / path).unlink()
    project.write(case.files)
    for link, target in links.items():
        (project.root / link).symlink_to(target.resolve())
    return project


async def _minimize(case, root, env):
    contract = case.contract
    # The short version has a budget in seconds, which no recording could repeat.
    options = {"timeout": contract.timeout / 5, "python": sys.executable, "deeper": False}
    options |= contract.options
    file, name, line = re.fullmatch(r"(.+?)(?:::(.+)|:(\d+))?", contract.target, re.S).groups()
    where = {"position": {"line": int(line) - 1, "character": 0}} if line else {"test": name}
    async with connect(root, options=options, env=env) as client:
        answer = await client.command("paredown.minimize", uri=client.open(root / file), **where)
        if answer is None:
            raise Broken(" ".join(client.messages))
        try:
            async with asyncio.timeout(contract.timeout):
                while not client.updates or client.updates[-1]["state"] == "running":
                    await asyncio.sleep(0.05)
        except TimeoutError:
            raise Broken(f"It did not finish in {contract.timeout:g} s.") from None
        return client.updates


def _gather(case, home, updates, recording):
    report = updates[-1]["report"]
    paths = (file["path"] for file in report["files"])
    files = {path: Path(report["path"], "files", path).read_bytes() for path in paths}
    if recording is None:
        runs = msgspec.json.Decoder(Run).decode_lines((home / "runs").read_bytes())
        recording = Recording(case.digest, sorted(runs, key=lambda run: run.key))
    outcome = msgspec.json.decode((home / "outcome").read_bytes(), type=Outcome)
    return Trial(updates, files, outcome, recording)
