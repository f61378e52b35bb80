"""A cold runner that writes JUnit XML needs no more than this adapter, which docs/dev shows."""

import os
import re
import sys

from paredown.adapters import registry
from paredown.adapters.framework import Framework
from paredown.jobs.control import Control
from paredown.jobs.dispatch import answer
from paredown.jobs.requests import Minimize
from tests.projects import NOISY_TEST, REDUCED_TEST, text


class Example(Framework):
    name = "example"
    suffixes = (".py",)
    support = re.compile(r"(?:^|/)test_")

    def command(self, plan):
        return [sys.executable, "-m", "pytest", *map(str, self.selection(plan))]

    def start(self, slot, plan):
        report = f"--junitxml={slot.workspace.output / 'report.xml'}"
        return slot.call([*self.command(plan), report], slot.workspace.root, self.launch.env)


def test_it_reduces_a_test(project, monkeypatch):
    monkeypatch.setattr(registry, "ADAPTERS", (Example,))
    monkeypatch.setattr(os, "environ", project.env)
    project.regress({"test_calc.py": NOISY_TEST})
    options = {"out": str(out := project.home / "out")}
    request = Minimize(directory=str(project.root), file="test_calc.py", options=options)
    report = answer(request, lambda event: None, Control()).report
    assert (report.runner, report.status, report.evidence) == ("example", "minimal", "baseline")
    assert (out / "files/test_calc.py").read_text() == text(REDUCED_TEST)
