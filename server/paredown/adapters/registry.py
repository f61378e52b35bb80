"""Every adapter, and which of them a file belongs to."""

from paredown.adapters.adapter import Adapter
from paredown.adapters.bazel.adapter import Bazel
from paredown.adapters.cargo.adapter import CargoTest
from paredown.adapters.cmake.adapter import CMake
from paredown.adapters.command.adapter import CommandAdapter
from paredown.adapters.command.comparing import ComparingAdapter
from paredown.adapters.command.notebook import NotebookAdapter
from paredown.adapters.go.adapter import GoTest
from paredown.adapters.javascript.jest import Jest
from paredown.adapters.javascript.mocha import Mocha
from paredown.adapters.javascript.node import NodeTest
from paredown.adapters.javascript.playwright import Playwright
from paredown.adapters.javascript.vitest import Vitest
from paredown.adapters.jvm.gradle import Gradle
from paredown.adapters.jvm.maven import Maven
from paredown.adapters.launch import Launch
from paredown.adapters.others import file_job_for
from paredown.adapters.python.django import Django
from paredown.adapters.python.doctests import Doctest
from paredown.adapters.python.pytest import Pytest
from paredown.adapters.python.unittest import Unittest
from paredown.adapters.testthat import Testthat
from paredown.core.errors import bad_input

ADAPTERS: tuple[type[Adapter], ...] = (
    Bazel,
    Doctest,
    Django,
    Unittest,
    Pytest,
    NodeTest,
    Vitest,
    Jest,
    Mocha,
    Playwright,
    GoTest,
    CargoTest,
    Maven,
    Gradle,
    Testthat,
    CMake,
)
"""The first that claims a file has it."""


def adapter_for(launch: Launch, text: bytes, name: str | None) -> type[Adapter]:
    names = [kind.name for kind in ADAPTERS]
    if name and name not in (*names, CommandAdapter.name, NotebookAdapter.name):
        raise bad_input(
            "bad-option",
            f"There is no runner `{name}`.",
            f"Give --runner one of {', '.join(names)}.",
        )
    if launch.outputs_differ:
        return ComparingAdapter
    if launch.inputs and launch.command and name == NotebookAdapter.name:
        return NotebookAdapter
    if launch.command:
        return CommandAdapter
    suited = [kind for kind in ADAPTERS if launch.file.endswith(kind.suffixes)]
    # A project's configuration may name the runner of another of its languages.
    named = (kind for kind in suited if kind.name == name)
    if found := next(named, None) or next((r for r in suited if r.claims(launch, text)), None):
        return found
    if job := file_job_for(launch, text):
        more = " If it is for one, name that with --runner." if suited else ""
        raise bad_input(
            "no-runner" if suited else "unsupported",
            f"{launch.file} is for no test runner that paredown knows.",
            f"Use `{job}`.{more}",
            in_editor=f'Use "Minimize this file…" with: {job.partition(" -- ")[2]}',
        )
    if suited and suited != [Doctest]:  # a text without examples is no test
        known = " or ".join(kind.name for kind in suited)
        raise bad_input(
            "no-runner",
            f"No project of {known} was found around {launch.file}.",
            "Name one with --runner.",
        )
    raise bad_input(
        "unsupported",
        f"{launch.file} is not a test file of any runner that paredown knows.",
        f"To reduce it as an input or a script, use `paredown file {launch.file} -- COMMAND`.",
        in_editor='To reduce it as an input or a script, use "Minimize this file…".',
    )
