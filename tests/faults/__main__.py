"""`python -m tests.faults` runs every fault, and writes the figures into docs/reliability.md.

Arguments are passed on to pytest. Nothing is written unless every test passes.
"""

import os
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PAGE = HERE.parent.parent / "docs" / "reliability.md"
EDITOR = HERE.parent / "lsp" / "test_lifetime.py"
STATES = ("valid", "resumable", "absent")


class Figures:
    def __init__(self):
        self.faults, self.inputs, self.soak = defaultdict(Counter), Counter(), None

    def pytest_runtest_logreport(self, report):
        for name, value in report.user_properties if report.when == "call" else ():
            if name == "soak":
                self.soak = value
            elif value in STATES:
                self.faults[name][value] += 1
            else:
                self.inputs[name] += value

    def markdown(self):
        lines = [f"| fault | times | {' | '.join(STATES)} |", "| --- |" + " ---: |" * 4]
        for name, found in sorted(self.faults.items()):
            counts = (found.total(), *(found[state] for state in STATES))
            lines.append(f"| {name} | {' | '.join(map(str, counts))} |")
        lines += ["", "| input | tried |", "| --- | ---: |"]
        lines += (f"| {name.capitalize()} | {n:,} |" for name, n in sorted(self.inputs.items()))
        return "\n".join([*lines, *(["", self.soak] if self.soak else [])])


def main():
    os.environ["PAREDOWN_FAULTS"] = "all"
    status = pytest.main([str(HERE), str(EDITOR), *sys.argv[1:]], plugins=[figures := Figures()])
    print(figures.markdown())
    if status == 0:
        between = re.compile(r"(?s)(?<=<!-- figures -->\n).*?(?=<!-- end -->)")
        PAGE.write_text(between.sub(lambda _: f"{figures.markdown()}\n", PAGE.read_text()))
    return status


if __name__ == "__main__":
    sys.exit(main())
