"""Takes the machine and the moment out of a runner's output, and refuses what must not be kept."""

import os
import re
import socket
import sys
from pathlib import Path

SENTINEL = "paredown-sentinel-5ecre7"
"""In the environment of every live run, so that a dump of the environment is noticed."""
_REPOSITORY = Path(__file__).parents[2]

_VOLATILE = {
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[.,]\d+(?:Z|[+-]\d\d:\d\d)?": "2000-01-01T00:00:00.0Z",
    r'\b(timestamp=)"[^"]*"': r'\1"2000-01-01T00:00:00"',
    r'\b(time|duration)="[\d.,]+"': r'\1="0"',
    r'("(?:Elapsed|duration|duration_ms|startTime|endTime)":\s*)[\d.e+-]+': r"\g<1>0",
    r"(?<=[( t\t])\d+\.\d+( ?s)\b": r"0.0\1",
    r"\b0x[0-9a-f]{9,}\b": "0x1000000000",
    r"(?m)^(thread '.*') \(\d+\)": r"\1 (1)",
    r"(?s)<properties>.*?</properties>": "<properties/>",
    r'(?m)^\{"record": ?"imports".*\n': "",  # what the warm worker of this machine could preload
}
_FORBIDDEN = {
    "a home path": r"(?<![\w.-])(?:/home/|/Users/|/root/)[\w.-]+|\b[A-Z]:\\+Users\\",
    "a private key": r"-----BEGIN [A-Z ]*PRIVATE KEY",
    "a credential": (
        r"\b(?:gh[pousr]_\w{20}|github_pat_\w{20}|AKIA[A-Z0-9]{16}|xox[abprs]-\w|sk-[\w-]{20})"
        r"|\b(?:npm_[A-Za-z0-9]{30}|pypi-[\w-]{30}|eyJ[\w-]{10,}\.eyJ)|://[^/\s:@]+:[^/\s@]+@"
        r"|(?i:\bauthorization\W+(?:bearer|basic) \S|(?:password|secret|token|api_?key)=\w{8})"
    ),
    "the sentinel secret": re.escape(SENTINEL),
}
_SECRET_NAME = re.compile(r"TOKEN|SECRET|PASSW|CREDENTIAL|API_?KEY", re.IGNORECASE)


def scrub(text, places):
    """`places` are this run's folders, by the name that stands for each."""
    everywhere = {
        "tools": (_REPOSITORY / ".tools").resolve(),
        "repository": _REPOSITORY,
        "environment": sys.prefix,
        "python": sys.base_prefix,
        "user": Path.home(),
    }
    for entry in sys.path:
        if entry.endswith("site-packages"):
            text = text.replace(entry, "/scrubbed/site-packages")
    for name, path in sorted((everywhere | places).items(), key=lambda each: -len(str(each[1]))):
        if len(Path(path).parts) > 1:
            text = re.sub(rf"{re.escape(str(path))}(?![\w-])", f"/scrubbed/{name}", text)
    text = text.replace(f'hostname="{socket.gethostname()}"', 'hostname="scrubbed"')
    for pattern, replacement in _VOLATILE.items():
        text = re.sub(pattern, replacement, text)
    return text


def restore(text, places):
    for name, path in places.items():
        text = text.replace(f"/scrubbed/{name}", Path(path).as_posix())
    return text


def forbidden_in(text):
    """What it holds that may not be committed, in words that do not repeat it."""
    found = [what for what, pattern in _FORBIDDEN.items() if re.search(pattern, text)]
    secrets = ((name, value) for name, value in os.environ.items() if _SECRET_NAME.search(name))
    return found + [f"the value of {n}" for n, value in secrets if len(value) > 7 and value in text]
