"""Lines of text from a terminal's output, which may come in pieces that end anywhere."""

import re

from paredown.readers.traces import plain

LONGEST_LINE = 1000
_LONGEST_PIECE = 2**16
_MOVE = re.compile(r"\r+\n|\r|\x1b(?:\[[\d;]*[ABD-Hdf]|c)")
_FORWARD = re.compile(r"\x1b\[(\d{0,3})C")
_OTHER = re.compile(r"\x1b(?:\(.|[=>78])|[\0\a\x0e\x0f\ufeff]")


class LineSplitter:
    """What is drawn over a line counts as a new one: wiping it needs the terminal's width."""

    def __init__(self) -> None:
        self._unfinished = ""

    def lines(self, output: str) -> list[str]:
        """Those that this piece finishes."""
        text = self._unfinished + output
        end = max(text.rfind("\n"), text.rfind("\r", 0, len(text.rstrip("\r")))) + 1
        text, self._unfinished = text[:end], text[end:][-_LONGEST_PIECE:]
        text = _FORWARD.sub(lambda move: " " * int(move[1] or 1), _MOVE.sub("\n", text))
        lines = _OTHER.sub("", plain(text)).split("\n")[:-1]
        return [line[:LONGEST_LINE].rstrip() for line in lines]
