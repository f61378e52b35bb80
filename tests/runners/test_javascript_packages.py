"""Which runner a JavaScript project has, and how it is started. Nothing is run."""

import json
import shlex

import pytest

from paredown.core.errors import ParedownError
from tests.runners.edited_runs import runs_of
from tests.toolchains import need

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
            'sh -c cd "$0" && exec "$@" packages/a npx vitest run src/x.test.ts PATTERN',
        ),
        (
            {"vitest.workspace.json": "[]", "packages/a/package.json": "{}"},
            f"npx vitest run {FILE} PATTERN",
        ),
        (
            {"package.json": scripts(test="node --import tsx --test --test-only 'src/**'")},
            f"node --import tsx --test PATTERN {FILE}",
        ),
        (
            {"package.json": scripts(test="node --test --test-global-setup s.js --import=tsx src")},
            f"node --test-global-setup s.js --import=tsx --test PATTERN {FILE}",
        ),
        (
            {"package.json": scripts(test='NODE_OPTIONS="$NODE_OPTIONS --a" B=${C:-d} jest')},
            f"env NODE_OPTIONS=--a B=d npx jest PATTERN --runTestsByPath {FILE}",
        ),
        (
            {"package.json": scripts(test="vitest"), ".npmrc": 'node-options="--expose-gc"'},
            f"env NODE_OPTIONS=--expose-gc npx vitest run {FILE} PATTERN",
        ),
        (
            {"package.json": scripts(test="vitest run --project test --globals src --retry 2")},
            f"npx vitest run {FILE} --project test --globals PATTERN",
        ),
        (
            {"package.json": scripts(test="jest --selectProjects a b -w 2 --new-flag=1 > log")},
            f"npx jest --selectProjects a b --new-flag=1 PATTERN --runTestsByPath {FILE}",
        ),
        (
            {"package.json": scripts(test="export A=1 && npm run jest -- --env x", jest="jest -i")},
            f"env A=1 npx jest --env x PATTERN --runTestsByPath {FILE}",
        ),
        (
            {"package.json": scripts(test="vitest run lib", e2e="vitest run -c b.ts packages/")},
            f"npx vitest run {FILE} -c b.ts PATTERN",
        ),
        (
            {"package.json": scripts(test="yarn jest", jest="jest -c j.js")},
            f"npx jest -c j.js PATTERN --runTestsByPath {FILE}",
        ),
        (
            {
                FILE: f"import page from './test/page'\nimport b from 'b'\n{TEST}",
                "package.json": scripts(test="vitest", e2e="playwright test"),
            },
            f"npx vitest run {FILE} PATTERN",
        ),
        (
            {"package.json": scripts(test="dotenv -e .env.ci -- jest")},
            f"dotenv -e .env.ci -- npx jest PATTERN --runTestsByPath {FILE}",
        ),
        (
            {"package.json": scripts(test="nyc mocha -r tsx -R dot --check-leaks 'packages/**'")},
            f"npx mocha packages/** {FILE} -r tsx --check-leaks PATTERN",
        ),
        (
            {
                FILE: "import { test } from './fixtures'; test('1 + 1', async ({ page }) => {});",
                "package.json": scripts(test="vitest", e2e="playwright test --project a --ui"),
            },
            r"npx playwright test packages/a/src/x\.test\.ts --project a PATTERN",
        ),
    ],
)
def test_the_runner_is_started_as_the_project_does(project, files, command):
    with runs_of(project.write({FILE: TEST, **files}), FILE) as runs:
        words = runs.command("1 + 1")
    assert " ".join("PATTERN" if r"1 \+ 1" in word else word for word in words) == command


def test_the_users_argument_replaces_the_scripts(project):
    project.write({FILE: TEST, "package.json": scripts(test="vitest --project a --mode b")})
    with runs_of(project, FILE, runner_arg=["--project=c"]) as runs:
        assert runs.command("1 + 1")[4:-1] == ["--mode", "b", "--project=c"]


@pytest.mark.parametrize(
    ("file", "text", "other", "advice"),
    [
        ("a.js", "import test from 'ava';", "jest.config.js", "a.js -- npx ava a.js"),
        ("a b.ts", "import 'bun:test';", "package.json", "'a b.ts' -- bun test ./'a b.ts'"),
        ("a.js", TEST, "karma.conf.js", "a.js -- npx karma start --single-run"),
        ("app/a_spec.rb", "", "app/Gemfile", "a_spec.rb -- bundle exec rspec a_spec.rb"),
        ("ATest.php", "", "vendor/bin/phpunit", "ATest.php -- vendor/bin/phpunit ATest.php"),
    ],
)
def test_another_runner_is_refused_with_its_command(project, file, text, other, advice):
    project.write({file: text, other: ""})
    with pytest.raises(ParedownError) as raised, runs_of(project, file):
        pass
    assert f"paredown file {advice}`" in str(raised.value)


def test_a_baseline_gets_todays_tests_and_its_own_code(project):
    file = "test/app/src/x.test.js"
    project.write({file: TEST, "test/app/jest.config.js": ""})
    support = ["src/y.spec.tsx", "src/__snapshots__/x.snap", "__mocks__/fs.js", "tests/data.json"]
    with runs_of(project, file) as runs:
        paths = [*support, "src/x.js", "src/latest.js", "src/contest/a.js"]
        assert [
            path for path in paths if runs.adapter.support.search(f"test/app/{path}")
        ] == support


def test_the_advice_works_for_a_package_outside_git(project):
    need("node")
    source = "const unused = 1;\nrequire('node:assert').equal(require('./two'), 3);\n"
    project.write({"a.js": source, "two.js": "module.exports = 2;", "package.json": "{}"})
    assert not (project.root / ".git").exists()
    with pytest.raises(ParedownError) as raised, runs_of(project, "a.js"):
        pass
    _, job, *words = shlex.split(str(raised.value).split("`")[1])
    assert "2 == 3" in project.run(job, "--max-candidates=1", *words).log
