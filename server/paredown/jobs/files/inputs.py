"""The project of a `file` request: its inputs, wherever they come from, and its command."""

import os
import posixpath
import shlex
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from paredown.core.encoding import encode_like
from paredown.core.errors import bad_input, nothing_to_reduce
from paredown.jobs.files import scripts
from paredown.jobs.files.comparing import check_options
from paredown.jobs.files.memory import check_that_it_fits
from paredown.jobs.project import Project
from paredown.jobs.requests import LARGEST_INPUT, ReduceFiles
from paredown.languages.registry import language_named, suffix_of
from paredown.sandbox.snapshot import matcher

STDIN = "-"


def project_for(request: ReduceFiles) -> Project:
    project = Project.of(request)
    options, names = project.options, list(dict.fromkeys(request.inputs))
    if options.apply == "add" or (options.apply and STDIN in names):
        raise bad_input("usage", "For inputs there is only --apply replace, and it needs a file.")
    if options.baseline_command and project.file:
        raise bad_input("usage", "A test has no baseline command.", "Give --baseline a commit.")
    if options.outputs_differ:
        check_options(project)
    if options.language:
        language_named(options.language)
    texts = {name: _read(request, project, name) for name in names}
    paths = places(request, project)
    brought = {paths[n]: texts[n] for n in names if n == STDIN or not project.path_of(n)}
    if brought and project.file:
        message = f"The files that a test reads must be in its project, {project.root}. Move them."
        raise bad_input("outside-project", message)
    inputs = list(dict.fromkeys(paths.values()))
    project = replace(project, inputs=inputs, unsaved=project.unsaved | brought)
    if project.file in inputs:
        raise bad_input(
            "usage",
            remedy=f"To reduce the test itself, use `paredown test {request.file}`.",
            in_editor='To reduce the test itself, use "Minimize failing test".',
        )
    if not any(map(project.read, reducible(project))):
        problem = "is kept by `keep`" if any(texts.values()) else "is empty"
        raise nothing_to_reduce("empty", f"Every input {problem}.", "Name one that can be reduced.")
    for path in reducible(project):
        language = scripts.language_for(project, path)
        check_that_it_fits(path, project.read(path), language)
    moves = {_real(project, name): path for name, path in paths.items() if path in brought}
    project = scripts.with_its_command(project) if is_a_script(request) else project
    return _naming_the_copies(project, moves) if moves else project


def is_a_script(request: ReduceFiles) -> bool:
    return not request.command and not request.file


def reducible(project: Project) -> list[str]:
    is_kept = matcher(project.options.keep)
    return [path for path in project.inputs if not is_kept(path)]


def places(request: ReduceFiles, project: Project) -> dict[str, str]:
    """Each input's path from the root. One from elsewhere comes to lie in the current directory."""
    paths: dict[str, str] = {}
    for name in dict.fromkeys(request.inputs):
        path = None if name == STDIN else project.path_of(name)
        if path is None:
            own = _name_for_stdin(request, project) if name == STDIN else Path(name).name
            path = posixpath.normpath(posixpath.join(project.directory, own))
            while os.path.lexists(project.root / path) or path in paths.values():
                own = posixpath.join("outside", own)
                path = posixpath.normpath(posixpath.join(project.directory, own))
        paths[name] = path
    return paths


def _name_for_stdin(request: ReduceFiles, project: Project) -> str:
    name = project.options.language
    if not name and is_a_script(request) and request.inputs[0] == STDIN:
        name = scripts.guess_language(request.stdin or b"")
    return "stdin" + (suffix_of(language_named(name)) if name else "")


def _read(request: ReduceFiles, project: Project, name: str) -> bytes:
    if name == STDIN:
        if not (request.stdin or b"").strip():
            raise bad_input("usage", "Standard input is empty. Name a FILE, or pipe a script in.")
        return request.stdin or b""
    file = project.root / project.directory / name
    if (path := project.path_of(name)) in project.unsaved:
        return project.unsaved[path]
    if not file.is_file():
        problem = "is not an ordinary file" if file.exists() else "does not exist"
        remedy = (
            "For a folder, see `paredown project`."
            if file.is_dir()
            else "A command goes after `--`."
        )
        raise bad_input(
            "no-such-file",
            f"{name} {problem}.",
            f"Name the files to reduce. {remedy}",
            in_editor="Save it, or pick a file.",
        )
    if file.stat().st_size > LARGEST_INPUT:
        message = f"{name} is larger than 256 MiB, the limit. Try either half of it."
        raise bad_input("too-large", message)
    try:
        saved = file.read_bytes()
    except OSError as error:
        raise bad_input("no-such-file", f"{name} cannot be read: {error.strerror}.") from None
    return encode_like(request.buffers[name], saved) if name in request.buffers else saved


def _real(project: Project, name: str) -> str:
    return os.path.realpath(project.root / project.directory / name)


def _naming_the_copies(project: Project, moves: dict[str, str]) -> Project:
    """Where a command names an input from elsewhere, it gets the one that was brought in."""

    def renamed(word: str) -> str:
        option, equals, value = word.partition("=")
        for start, name in ("", word), (option + equals, value):
            if name and name != STDIN and (path := moves.get(_real(project, name))):
                return start + posixpath.relpath(path, project.directory)
        return word

    baseline = shlex.join(map(renamed, project.baseline_command)) or None
    options = structs.replace(project.options, baseline_command=baseline)
    return replace(project, command=list(map(renamed, project.command)), options=options)
