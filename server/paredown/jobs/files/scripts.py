"""Scripts need no command: their language says what runs them."""

import os
import posixpath
import re
import shutil
from dataclasses import replace

from msgspec import structs

from paredown.adapters.command.notebook import AS_OTHERS_RUN_IT, NotebookAdapter
from paredown.adapters.python.interpreter import (
    finds_its_own,
    of_its_environment,
)
from paredown.analysis.semantics import semantics_for
from paredown.core.encoding import for_display
from paredown.core.errors import bad_input
from paredown.core.version import Source
from paredown.jobs.project import Project
from paredown.languages.registry import (
    SCRIPT_LANGUAGES,
    language_named,
    language_of,
    suffix_of,
)
from paredown.passes.inputs.notebook import NotebookView
from paredown.syntax.language import Language
from paredown.syntax.parsed import ParsedFile

_LOOKS_ONLY = frozenset({"-n", "-c", "--check"})
"""With these it checks the syntax, or runs other code."""
_SHEBANG = re.compile(r"#! *(\S.*)")


def language_for(project: Project, path: str) -> Language:
    """--language is about the first input."""
    name = project.options.language if path == project.inputs[0] else None
    return language_named(name) if name else language_of(path, project.read(path))


def is_run_as_a_script(project: Project) -> bool:
    """Whether the command is the first input, or an interpreter that is given it first."""
    names = ("{}", project.inputs[0])
    words = [word for word in project.command if not word.startswith("-")]
    if words and _is_an_interpreter(os.path.basename(words[0]).removesuffix(".exe")):
        words = words[1:] if _LOOKS_ONLY.isdisjoint(project.command) else []
    return bool(words) and (words[0] in names or project.path_of(words[0]) in names)


def _is_an_interpreter(name: str) -> bool:
    known = map(semantics_for, SCRIPT_LANGUAGES)
    return any(name in s.interpreters or re.fullmatch(s.other_interpreters, name) for s in known)


def with_its_command(project: Project) -> Project:
    main, options = project.inputs[0], project.options
    language = language_for(project, main)
    if language.has_cells:
        return _with_the_notebooks_runner(project, language)
    known = semantics_for(language).interpreters
    project = replace(project, directory=_directory_for(project, language))
    shebang = _SHEBANG.match(for_display(project.read(main)))
    named = shebang[1].split() if shebang and not options.language else []
    if named and not finds_its_own(language, named[-1]):
        return replace(project, command=[*named, "{}"])
    if not known:
        raise bad_input(
            "usage",
            f"{main} is not a script that paredown can run by itself (Python, R, JavaScript, "
            "shell or Ruby).",
            f"Give the failing command: paredown file {main} -- PROGRAM {{}}",
            in_editor="Give the failing command, with {} for the file.",
        )
    folder = (project.root / main).parent
    if not options.default_python and (own := of_its_environment(language, folder, project.root)):
        options = structs.replace(options, default_python=str(own))
    program = next(filter(shutil.which, known), known[0])
    return replace(project, command=[program, "{}"], options=options)


def _directory_for(project: Project, language: Language) -> str:
    """The script's own, if it loads a sibling by a path that leads there from nowhere else."""
    main = project.inputs[0]
    own, here = posixpath.dirname(main) or ".", project.directory
    loaded = re.findall(semantics_for(language).loads_by_path, for_display(project.read(main)))

    def finds(folder: str, name: str) -> bool:
        endings = ("", *semantics_for(language).script_suffixes)
        return any(os.path.isfile(project.root / folder / (name + end)) for end in endings)

    return own if any(finds(own, name) and not finds(here, name) for name in loaded) else here


def _with_the_notebooks_runner(project: Project, language: Language) -> Project:
    main = project.inputs[0]
    if not (view := NotebookView.of(main, Source.original(project.read(main)), language)):
        raise bad_input(
            "usage",
            f"{main} is not a notebook of version 4.",
            "Upgrade it with `jupyter nbconvert --to notebook`, or give the failing command: "
            f"paredown file {main} -- PROGRAM {{}}",
            in_editor="Upgrade it, or give the failing command, with {} for the file.",
        )
    if view.file.language is not SCRIPT_LANGUAGES[0] or project.options.outputs_differ:
        raise bad_input(
            "usage",
            "paredown runs a notebook by itself only to keep an error of Python's.",
            f"Give a command, as in: paredown file {main} --match 'THE ERROR' -- "
            f"{' '.join(AS_OTHERS_RUN_IT)}",
            in_editor="Give the command that runs it, and put a part of the error in "
            "paredown.match.",
        )
    options = structs.replace(project.options, runner=NotebookAdapter.name)
    return replace(project, command=AS_OTHERS_RUN_IT, options=options)


def guess_language(text: bytes) -> str | None:
    """Among those in which it parses, the one of which it has most signs. A `#!` line decides.

    A script without any sign is in the first of the languages, if it parses as that.
    """
    if text.startswith(b"#!"):
        return language_of("", text).name
    source, script = Source.original(text), for_display(text).replace("\r\n", "\n")
    signs = {
        language: len(re.findall(semantics_for(language).signs, script, re.MULTILINE))
        for language in SCRIPT_LANGUAGES
    }
    parsing = [language for language in signs if ParsedFile("", source, language).parses]
    likely = [own for own in parsing if signs[own]] or [own for own in signs if signs[own]]
    if likely or SCRIPT_LANGUAGES[0] in parsing:
        return max(likely, key=signs.__getitem__, default=SCRIPT_LANGUAGES[0]).name
    *others, last = (suffix_of(language)[1:] for language in SCRIPT_LANGUAGES)
    names = f"{', '.join(others)} or {last}"
    raise bad_input(
        "usage", f"The script's language is not clear. Name it with --language: {names}."
    )
