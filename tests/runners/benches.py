"""A runner on a small real project, without a job around it."""

import contextlib

from paredown.jobs.bench import open_bench
from paredown.jobs.project import Project
from paredown.jobs.requests import Minimize
from paredown.runners.runner import Order


class Bench:
    def __init__(self, bench):
        self.whole, self.runner, self.project = bench, bench.runner, bench.project

    def version(self, name=None):
        file = self.project.file
        return self.project.version(f"{file}::{name}" if name else file)

    def run(self, name=None):
        return self.runner.run(self.version(name), order=Order(by_name=True))

    def results(self, name=None):
        """By name: the failure, or else the outcome's word."""
        return {
            test.name.partition("::")[2]: test.results[0].failure or test.results[0].outcome
            for test in self.run(name).tests
        }


@contextlib.contextmanager
def bench_for(project, file, **options):
    request = Minimize(directory=str(project.root), file=file, options=options)
    with open_bench(Project.of(request)) as bench:
        yield Bench(bench)


def places(failure):
    return [(frame.path, frame.line) for frame in failure.frames]
