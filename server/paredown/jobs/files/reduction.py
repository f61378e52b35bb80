"""The stages of reducing input files."""

from dataclasses import replace

from paredown.jobs.project import Project
from paredown.jobs.reduction import Reduction
from paredown.jobs.requests import ReduceFiles
from paredown.syntax.inputs import input_rules, input_size


class FileReduction(Reduction[ReduceFiles]):
    kind = "file"

    @classmethod
    def project_of(cls, request: ReduceFiles) -> Project:
        project = Project.of(request)
        return replace(project, inputs=list(filter(None, map(project.path_of, request.inputs))))

    def reduce(self) -> bool:
        self.settle_evidence()
        rules = input_rules(self.best.version, self.project.inputs)
        return self.search("inputs", rules, input_size)
