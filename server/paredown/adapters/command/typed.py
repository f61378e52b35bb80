"""A command as it was typed on one line."""

import re

from paredown.adapters.command.words import in_shell_code
from paredown.core.errors import bad_input
from paredown.sandbox.windows import split_command

_LITERAL = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\$`])*"|\{\}""")
_FOR_A_SHELL = re.compile(r"[|&;<>()$`*?\n]|(?<!\S)[~#]|^\s*(?:\w+=|[!.]\s|(?:source|exec|time)\s)")
_FOR_BASH = re.compile(r"[<>]\(|<<<|\|&|&>|\[\[|\$'|\b(?:pipefail|source|time)\s*[\s;]")
_MOVES = re.compile(r"(?:^|[\s;&|(])(?:cd|pushd)\s.*(?<!/)\{\}", re.DOTALL)


def command_of(line: str) -> list[str]:
    """Its words; or a shell with the line, if it needs one. `{}` is left for the job to fill."""
    try:
        words = split_command(line)
    except ValueError as error:
        raise bad_input("usage", f"{error} in the command.", "Correct its quoting.") from None
    syntax = _LITERAL.sub("_", line)
    if not _FOR_A_SHELL.search(syntax):
        return words
    code = line.strip()
    if _MOVES.search(code):  # the file's path is from where the command starts
        code = "start=$PWD; " + in_shell_code(code, '"$start"/{}')
    return ["bash" if _FOR_BASH.search(syntax) else "sh", "-c", code]
