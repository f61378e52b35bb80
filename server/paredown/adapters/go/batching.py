"""How Go writes a batch."""

import posixpath
import re
from pathlib import Path

from paredown.adapters.batching import Batching

_PACKAGE = re.compile(rb"^package \w+", re.MULTILINE)
_EXPECTED_OUTPUT = re.compile(rb"(?://|/\*)\s*(?:unordered )?output:", re.IGNORECASE)
_JUMP = re.compile(rb"\b(?:break|continue|goto)[ \t]+\w+[ \t]*(?:[\r\n;}]|//)")


class GoBatching(Batching):
    functions = ("function_declaration", "method_declaration")
    imports = ("import_spec",)
    no_branch = 'panic("no version was chosen")'

    def is_chosen(self, number: int, choice: str) -> str:
        return f'paredownChoice() == "{number}"'

    def mention(self, root: Path) -> str:
        """No other package's tests are built, so the name alone tells. The log is JSON."""
        return rf"(?:(?<![\w.-])|(?<=\\[nt])){re.escape(posixpath.basename(self.path))}"

    def allows(self, body: bytes) -> bool:
        """A function has each label once, and an example one comment to say what it prints."""
        return not (_JUMP.search(body) or _EXPECTED_OUTPUT.search(body))

    def completed(self, text: bytes, choice: str) -> bytes:
        reader = f"text, _ := paredownOS.ReadFile({choice}); return string(text)"
        text = _PACKAGE.sub(rb'\g<0>; import paredownOS "os"', text, count=1)
        return text + f"\nfunc paredownChoice() string {{ {reader} }}\n".encode(errors="replace")
