"""The result of `paredown file`: the inputs."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from paredown.adapters.command.misspelling import misspelt
from paredown.core.errors import ParedownError, nothing_to_reduce
from paredown.core.outcome import Outcome, Side
from paredown.core.plan import RunPlan
from paredown.core.version import Source, Version
from paredown.jobs.files import inputs, scripts
from paredown.jobs.reproducer import Reproducer
from paredown.jobs.requests import ReduceFiles
from paredown.passes.inputs.notebook import NotebookView
from paredown.results.report import Report, ReportedFailure


@dataclass(frozen=True)
class InputReproducer(Reproducer):
    leans_on_the_project = True
    request: ReduceFiles

    def canaries(self, version: Version) -> Mapping[str, Version]:
        paths = inputs.reducible(self.session.project)
        emptied = {path: self._emptied(path, version.sources[path]) for path in paths}
        return {f"with {', '.join(emptied)} emptied": version.with_files(emptied)}

    def _emptied(self, path: str, source: Source) -> Source:
        notebook = NotebookView.of(path, source, scripts.language_for(self.session.project, path))
        return notebook.emptied() if notebook else Source.original(b"")

    def cannot_say_no(self, canary: str, outcome: Outcome) -> ParedownError:
        project = self.session.project
        if error := misspelt(self.session.adapter.launch, outcome.detail):
            return error
        names, reader = ", ".join(inputs.reducible(project)), "test" if project.file else "command"
        remedy = "Describe the failure more narrowly with --match"
        if project.options.exit_code == 0:
            remedy = "Make the script succeed only where the bug shows"
        how = "" if project.file else ": {} stands for its name"
        return nothing_to_reduce(
            "gate-cannot-say-no",
            f"The failure ({outcome.summary}) still shows with {names} empty,",
            f"so every candidate would be accepted. {remedy}, and see that the {reader} reads the "
            "file, by a relative path or as {}.",
            in_editor=f"so it is not about that file. See that the {reader} is right, and reads "
            f"it{how}.",
        )

    def describe(self, report: Report, version: Version, outcome: Outcome) -> Report:
        options = self.session.project.options
        if report.evidence == "failure" and options.class_only:
            report = replace(report, explanation="It fails with the original's class of error.")
        if options.outputs_differ:
            other = shlex.join(self.session.adapter.command(RunPlan(version, Side.BASELINE)))
            explanation = f"It succeeds, but prints something else than {other}."
            report = replace(report, evidence="baseline", baseline=other, explanation=explanation)
            return replace(report, outputs_differ=True)
        if outcome.failure or outcome.test:
            return report
        found = re.search(options.match, outcome.detail, re.MULTILINE) if options.match else None
        failure = ReportedFailure(f"exit status {outcome.exit_status}", found[0] if found else "")
        return replace(report, failure=failure)
