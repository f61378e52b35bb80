"""Why a failing command or script cannot be reduced as it stands."""

import os
import re
from pathlib import Path

from paredown.errors import ParedownError, bad_input, nothing_to_reduce
from paredown.jobs.files.inputs import STDIN, reducible
from paredown.jobs.reduction import Reduction
from paredown.jobs.requests import ReduceFiles

_MISSING = re.compile(
    r"(?im)^.*(?:no such file|no module named|cannot find module|cannot (?:load such|open) file"
    r"|NoSuchFile).*"
)
_NAME = re.compile(r"""'([^']+)'|"([^"]+)"|([^\s:'"]*\w\.\w+|(?<=-- )\S+)""")


def check_the_first_run(reduction: Reduction[ReduceFiles]) -> None:
    failure = reduction.first.outcome.failure
    if reduction.options.hang and failure and not failure.frames and not reduction.contenders:
        raise nothing_to_reduce(
            "gate-cannot-say-no",
            "It hangs, but does not show where, so this hang cannot be told from one that a cut "
            "brings. Give a --baseline-command that ends. Or, to keep any hang, leave --hang out "
            "and run `timeout 5 COMMAND` with --exit-code 124.",
        )
    if failure and (file := _not_copied(reduction)):
        raise bad_input(
            "not-copied",
            f"It fails only because {file} is not in the private copy. Outside a git repository, "
            f"only what is named is copied. Name it too, as in `paredown file FILE {file} --keep "
            f"{file.name}`, or run this in a repository that holds it.",
        )


def why_it_cannot_say_no(reduction: Reduction[ReduceFiles]) -> ParedownError:
    names, options = ", ".join(reducible(reduction.project)), reduction.options
    reader = "the test" if reduction.project.file else "the command"
    remedy = "Describe the failure more narrowly with --match"
    if options.exit_code == 0:
        remedy = "Make the script succeed only where the bug shows"
    return nothing_to_reduce(
        "gate-cannot-say-no",
        f"The failure ({reduction.first.outcome.summary}) still shows with {names} empty, so every "
        f"candidate would be accepted. {remedy}, and see that {reader} reads the file, by a "
        "relative path or as {}.",
    )


def _not_copied(reduction: Reduction[ReduceFiles]) -> Path | None:
    """A file that the run missed, though the user has it."""
    project, snapshot = reduction.project, reduction.bench.snapshot
    here = project.root / project.directory
    given = (here / name for name in reduction.request.inputs if name != STDIN)
    folders = {here, *(file.parent for file in given)}
    folders |= {(here / word).parent for word in project.command[1:] if os.path.isfile(here / word)}
    copied = {*snapshot.files, *snapshot.folders, *snapshot.links, *snapshot.shared}
    for line in _MISSING.findall(reduction.first.record.log):
        for name in map("".join, _NAME.findall(line)):
            endings = ("", ".py", ".js", ".rb")
            for file in (folder / (name + end) for folder in sorted(folders) for end in endings):
                path = project.path_of(str(file))
                is_named = any(
                    os.path.realpath(file) == os.path.realpath(here / n)
                    for n in reduction.request.inputs
                )
                elsewhere = path is None and os.path.isabs(name)
                if os.path.exists(file) and path not in copied and not (is_named or elsewhere):
                    return Path(os.path.relpath(file, here))
    return None
