"""The errors that a run printed on its way, whether or not they ended it."""

import re

_TRACEBACK = re.compile(r"Traceback \(most recent call last\):\n(?:[ \t].*\n)*+([\w.]+)")
_STACK = re.compile(r"(?:\n[ \t]+at \S.*)+")
_THROWN = re.compile(r"\b((?:[A-Z]\w*)?(?:Error|Exception))(?::|$| \[)", re.M)
_LONGEST_HEAD = 1000
_NAMELESS = {
    "panic": re.compile(r"^\s*goroutine \d+ \[running\]:|^thread '.*' .*panicked at ", re.M),
    "runtime error": re.compile(r"\bruntime error: "),
    "an error after the test's end": re.compile(r"asynchronous activity after the test ended"),
    "Error": re.compile(r"^Error (?:in \S.{0,200} )?: ", re.M),  # R's `try`
}


def printed_errors(text: str) -> list[str]:
    """The type of each. Their messages are left out, since these change with the input."""
    heads = (head[-_LONGEST_HEAD:] for head in _STACK.split(text)[:-1])
    return [
        *(name.rpartition(".")[2] for name in _TRACEBACK.findall(text)),
        *(name for head in heads for name in _THROWN.findall(head)[-1:]),
        *(name for name, form in _NAMELESS.items() for _ in form.finditer(text)),
    ]
