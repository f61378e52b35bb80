"""An adapter on a small real project, without a job around it."""

import contextlib
from dataclasses import replace

from paredown.core.test_id import TestId
from paredown.jobs.project import Project
from paredown.jobs.requests import Minimize
from paredown.jobs.session import open_session


class Runner:
    def __init__(self, session):
        self.session, self.adapter, self.project = session, session.adapter, session.project

    def version(self, name=None):
        return self.project.version(TestId(self.project.file, name or ""))

    def plan(self, name=None, **fields):
        return replace(self.session.first_plan(self.version(name)), by_name=True, **fields)

    def run(self, name=None, **fields):
        return self.session.run(self.plan(name, **fields))

    def command(self, *names):
        tests = [TestId(self.project.file, name) for name in names]
        return self.adapter.command(self.plan().with_tests(tests))

    def results(self, name=None, **fields):
        """By name: the failure, or else the outcome's word."""
        return {
            test.id.name: test.results[0].failure or test.results[0].outcome
            for test in self.run(name, **fields).tests
        }


@contextlib.contextmanager
def runner_for(project, file, kind=Runner, **options):
    request = Minimize(directory=str(project.root), file=file, options=options)
    with open_session(Project.of(request), lambda: False) as session:
        yield kind(session)


def places(failure):
    return [(frame.path, frame.line) for frame in failure.frames]
