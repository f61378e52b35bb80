"""Judges a reduced test file, whoever made it. It shares no code with paredown.

The file is judged alone, beside the original support files.
"""

import warnings
from typing import Self

from tests.benchmarks.build import BuiltCase
from tests.benchmarks.trees import ColdTree, Outcomes, WarmTree


class Referee:
    """The oracle that a user would write: a fresh pytest for every question."""

    tree = ColdTree

    def __init__(self, built: BuiltCase, *pytest_options: str) -> None:
        self._broken = self.tree(built, "project", *pytest_options)
        self._fixed = self.tree(built, "good", *pytest_options)
        self._failure = self._broken.run(built.original)[built.case.test]
        if not self.shows_bug(built.original):
            raise RuntimeError(f"The original test of {built.case.id} does not show its bug.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._broken.close()
        self._fixed.close()

    def shows_bug(self, source: bytes) -> bool:
        """Some case fails as the original did, in any words, and passes on the fixed release."""
        failing = [
            name
            for name, outcome in self._run_broken(source).items()
            if outcome[:-1] == self._failure[:-1]
        ]
        fixed = self._fixed.run(source) if failing else {}
        return any(fixed.get(name) == ["passed"] for name in failing)

    def fails_alike(self, source: bytes) -> bool:
        """The usual oracle where there is no fixed release: the same error, in the same words."""
        return self._failure in self._run_broken(source).values()

    def _run_broken(self, source: bytes) -> Outcomes:
        return self._broken.run(source)


class QuickReferee(Referee):
    """The same verdicts, cheap enough for thousands of calls. It is never used for timing."""

    tree = WarmTree

    def _run_broken(self, source: bytes) -> Outcomes:
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(source, "candidate", "exec", dont_inherit=True)
        except (SyntaxError, ValueError):
            return {}
        return super()._run_broken(source)
