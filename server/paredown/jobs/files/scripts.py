"""Scripts need no command: their language says what runs them."""

import os
import re
import shutil
import sys
from dataclasses import replace

from msgspec import structs

from paredown.adapters.python.interpreter import find_interpreter, has_an_environment
from paredown.core.encoding import for_display
from paredown.core.errors import bad_input
from paredown.core.version import Source
from paredown.jobs.project import Project
from paredown.syntax.language import Language
from paredown.syntax.languages import language_named, language_of, parse

_INTERPRETERS = {
    "py": (*(() if sys.platform == "win32" else ["python3"]), "python", sys.executable),
    "r": ("Rscript",),
    "js": ("node",),
    "rb": ("ruby",),
    "sh": ("bash", "sh"),
}
_SIGNS = {
    "r": r"\w <- |%>%|\b(?:library|c|stop|stopifnot|paste0?|cat|data\.frame)\(|\b(?:TRUE|NULL)\b",
    "py": r"^\s*(?:import [\w., ]+$|from \S+ import |raise \w+\(|assert )|:$|\b(?:None|True)\b",
    "js": r"\b(?:const|let|var) |=>|console\.|\brequire\(|\bthrow |JSON\.|\bnull\b|===|;$",
    "rb": r"^\s*(?:end$|puts\b|require ['\"]|raise (?:\w+,|['\"]))|\bdo(?: \||$)|\bnil\b|#\{",
    "sh": r"^\s*(?:echo|set -\w|export|exit \d|cd|fi$|done$|esac$)|\$[({]|\"\$\w|^\w+=[^\s(]*$",
}
_INTERPRETER = re.compile(r"(?:python[\d.]*|Rscript|node|ruby|(?:ba|da|z|k)?sh)(?:\.exe)?")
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
    if words and _INTERPRETER.fullmatch(os.path.basename(words[0])):
        words = words[1:] if _LOOKS_ONLY.isdisjoint(project.command) else []
    return bool(words) and (words[0] in names or project.path_of(words[0]) in names)


def with_its_command(project: Project) -> Project:
    main, options = project.inputs[0], project.options
    language = language_for(project, main)
    known = next((n for s, n in _INTERPRETERS.items() if language_named(s) is language), ())
    shebang = _SHEBANG.match(for_display(project.read(main)))
    named = shebang[1].split() if shebang and not options.language else []
    is_python = language is language_named("py")
    if named and not (is_python and "python" in named[-1]):
        return replace(project, command=[*named, "{}"])
    if not known:
        raise bad_input(
            "usage",
            f"{main} is not a script that paredown can run by itself (Python, R, JavaScript, shell "
            f"or Ruby). Give the failing command: paredown file {main} -- PROGRAM {{}}",
        )
    folder = (project.root / main).parent
    if is_python and not options.default_python and has_an_environment(folder, project.root):
        python = find_interpreter(None, folder, project.root)
        options = structs.replace(options, default_python=str(python))
    program = next(filter(shutil.which, known), known[0])
    return replace(project, command=[program, "{}"], options=options)


def guess_language(text: bytes) -> str | None:
    """Among those in which it parses, the one of which it has most signs. A `#!` line decides."""
    if text.startswith(b"#!"):
        return language_of("", text).name
    source, script = Source.original(text), for_display(text).replace("\r\n", "\n")
    signs = {name: len(re.findall(sign, script, re.MULTILINE)) for name, sign in _SIGNS.items()}
    parsing = [name for name in signs if parse(f"stdin.{name}", source).parses]
    likely = [name for name in parsing if signs[name]] or [name for name in signs if signs[name]]
    if likely or "py" in parsing:
        return max(likely, key=signs.__getitem__, default="py")
    message = "The script's language is not clear. Name it with --language: py, R, js, sh or rb."
    raise bad_input("usage", message)
