"""The versions of the programs that show a failure, and of the packages that its code imports."""

import contextlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath

from paredown.adapters.command.tools import programs
from paredown.core.encoding import for_display
from paredown.core.version import Source
from paredown.jobs.context.view import RunView
from paredown.jobs.installed import Installed
from paredown.languages.registry import parse
from paredown.manifests.ecosystems import GO, JVM, NODE, PYTHON, RUST, Ecosystem
from paredown.manifests.table import format_of
from paredown.manifests.versions import declared_versions

_MOST_PACKAGES, _SECONDS_TO_ANSWER = 20, 10
_TELLS_ITS_VERSION = re.compile(
    r"(?:gcc|g\+\+|cc|c\+\+|clang(?:\+\+)?|gfortran|node|ruby|perl|php|Rscript|bash|javac?|jq|sqlite3)"
    r"(?:-[\d.]+)?"
)
"""Any other program might take --version for something to do."""


def versions_used(
    code: Mapping[str, bytes], command: Sequence[str], view: RunView
) -> dict[str, str]:
    """`code` has the most telling files first. What an image holds cannot be seen from here."""
    session, found = view.session, dict[str, str]()
    is_here, tools = not session.adapter.launch.in_image, sorted(programs(command))
    is_own = view.has(session.project.path_of(command[0]) or "")  # it runs only behind the guard
    installed = Installed(session.project, [], [""] if is_own else command)
    if is_here and not session.project.file:
        found |= _of_programs(tools, command[0], view)
    for ecosystem in (PYTHON, NODE, GO, RUST, JVM):
        own = {path: text for path, text in code.items() if path.endswith(ecosystem.suffixes)}
        names = [n for text in own.values() for n in sorted(ecosystem.imports(for_display(text)))]
        first = next(iter(own), f"{session.project.directory}/.")
        if ecosystem not in (PYTHON, NODE):
            found |= _declared(ecosystem, first, set(names), view) if own else {}
        elif is_here:
            found |= installed.versions(
                ecosystem, first, names, [] if session.project.file else tools
            )
    return dict(islice(found.items(), _MOST_PACKAGES))


def _of_programs(names: Sequence[str], first: str, view: RunView) -> Iterator[tuple[str, str]]:
    """None of the project's own, which run only behind the write guard."""
    session, env = view.session, view.session.adapter.launch.env
    for name in filter(_TELLS_ITS_VERSION.fullmatch, names):
        spelled = first if os.path.basename(first) == name else name
        program = shutil.which(spelled, path=env.get("PATH")) or ""
        if os.path.isabs(program) and not Path(program).resolve().is_relative_to(
            session.project.root
        ):
            with contextlib.suppress(OSError, subprocess.SubprocessError):
                done = subprocess.run(
                    [program, "--version"],
                    input=b"",
                    capture_output=True,
                    cwd=session.local.scratch,
                    timeout=_SECONDS_TO_ANSWER,
                    check=True,
                )
                if version := re.search(rb"\d+(?:\.\d+)+(?![^(\n]*\))", done.stdout + done.stderr):
                    yield name, version[0].decode()


def _declared(ecosystem: Ecosystem, path: str, imports: set[str], view: RunView) -> dict[str, str]:
    folders, found = PurePosixPath(path).parents, dict[str, str]()
    lock = next(filter(None, (view.read(str(folder / "Cargo.lock")) for folder in folders)), b"")
    manifests = (
        p for p in view.session.snapshot.files if (f := format_of(p)) and f.ecosystem is ecosystem
    )
    for each in sorted((p for p in manifests if PurePosixPath(p).parent in folders), key=len):
        if not view.is_private(each):
            file = parse(each, Source.original(view.read(each)))
            found |= declared_versions(file, ecosystem, imports, lock if ecosystem is RUST else b"")
    return found
