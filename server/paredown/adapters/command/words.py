"""A command's words: `{}`, and paths that lead into the user's own tree."""

import contextlib
import os
import re
import shlex
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from paredown.sandbox.snapshot import Snapshot

_SHELLS = ("sh", "bash", "dash", "zsh", "ksh")
_BEFORE_CODE = re.compile(r"-[a-z]{0,2}[ceE]|-p|--eval")
_QUOTED_OR_INPUT = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|\{\}""")


def with_input(words: Sequence[str], path: str) -> list[str]:
    """`{}` is left alone in inline code, such as `python -c`'s, that is given the file as well."""
    path = f"./{path}" if path.startswith("-") else path
    is_given = any(word == "{}" or os.path.normpath(word) == path for word in words[1:])
    has_a_shell = any(Path(word).name in _SHELLS for word in words)
    filled = []
    for before, word in zip(["", *words], words, strict=False):
        if word == "{}":
            word = path if before or "/" in path else f"./{path}"
        elif not _BEFORE_CODE.fullmatch(before):
            word = word.replace("{}", path)
        elif has_a_shell and not is_given:
            word = in_shell_code(word, shlex.quote(path))
        elif not is_given:
            word = word.replace("{}", path)
        filled.append(word)
    return filled


def in_shell_code(code: str, name: str) -> str:
    """`name` is a word for a shell. It stays one, inside either kind of quotes or outside them."""
    parts = list(_QUOTED_OR_INPUT.finditer(code))
    is_given = any(part[0] in ("{}", "'{}'", '"{}"') for part in parts)

    def filled(found: re.Match[str]) -> str:
        quote = found[0][0] if found[0][0] in "'\"" else ""
        before = "".join(code[: found.start()].split()[-1:])
        if quote and is_given and len(found[0]) > 4 and _BEFORE_CODE.fullmatch(before):
            return found[0]
        is_bare = name == shlex.quote(name)
        return found[0].replace("{}", name if is_bare else f"{quote}{name}{quote}")

    return _QUOTED_OR_INPUT.sub(filled, code)


def all_words(command: Sequence[str]) -> list[str]:
    """All that may be a name: also those in a shell's code, and the values of options."""
    words = list(command)
    if any(Path(word).name in _SHELLS for word in command):
        for before, code in pairwise(command):
            if _BEFORE_CODE.fullmatch(before):
                lexer = shlex.shlex(code, posix=True, punctuation_chars=True)
                lexer.whitespace_split = True
                with contextlib.suppress(ValueError):
                    words.extend(lexer)
    return list(filter(None, [*words, *(word.partition("=")[2] for word in words)]))


def moved(text: str, snapshot: Snapshot, new_root: str) -> str:
    """With the paths that lead into the project starting from `new_root`."""
    root = str(snapshot.root)
    if os.path.isabs(text) and not text.startswith(root):  # it may get there through a link
        real = os.path.join(os.path.realpath(os.path.dirname(text)), os.path.basename(text))
        text = real if Path(real).is_relative_to(root) else text

    def replacement(found: re.Match[str]) -> str:
        rest = text[found.end() + 1 :] if text[found.end() :].startswith(os.sep) else ""
        return found[1] + (new_root if _is_copied(rest, snapshot) else root)

    return re.sub(
        rf"((?<![\w/.~-])(?:-\w|file://)?){re.escape(root)}(?![\w.+-])", replacement, text
    )


def _is_copied(rest: str, snapshot: Snapshot) -> bool:
    """What does not exist yet counts: a run is to write it in its copy."""
    if any(f"{rest}/".startswith(f"{folder}/") for folder in snapshot.shared):
        return False
    top = re.split(r"""[/\\:;'"]""", rest)[0]
    known = top in snapshot.files or top in snapshot.links or top in snapshot.folders
    return not top or known or snapshot.is_build_folder(top) or not (snapshot.root / top).exists()
