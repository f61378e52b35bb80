"""The log that CTest keeps of its last run."""

import re

from paredown.readers.junit import ReportedCase

_TEST = re.compile(r"^\d+/\d+ Test: ([^\r\n]*).*?^Test (Passed|Failed|Pass|Fail)\b", re.M | re.S)
_INNER = re.compile(r"^\[ +(OK|FAILED) +\] ([\w/]+\.[\w/]+)", re.M)


def read_log(log: str) -> list[ReportedCase]:
    """Its own tests, or else those of GoogleTest within them, whose rows have their numbers."""
    ended: list[tuple[str, str]] = []
    for test in _TEST.finditer(log):
        inner = [(name, word) for word, name in _INNER.findall(test[0])]
        has_crashed = test[2].startswith("Fail") and all(word == "OK" for _, word in inner)
        ended += [*inner, (test[1], test[2])] if has_crashed or not inner else inner
    return [
        ReportedCase("", name, "failed" if word.lower().startswith("fail") else "passed")
        for name, word in ended
    ]
