"""The stages of reducing input files."""

import dataclasses
import re
from pathlib import Path

from msgspec.structs import replace

from paredown.errors import ParedownError, bad_input
from paredown.gate.inputs import ClassSignature, InputSignature, ScriptSignature
from paredown.gate.outcome import Failure
from paredown.gate.signature import Signature, failing_statements
from paredown.jobs.applying import replace_file
from paredown.jobs.files import inputs, scripts
from paredown.jobs.files.refusals import check_the_first_run, why_it_cannot_say_no
from paredown.jobs.ledger import Accepted
from paredown.jobs.model.consulting import search_and_consult
from paredown.jobs.project import Project
from paredown.jobs.reduction import Reduction
from paredown.jobs.requests import ReduceFiles
from paredown.results.report import Report, ReportedFailure
from paredown.results.state import keep_for_good
from paredown.syntax.focus import Focus
from paredown.syntax.inputs import input_rules, input_size
from paredown.syntax.inputs.scripts import ScriptRules
from paredown.syntax.version import Source, Version


class FileReduction(Reduction[ReduceFiles]):
    kind = "file"

    @classmethod
    def project_of(cls, request: ReduceFiles) -> Project:
        return inputs.project_for(request)

    def canaries(self) -> dict[str, Version]:
        emptied = dict.fromkeys(inputs.reducible(self.project), Source.original(b""))
        return {f"with {', '.join(emptied)} emptied": self.best.version.with_files(emptied)}

    def learn(self, in_doubt: bool = False) -> None:
        super().learn(in_doubt)
        check_the_first_run(self)
        if isinstance(self.best.gate.failure, Signature):
            self.change_gate(dataclasses.replace(self.best.gate, failure=self._signature()))

    def reduce(self) -> bool:
        try:
            self.settle_evidence()
        except ParedownError as error:
            if error.code == "gate-cannot-say-no":
                raise why_it_cannot_say_no(self) from None
            raise
        version, paths = self.best.version, inputs.reducible(self.project)
        frames = self.first.outcome.failure.frames if self.first.outcome.failure else ()
        where = Failure("", "", "", frames or self.first.record.stack)
        is_run = inputs.is_a_script(self.request) or scripts.is_run_as_a_script(self.project)
        setters = frozenset[bytes]() if is_run and self.runner.needs_services else None
        focus = Focus(failing=failing_statements(version, where), setters=setters)
        main = self.project.inputs[0]
        languages = {path: scripts.language_for(self.project, path) for path in paths}
        rules = input_rules(version, paths, focus, languages)
        if inputs.is_a_script(self.request):
            return search_and_consult(self, "script", ScriptRules(rules, main), input_size)
        if is_run:
            careful = ScriptRules(rules, main, is_for_reading=False)
            return search_and_consult(self, "inputs", careful, input_size)
        return search_and_consult(self, "inputs", rules, input_size)

    def describe(self, report: Report, result: Accepted) -> Report:
        outcome, pattern = result.outcome, self.options.match
        if result.gate.evidence == "failure" and self.options.class_only:
            report = replace(report, explanation="It fails with the original's class of error.")
        if outcome.failure or outcome.test:
            return report
        found = re.search(pattern, outcome.detail, re.MULTILINE) if pattern else None
        failure = ReportedFailure(f"exit status {outcome.exit_status}", found[0] if found else "")
        return replace(report, failure=failure)

    def apply(self, result: Path) -> str:
        here = self.project.root / self.project.directory
        places = inputs.places(self.request, Project.of(self.request))
        files = {path: here / name for name, path in places.items()}
        texts = {path: (result / "files" / path).read_bytes() for path in files}
        for path, file in files.items():
            if not file.is_file() or file.read_bytes() != self.originals[path]:
                message = f"{path} changed meanwhile, so nothing was replaced. See {result}."
                raise bad_input("changed", message)
        cut = [path for path in files if texts[path] != self.originals[path]]
        for path in cut:
            keep_for_good(result)
            replace_file(files[path], texts[path])
        if not cut:
            return "Nothing was cut, so nothing was replaced."
        return f"Replaced {', '.join(cut)}. The old text is in {result / 'original'}."

    def _signature(self) -> Signature:
        version, outcome = self.best.version, self.best.outcome
        if self.options.class_only:
            return ClassSignature.learn(version, outcome)
        if inputs.is_a_script(self.request):
            return ScriptSignature.learn(version, outcome)
        paths = inputs.reducible(self.project)
        return InputSignature.learn(version, outcome).anchored(
            version, paths, self.engine.outcomes.of
        )
