"""Every runner, and which of them a file belongs to."""

from paredown.errors import bad_input
from paredown.runners.bazel.runner import Bazel
from paredown.runners.cargo.runner import CargoTest
from paredown.runners.command.runner import CommandRunner
from paredown.runners.go.runner import GoTest
from paredown.runners.javascript.jest import Jest
from paredown.runners.javascript.node import NodeTest
from paredown.runners.javascript.vitest import Vitest
from paredown.runners.jvm.gradle import Gradle
from paredown.runners.jvm.maven import Maven
from paredown.runners.pytest.runner import Pytest
from paredown.runners.runner import Launch, Runner
from paredown.runners.testthat.runner import Testthat
from paredown.runners.unittest.django import Django
from paredown.runners.unittest.runner import Unittest

RUNNERS: tuple[type[Runner], ...] = (
    Bazel,
    Django,
    Unittest,
    Pytest,
    NodeTest,
    Vitest,
    Jest,
    GoTest,
    CargoTest,
    Maven,
    Gradle,
    Testthat,
)
"""The first that claims a file has it."""


def runner_for(launch: Launch, text: bytes, name: str | None) -> type[Runner]:
    if launch.command:
        return CommandRunner
    suited = [runner for runner in RUNNERS if launch.file.endswith(runner.suffixes)]
    # A project's configuration may name the runner of another of its languages.
    named = (runner for runner in suited if runner.name == name)
    if found := next(named, None) or next((r for r in suited if r.claims(launch, text)), None):
        return found
    if suited:
        names = " or ".join(runner.name for runner in suited)
        message = f"No project of {names} was found around {launch.file}. Name one with --runner."
        raise bad_input("no-runner", message)
    raise bad_input(
        "unsupported",
        f"{launch.file} is not a test file of any runner that paredown knows. To reduce it as an "
        f"input or a script, use `paredown file {launch.file} -- COMMAND`.",
    )
