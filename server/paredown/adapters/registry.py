"""Every adapter, and which of them a file belongs to."""

import pkgutil
from collections.abc import Iterable, Iterator
from itertools import chain

from paredown.adapters.adapter import Adapter
from paredown.adapters.launch import Launch
from paredown.core.errors import ParedownError, bad_input


class _Imported:
    """Each adapter is imported only when it is reached, since a job pays for its imports."""

    def __init__(self, *homes: str) -> None:
        self._homes = homes

    def __iter__(self) -> Iterator[type[Adapter]]:
        return map(_at, self._homes)


ADAPTERS: Iterable[type[Adapter]] = _Imported(
    "bazel.adapter:Bazel",
    "python.doctests:Doctest",
    "python.django:Django",
    "python.unittest:Unittest",
    "python.pytest:Pytest",
    "javascript.node:NodeTest",
    "javascript.vitest:Vitest",
    "javascript.jest:Jest",
    "javascript.mocha:Mocha",
    "javascript.playwright:Playwright",
    "go.adapter:GoTest",
    "cargo.adapter:CargoTest",
    "jvm.maven:Maven",
    "jvm.gradle:Gradle",
    "testthat:Testthat",
    "cmake.adapter:CMake",
)
"""The first that claims a file has it."""
_NOTEBOOK = "command.notebook:NotebookAdapter"
_COMMAND = "command.adapter:CommandAdapter"


def adapter_for(launch: Launch, text: bytes, name: str | None) -> type[Adapter]:
    kinds = chain(ADAPTERS, _Imported(_COMMAND, _NOTEBOOK))
    named = next((kind for kind in kinds if kind.name == name), None) if name else None
    if name and not named:
        raise bad_input(
            "bad-option",
            f"There is no runner `{name}`.",
            f"Give --runner one of {', '.join(kind.name for kind in ADAPTERS)}.",
        )
    if launch.outputs_differ:
        return _at("command.comparing:ComparingAdapter")
    if launch.command:
        return named if named and launch.inputs and named is _at(_NOTEBOOK) else _at(_COMMAND)
    # A project's configuration may name the runner of another of its languages.
    if named and launch.file.endswith(named.suffixes):
        return named
    if found := next((kind for kind in _suited(launch) if kind.claims(launch, text)), None):
        return found
    raise _unclaimed(launch, text)


def _at(home: str) -> type[Adapter]:
    kind: type[Adapter] = pkgutil.resolve_name(f"paredown.adapters.{home}")
    return kind


def _suited(launch: Launch) -> Iterator[type[Adapter]]:
    return (kind for kind in ADAPTERS if launch.file.endswith(kind.suffixes))


def _unclaimed(launch: Launch, text: bytes) -> ParedownError:
    from paredown.adapters.others import file_job_for
    from paredown.adapters.python.doctests import Doctest

    suited = list(_suited(launch))
    if job := file_job_for(launch, text):
        more = " If it is for one, name that with --runner." if suited else ""
        return bad_input(
            "no-runner" if suited else "unsupported",
            f"{launch.file} is for no test runner that paredown knows.",
            f"Use `{job}`.{more}",
            in_editor=f'Use "Minimize this file…" with: {job.partition(" -- ")[2]}',
        )
    if suited and suited != [Doctest]:  # a text without examples is no test
        known = " or ".join(kind.name for kind in suited)
        return bad_input(
            "no-runner",
            f"No project of {known} was found around {launch.file}.",
            "Name one with --runner.",
        )
    return bad_input(
        "unsupported",
        f"{launch.file} is not a test file of any runner that paredown knows.",
        f"To reduce it as an input or a script, use `paredown file {launch.file} -- COMMAND`.",
        in_editor='To reduce it as an input or a script, use "Minimize this file…".',
    )
