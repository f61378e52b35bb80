"""For a test whose file loads alone but not in the suite: finds the file that is the cause."""

import os
import shlex
from bisect import bisect_left
from dataclasses import replace

from paredown.core.errors import nothing_to_reduce
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.jobs.session import Session
from paredown.readers.record import Record, Uncollected

NO_TEST = "-"
"""With this for a test's name, its file is only loaded."""


def check_that_it_loads(session: Session, plan: RunPlan, suite: Record) -> None:
    """`plan` is that of the test alone."""
    own = plan.tests[-1].file

    def error_in(record: Record) -> Uncollected | None:
        return next((e for e in record.uncollected if e.file == own and not e.skipped), None)

    def fails_after(count: int) -> bool:
        tests = [TestId(file, NO_TEST) for file in (*others[:count], own)]
        return error_in(session.run(replace(plan.with_tests(tests), broad=True))) is not None

    if not (error := error_in(suite)):
        return
    others = list(dict.fromkeys(t.file for t in (suite.collected.names if suite.collected else ())))
    count = bisect_left(range(len(others) + 1), True, lo=1, key=fails_after)
    said = error.text.strip().rpartition("\n")[2].removeprefix("E ").strip()
    if count > len(others):
        when, causes, command = "in the suite", [], session.adapter.command(plan.with_tests([]))
    else:
        when, causes = f"after {others[count - 1]}", others[count - 1 : count]
        command = session.adapter.command(plan.with_tests(map(TestId, (*others[:count], own))))
    files = [os.path.relpath(file, session.project.directory) for file in (*causes, own)]
    raise nothing_to_reduce(
        "cannot-collect",
        f"{plan.tests[-1]} passes alone, but its file cannot be loaded {when}:\n  {said}\n",
        f"To reduce that, run: {shlex.join(['paredown', 'file', *files, '--', *command])}",
        in_editor='To reduce that, use "Minimize this file…", with the command that runs them '
        "together.",
    )
