"""The log that CTest keeps of its last run."""

import re

from paredown.readers.junit import ReportedCase

_TEST = re.compile(r"^\d+/\d+ Test: ([^\r\n]*).*?^Test (Passed|Failed|Pass|Fail)\b", re.M | re.S)
_INNER = re.compile(r"^\[ +(OK|FAILED) +\] ([\w/]+\.[\w/]+)", re.M)


def read_log(log: str) -> list[ReportedCase]:
    """Its own tests, and those of GoogleTest within them."""
    ended = [*_TEST.findall(log), *((name, word) for word, name in _INNER.findall(log))]
    return [
        ReportedCase("", name, "failed" if word.lower().startswith("fail") else "passed")
        for name, word in ended
    ]
