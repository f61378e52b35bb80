"""Settings that keep a test away from real files and services."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from paredown.analysis.names import names_of
from paredown.analysis.safeguards import REAL_THINGS
from paredown.syntax.parsed import ParsedFile

_SETTING = re.compile(
    rb"DATABASE|DSN\b|(?:BROKER|REDIS|MONGO|SEARCH)\w*_UR[IL]|[A-Z]_(?:DIR|ROOT|FOLDER)\b"
    rb"|MAIL_(?:BACKEND|SUPPRESS)"
)


def settings_that_guard(file: ParsedFile) -> Iterator[Node]:
    """Assignments, entries and keyword arguments with such a name as `DATABASE_URI`."""
    names = names_of(file)
    for node in file.nodes(["assignment", "pair", "keyword_argument"]):
        target = node.named_children[0]
        if (text := file.text_of(target)).startswith(b"os.environ"):
            if REAL_THINGS.search(text):
                yield node
        elif _SETTING.search(text):
            bound = names.bound_in(target.byte_range)
            if all(binding.is_member and not names.uses(binding) for binding in bound):
                yield node
