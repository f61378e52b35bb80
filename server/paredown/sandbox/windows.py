"""Commands, exit statuses and links as Windows has them. Most of it can be tested anywhere."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import stat
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

IS_HERE = sys.platform == "win32"
_JUNCTION = 0xA0000003
_CRASHES = {
    0xC0000005: signal.SIGSEGV,
    0xC00000FD: signal.SIGSEGV,  # a stack overflow
    0xC000001D: signal.SIGILL,
    0xC0000094: signal.SIGFPE,
    0xC0000409: signal.SIGABRT,
}


def status_as_on_posix(status: int) -> int:
    return -_CRASHES[status] if status in _CRASHES else status


def split_command(command: str) -> list[str]:
    """As a shell would; but on Windows a backslash is part of a path."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", "" if IS_HERE else "\\"
    return list(lexer)


def runnable(command: Sequence[str], cwd: Path, env: Mapping[str, str]) -> Sequence[str] | str:
    """Windows itself would look in our folder and on our PATH, and only for an `.exe`."""
    name, *arguments = command
    folders = [""] if os.path.dirname(name) else env.get("PATH", "").split(os.pathsep)
    suffixes = (env.get("PATHEXT") or ".COM;.EXE;.BAT;.CMD").lower().split(";")
    names = [name] if name.lower().endswith(tuple(suffixes)) else [name + s for s in suffixes]
    files = (cwd / folder / each for folder in (*folders, "") for each in names)
    program = next((str(file) for file in files if os.path.isfile(file)), name)
    if not program.lower().endswith((".bat", ".cmd")):
        return [program, *arguments]
    return f'cmd.exe /d /e:on /v:off /s /c "{" ".join(map(_for_cmd, (program, *arguments)))}"'


def _for_cmd(word: str) -> str:
    """A batch file's arguments pass through a shell. `%cd:~,%` is empty, and breaks up a name."""
    if re.fullmatch(r"[\w./\\:+@-]+", word):
        return word
    if re.search("[\r\n]", word):
        raise OSError(0, "A batch file cannot be given a line break")
    word = re.sub(r'(\\*)("|$)', r"\1\1\2\2", word).replace("%", "%%cd:~,%")
    return f'"{word}"'


def is_real_folder(status: os.stat_result) -> bool:
    """For what `lstat` gave. A junction is a link, though it has the mode of a folder."""
    return stat.S_ISDIR(status.st_mode) and getattr(status, "st_reparse_tag", 0) != _JUNCTION


def is_link(entry: "os.DirEntry[str]") -> bool:
    if entry.is_symlink() or not IS_HERE:
        return entry.is_symlink()
    return entry.is_dir() and not is_real_folder(entry.stat(follow_symlinks=False))


def make_link(text: str, link: str) -> None:
    """Outside developer mode, a folder gets a junction and a file is copied."""
    try:
        os.symlink(text, link)
    except OSError as error:
        if not IS_HERE and not isinstance(error, PermissionError):
            raise
        target = os.path.normpath(os.path.join(os.path.dirname(link), text))
        if sys.platform == "win32" and os.path.isdir(target):
            import _winapi

            _winapi.CreateJunction(target, link)
        else:
            with contextlib.suppress(FileNotFoundError, IsADirectoryError):
                shutil.copy(target, link)
