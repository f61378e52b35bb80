"""Which runner a JavaScript project has, and how it is started. Nothing is run."""

import json

import pytest

from paredown.core.errors import ParedownError
from tests.runners.edited_runs import runs_of

FILE = "packages/a/src/x.test.ts"
TEST = "test('1 + 1', () => {});"


def scripts(**named):
    return json.dumps({"scripts": named})


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (
            {"package.json": b"\xef\xbb\xbf" + scripts(test="tsc && jest -u --coverage").encode()},
            f"npx jest PATTERN --runTestsByPath {FILE}",
        ),
        (
            {"package.json": scripts(test="npm run unit", unit="cross-env TZ=UTC jest -c j.js")},
            f"env TZ=UTC npx jest -c j.js PATTERN --runTestsByPath {FILE}",
        ),
        (
            {"package.json": scripts(test="node --experimental-vm-modules bin/jest.js")},
            f"npx --node-options=--experimental-vm-modules jest PATTERN --runTestsByPath {FILE}",
        ),
        (
            {"jest.config.js": "", "packages/a/vitest.config.ts": ""},
            "env -C packages/a npx vitest run src/x.test.ts PATTERN",
        ),
        (
            {"vitest.workspace.json": "[]", "packages/a/package.json": "{}"},
            f"npx vitest run {FILE} PATTERN",
        ),
        (
            {"package.json": scripts(test="node --import tsx --test --test-only 'src/**'")},
            f"node --import tsx --test PATTERN {FILE}",
        ),
    ],
)
def test_the_runner_is_started_as_the_project_does(project, files, command):
    with runs_of(project.write({FILE: TEST, **files}), FILE) as runs:
        words = runs.command("1 + 1")
    assert " ".join("PATTERN" if r"1 \+ 1$" in word else word for word in words) == command


def test_another_framework_is_not_taken_for_one_of_these(project):
    project.write({FILE: TEST, "package.json": scripts(test="mocha")})
    with pytest.raises(ParedownError, match="--runner"), runs_of(project, FILE):
        pass


def test_a_baseline_gets_todays_tests_and_its_own_code(project):
    file = "test/app/src/x.test.js"
    project.write({file: TEST, "test/app/jest.config.js": ""})
    support = ["src/y.spec.tsx", "src/__snapshots__/x.snap", "__mocks__/fs.js", "tests/data.json"]
    with runs_of(project, file) as runs:
        paths = [*support, "src/x.js", "src/latest.js", "src/contest/a.js"]
        assert [
            path for path in paths if runs.adapter.support.search(f"test/app/{path}")
        ] == support
