"""`python -m tests.faults` runs every fault, and writes the figures into docs/dev/testing.md.

Arguments are passed on to pytest; with `-k`, other rows stay. A failure leaves the page as it is.
"""

import os
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PAGE = HERE.parent.parent / "docs/dev/testing.md"
EDITOR = HERE.parent / "lsp" / "test_lifetime.py"
STATES = ("valid", "resumable", "absent")


class Figures:
    def __init__(self):
        self.faults, self.counts = defaultdict(Counter), Counter()

    def pytest_runtest_logreport(self, report):
        for name, value in report.user_properties if report.when == "call" else ():
            if value in STATES:
                self.faults[name][value] += 1
            else:
                self.counts[name[0].upper() + name[1:]] += value

    def written_into(self, page):
        faults = {
            name: " | ".join(map(str, [found.total(), *(found[state] for state in STATES)]))
            for name, found in self.faults.items()
        }
        counts = {name: f"{count:,}" for name, count in self.counts.items()}
        return _with_rows(_with_rows(page, "fault | times", faults), "what | how many", counts)


def _with_rows(page, heading, new):
    table = re.search(rf"\| {re.escape(heading)} .*\n.*\n((?:\|.*\n)*)", page)
    rows = dict(re.findall(r"(?m)^\| (.*?) \| (.*) \|$", table[1])) | new
    lines = "".join(f"| {name} | {rows[name]} |\n" for name in sorted(rows))
    return page[: table.start(1)] + lines + page[table.end(1) :]


def main():
    os.environ["PAREDOWN_FAULTS"] = "all"
    status = pytest.main([str(HERE), str(EDITOR), *sys.argv[1:]], plugins=[figures := Figures()])
    if status == 0:
        PAGE.write_text(figures.written_into(PAGE.read_text()))
    return status


if __name__ == "__main__":
    sys.exit(main())
