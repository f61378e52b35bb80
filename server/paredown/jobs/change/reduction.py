"""Undoes as much of the change since the baseline as it can, while the failure stays."""

import dataclasses
import os
import shlex
import stat
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from paredown.errors import bad_input, nothing_to_reduce
from paredown.gate.gate import Verdict
from paredown.gate.outcome import Kind, Side
from paredown.gate.signature import Signature
from paredown.jobs.baseline import check_available
from paredown.jobs.change.differences import differences, is_private
from paredown.jobs.change.places import TodaysSignature, changes
from paredown.jobs.ledger import Accepted
from paredown.jobs.narrator import View
from paredown.jobs.project import Project
from paredown.jobs.reduction import Reduction
from paredown.jobs.reporting import reported_failure
from paredown.jobs.requests import FindChange
from paredown.phrases import listed
from paredown.results.folder import PATCH
from paredown.results.report import Report
from paredown.sandbox.snapshot import matcher
from paredown.syntax.blend import Blend, BlendRules, distance, weight
from paredown.syntax.difference import merged
from paredown.syntax.file_difference import File, FileDifference
from paredown.syntax.git_patch import patch
from paredown.syntax.version import Source, Version

_SHA256_DIGITS = 64
_MOST_NAMED = 5


class ChangeReduction(Reduction[FindChange]):
    kind = "change"
    _differences: Sequence[FileDifference] = ()

    @classmethod
    def project_of(cls, request: FindChange) -> Project:
        project = super().project_of(request)
        options = project.options
        if options.baseline == "none" or options.baseline_command:
            message = "`change` compares files with a baseline. Give --baseline a commit or folder."
            raise bad_input("usage", message)
        if options.baseline == "auto" and not project.repository:
            message = (
                f"{project.root} is not in a git repository, so there is no change to look at. "
                "Give --baseline a folder with a version that works."
            )
            raise bad_input("no-baseline", message)
        return project

    @property
    def looks_for_a_baseline(self) -> bool:
        return True

    def canaries(self) -> dict[str, Version]:
        """The baseline's passing shows that the copy is what runs, and that the gate can say no."""
        return {}

    def reduce(self) -> bool:
        self.settle_evidence()
        if not self.baseline:
            check_available(self.bench, self.contenders)
            raise nothing_to_reduce("no-baseline", self._why_there_is_no_baseline())
        self._leave_private_files_as_they_are()
        laid = self.runner.overlay(self.best.version, Side.BASELINE)
        left_out = self.project.path_of(self.options.out) if self.options.out else None
        paths = (p for p in self.runner.baseline if not (left_out and p.startswith(f"{left_out}/")))
        baseline = {path: laid[path] for path in paths}
        self._differences = found = differences(self.bench, baseline)
        is_kept = matcher(self.options.keep)
        kept = frozenset(number for number, one in enumerate(found) if is_kept(one.path))
        today, gate = self.best.version, self.best.gate
        rules, failure = BlendRules(today, found, kept), gate.failure
        if isinstance(failure, Signature):
            # Half of a harmless change can trip the same assertion, so the values must agree too.
            failure = TodaysSignature(dataclasses.replace(failure, strict=True), today, found)
        gate = dataclasses.replace(gate, failure=failure, has_baseline=False)
        self.history = [Accepted(rules.here, self.best.outcome, gate, tally=self.best.tally)]
        self.narrator.view = self.view(rules.here)
        return (
            self.search("hunks", rules.by_hunks, distance)
            and self._try_the_suspects(rules)
            and self.search("lines", rules, distance)
        )

    def _leave_private_files_as_they_are(self) -> None:
        """They are today's in every run, and so are in neither the patch nor `files/`."""
        runner, best, whole = self.runner, self.best, self.runner.baseline
        private = {path for path in whole if is_private(self.bench, path, whole[path])}
        if not private:
            return
        public = {path: content for path, content in whole.items() if path not in private}
        runner.use_baseline(f"{runner.baseline_name}, less private files", public)
        names, so_far = sorted(private), Verdict(best.outcome, None, best.tally)
        if best.gate.ask_baseline(best.version, self.engine.sampler(), so_far).objection:
            keeps = " ".join(f"--keep {shlex.quote(path)}" for path in names[:_MOST_NAMED])
            raise nothing_to_reduce(
                "needs-left-out",
                f"The change in {listed(names, _MOST_NAMED)} is enough to make it fail, but no "
                "patch shows what git ignores, or what may hold a secret. If others may see that, "
                f"pass {keeps}.",
            )
        self.narrator.notice(f"Left out of the change as private: {listed(names, _MOST_NAMED)}.")

    def _try_the_suspects(self, rules: BlendRules) -> bool:
        """The cause is in all that has made it pass by being undone. The other hunks only keep
        the code working, and one line of the cause may not need them."""
        blend = self.best.version
        assert isinstance(blend, Blend)
        moves, suspects = rules.by_hunks(blend), blend.left
        for edit in (edit for batch in moves.batches() for edit in batch.edits):
            without = moves.after([edit], sweep=False)
            verdict = self.engine.recall(without) if without else None
            if without and verdict and verdict.outcome.kind is Kind.PASSED:
                suspects -= without.left
        is_plain = not suspects or len(rules.hunks(blend)) == 1
        return is_plain or self.search("lines", rules.keeping_only(suspects), distance)

    def files(self, version: Version) -> dict[str, bytes]:
        """Every changed file as it is on the patched baseline, so that a replay runs just that."""
        sources = version.sources
        plain = (p for p in self._paths if p in sources and sources[p].mode != stat.S_IFLNK)
        return {path: sources[path].text for path in plain}

    def links(self, version: Version) -> dict[str, str]:
        links = ((p, s) for p, s in version.sources.items() if s.mode == stat.S_IFLNK)
        return {path: os.fsdecode(source.text) for path, source in links}

    def original(self, path: str) -> bytes:
        source = self.history[0].version.files.get(path)
        return source.text if source else b""

    def saving(self, version: Version) -> int:
        return self.view(self.history[0].version).bytes - self.view(version).bytes

    def view(self, version: Version) -> View:
        if not isinstance(version, Blend):
            return View()
        lines, before = distance(version)[0], distance(self.history[0].version)[0]
        return View(weight(self._differences, version), lines, before)

    def attachments(self, result: Accepted) -> dict[str, bytes]:
        return {PATCH: self._patch(result.version)}

    def describe(self, report: Report, result: Accepted) -> Report:
        version = result.version
        if not isinstance(version, Blend) or not self.baseline:
            return replace(
                report, status="unconfirmed", explanation="No baseline was found in time."
            )
        left = ((one, version.left_in(number)) for number, one in enumerate(self._differences))
        return replace(
            report,
            evidence="baseline",
            explanation=f"It passes {self.baseline.label}, and fails there with this patch.",
            failure=reported_failure(self.first.version, self.first.outcome),
            changes=[change for one, parts in left if parts for change in changes(one, parts)],
            deleted=[path for path in self._paths if path not in version.sources],
        )

    @property
    def _paths(self) -> list[str]:
        return sorted({end.path for one in self._differences for end in one.ends if end})

    def _patch(self, version: Version) -> bytes:
        if not isinstance(version, Blend):
            return b""
        left = ((one, version.left_in(number)) for number, one in enumerate(self._differences))
        ends = (self._ends(one.there, one.blended(parts)) for one, parts in left if parts)
        return b"".join(patch(old, new, self._hash) for old, new in ends)

    def _ends(self, old: File | None, new: File | None) -> tuple[File | None, File | None]:
        """Where tests share a file with the code, runs have today's. The patch is without them."""
        real = self.runner.baseline.get(self.project.file)
        if not (old and new and old.path == self.project.file and isinstance(real, Path)):
            return old, new
        before = real.read_bytes()
        after = merged(old.source.text, before, new.source.text)
        return (
            File(old.path, Source.original(before, old.source.mode)),
            File(new.path, Source.original(after, new.source.mode)),
        )

    @cached_property
    def _hash(self) -> str:
        heads = self.project.repository.commits(["HEAD"]) if self.project.repository else []
        return "sha256" if heads and len(heads[0].id) == _SHA256_DIGITS else "sha1"

    def _why_there_is_no_baseline(self) -> str:
        message = (
            "It passes on none of the recent commits, so no change since then broke it. "
            "If it passed on an older one, name that with --baseline."
        )
        if self.project.file:
            message += (
                " Today's tests and their support files are used throughout; if the change may "
                "be in those, give the runner's command instead: paredown change -- COMMAND."
            )
        return message
