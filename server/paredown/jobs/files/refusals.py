"""Why a failing command or script cannot be reduced as it stands."""

import os
import re
import shlex
from pathlib import Path

from paredown.core.errors import bad_input, nothing_to_reduce
from paredown.jobs.files.inputs import STDIN
from paredown.jobs.files.reproducer import InputReproducer
from paredown.jobs.job import Job
from paredown.jobs.state import State
from paredown.languages.registry import SCRIPT_SUFFIXES

_MISSING = re.compile(
    r"(?im)^.*(?:no such file|no module named|cannot find module|cannot (?:load such|open) file"
    r"|NoSuchFile).*"
)
_NAME = re.compile(r"""'([^']+)'|"([^"]+)"|([^\s:'"]*\w\.\w+|(?<=-- )\S+)""")


def check_the_first_run(job: Job, state: State[InputReproducer]) -> State[InputReproducer]:
    failure = state.first.outcome.failure
    if job.options.hang and failure and not failure.frames and not state.baselines:
        raise nothing_to_reduce(
            "gate-cannot-say-no",
            "It hangs, but does not show where, so this hang cannot be told from one that a cut "
            "brings.",
            "Give a --baseline-command that ends. Or, to keep any hang, leave --hang out and run "
            "`timeout 5 COMMAND` with --exit-code 124.",
            in_editor="Put a baseline-command that ends in paredown.toml, or turn paredown.hang "
            "off.",
        )
    if failure and (file := _not_copied(job, state)):
        cause = f"It fails only because {file} is not in the private copy."
        if not (path := job.project.path_of(str(file))):
            remedy = "Run this in a folder that holds it too."
            raise bad_input("not-copied", cause, remedy, in_editor="Open a folder that holds it.")
        raise bad_input(
            "not-copied",
            cause,
            "Outside a git repository, only files whose names are spelled out are copied. "
            f"Pass --keep {shlex.quote(path)}.",
            in_editor=f"Add {path} to paredown.keep.",
        )
    return state


def _not_copied(job: Job, state: State[InputReproducer]) -> Path | None:
    """A file that the run missed, though the user has it."""
    project, snapshot = job.project, job.session.snapshot
    here = project.root / project.directory
    given = (here / name for name in state.reproducer.request.inputs if name != STDIN)
    folders = {here, *(file.parent for file in given)}
    folders |= {(here / word).parent for word in project.command[1:] if os.path.isfile(here / word)}
    copied = {*snapshot.files, *snapshot.folders, *snapshot.links, *snapshot.shared}
    for line in _MISSING.findall(state.first.record.log):
        for name in map("".join, _NAME.findall(line)):
            endings = ("", *SCRIPT_SUFFIXES)
            for file in (folder / (name + end) for folder in sorted(folders) for end in endings):
                path = project.path_of(str(file))
                is_named = any(
                    os.path.realpath(file) == os.path.realpath(here / n)
                    for n in state.reproducer.request.inputs
                )
                elsewhere = path is None and os.path.isabs(name)
                if os.path.exists(file) and path not in copied and not (is_named or elsewhere):
                    return Path(os.path.relpath(file, here))
    return None
