"""A command that fails, whatever its input, because it names what is not there."""

import difflib
import os
import re

from paredown.adapters.command.words import all_words
from paredown.adapters.launch import Launch
from paredown.core.errors import ParedownError, bad_input

_MISSING = re.compile(
    r"(?im)^.*(?:no such file|no module named|not found|does not exist|missing script|no rule to"
    r"|(?:cannot|can't|could not|unable to) (?:find|open|load|access|read)).*"
)


def misspelt(launch: Launch, output: str) -> ParedownError | None:
    here, complaints = launch.root / launch.directory, _MISSING.findall(output)
    for word in all_words(launch.command):
        if "{}" in word or word.startswith("-") or os.path.exists(here / word):
            continue
        name = re.escape(word.removeprefix("./"))
        # A program's own name starts its complaint, and a shell's ends in "not found".
        about = rf"(?<=[\s'\"`/]){name}(?=['\"`]|\s*$|: (?:command )?not found|: No such| in | \()"
        if said := next((line.strip() for line in complaints if re.search(about, line)), None):
            if word == launch.command[0] and "not found" not in said:
                continue
            folder = (here / word).parent
            names = os.listdir(folder) if folder.is_dir() else []
            near = difflib.get_close_matches(os.path.basename(word), names, n=1, cutoff=0.7)
            remedy = f"Did you mean {os.path.join(os.path.dirname(word), *near)}?"
            return bad_input(
                "cannot-run",
                f"The command names {word}, which is not found.",
                remedy if near else "Correct its spelling, or its path.",
                details=f"  {said}\nThe command starts in {here}.",
            )
    return None
