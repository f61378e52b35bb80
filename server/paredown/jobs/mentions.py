"""What a command needs of a folder that is no project, and may be a home folder."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from paredown.adapters.command.words import all_words
from paredown.core.encoding import for_display
from paredown.jobs.project import Project
from paredown.languages.registry import language_of

_UNSPOKEN = ("__init__", "__main__", "index", "node_modules")
"""Languages look for these by themselves."""
_LARGEST_READ = 2**20


def needed_by_the_command(project: Project) -> list[str]:
    """What it names, the files whose names those mention, and so on. Paths are from the root."""
    here = project.root / project.directory
    words = all_words([*project.command, *project.baseline_command])
    paths = (project.path_of(word) for word in words if os.path.exists(here / word))
    kept = (path for path in project.options.keep if os.path.exists(project.root / path))
    named = [*project.inputs, *filter(None, paths), *(path.strip("/") for path in kept)]
    return [*named, *_mentioned(project, named, " ".join(words))]


def _mentioned(project: Project, named: list[str], command: str) -> Iterator[str]:
    """A folder is looked into once it is mentioned, and is never taken whole for that."""
    words, texts = {*_UNSPOKEN, *_words(command)}, [command]
    folders = {PurePosixPath(project.directory)}
    folders.update(folder for path in named for folder in PurePosixPath(path).parents)
    entries = {entry for folder in folders for entry in _listing(project.root, folder)}
    found = [PurePosixPath(path) for path in named]

    def is_mentioned(entry: PurePosixPath) -> bool:
        if entry.name in words or (entry.stem in words and language_of(entry.name).has_table):
            return True
        return " " in entry.name and any(entry.name in text for text in texts)

    while found:
        for path in found:
            if (project.root / path).is_dir() and path.name != "node_modules":
                entries.update(() if path in folders else _listing(project.root, path))
                folders.add(path)
            else:
                yield str(path)
                texts.append(_code_in(project, str(path)))
                words.update(_words(texts[-1]))
        entries.difference_update(found)
        found = sorted(filter(is_mentioned, entries))


def _listing(root: Path, folder: PurePosixPath) -> Iterable[PurePosixPath]:
    with contextlib.suppress(OSError):
        return [folder / name for name in os.listdir(root / folder)]
    return []


def _code_in(project: Project, path: str) -> str:
    """Data is not searched: its words are many, and name no files."""
    with contextlib.suppress(OSError):
        file = project.root / path
        if path in project.unsaved or (file.is_file() and file.stat().st_size < _LARGEST_READ):
            text = project.read(path)
            language = language_of(path, text)
            is_code = (language.has_table and not language.is_data) or language.has_cells
            return for_display(text) if is_code or text.startswith(b"#!") else ""
    return ""


def _words(text: str) -> set[str]:
    return {word for form in (r"\w+", r"[\w-]+", r"[\w.+@-]+") for word in re.findall(form, text)}
