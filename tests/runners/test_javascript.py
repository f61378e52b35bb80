"""The real runners of JavaScript, at the places where each could mislead."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from paredown.core.errors import ParedownError
from paredown.core.outcome import Kind
from tests.projects import Project
from tests.runners.edited_runs import install_packages, runs_of
from tests.runners.sessions import places
from tests.toolchains import need

HEADS = {
    "jest": 'const assert = require("node:assert"), { half } = require("./half.cjs");',
    "vitest": 'import assert from "node:assert"; import { half } from "./half.cjs"; '
    'import { beforeAll, describe, expect, test } from "vitest";',
    "node": 'import assert from "node:assert"; import { half } from "./half.cjs"; '
    'import { before as beforeAll, describe, test } from "node:test";',
    "mocha": 'import assert from "node:assert"; import { half } from "./half.cjs"; '
    'import { before as beforeAll, describe, it as test } from "mocha";',
}
HALF = """
    exports.half = (n) => {
      if (n % 2) throw new RangeError(`${n} is odd`, { cause: new TypeError("why") });
      return n.toFixd ? 0 : n < 0 ? n.negate() : n / 2;
    };
"""
ODD = """it's "(a|b)*" $1 :: é \\ [x]"""
BODY = f"""
describe({json.dumps(ODD)}, () => {{
  test("a.b", () => {{ assert.strictEqual(half(4), 3); }});
  test("a-b", () => {{ process.kill(process.pid, "SIGKILL"); }});
  test("a.b too", () => {{ process.kill(process.pid, "SIGKILL"); }});
}});
test("throws", async () => {{ await null; half(3); }});
test("trips", () => {{ half(-2); }});
test("passes", () => {{ assert.strictEqual(half(4), 2); }});
test.skip("skipped", () => {{ half(3); }});
describe("blocked", () => {{
  beforeAll(() => {{ half(5); }});
  test("never starts", () => {{}});
}});
"""
KINDS = ["jest", pytest.param("vitest", marks=pytest.mark.heavy), "node", "mocha"]


def with_packages(project, **manifest):
    need("node")
    install_packages(project)
    return project.write({"package.json": json.dumps(manifest)})


@pytest.fixture(scope="module", params=KINDS)
def runs(request, tmp_path_factory):
    kind = request.param
    project = Project(tmp_path_factory.mktemp(kind), "my próject (1)")
    file = "half.test.js" if kind == "jest" else "half.test.mjs"
    with_packages(project, devDependencies={"jest": "*"})
    project.write({"half.cjs": HALF, file: HEADS[kind] + BODY})
    with runs_of(project, file) as runs:
        assert runs.adapter.name == kind
        runs.file, runs.head = file, HEADS[kind]
        yield runs


def test_an_odd_name_selects_its_own_test_alone(runs):
    failure = runs.outcome(f"{ODD}::a.b").failure
    assert failure.is_assertion
    assert places(failure) == [(runs.file, 3)]


def test_an_exception_has_its_frames_and_its_cause(runs):
    failure = runs.outcome("throws").failure
    assert (failure.type, failure.message) == ("RangeError", "3 is odd")
    assert places(failure) == [(runs.file, 7), ("half.cjs", 2)]
    assert [cause.type for cause in failure.causes] == ["TypeError"]
    assert not failure.is_crash
    assert runs.outcome("trips").failure.is_crash


def test_a_hook_that_fails_is_the_failure_of_the_test_that_it_blocks(runs):
    assert runs.outcome("blocked::never starts").failure.message == "5 is odd"


def test_only_a_test_that_ran_passes(runs):
    assert runs.outcome("passes").kind is Kind.PASSED
    assert runs.outcome("skipped").kind is Kind.DID_NOT_RUN
    assert runs.outcome("absent", f"{runs.head}\ntest('b', () => {{}});").kind is Kind.DID_NOT_RUN
    assert runs.outcome("passes", runs.head + BODY + "(").kind is Kind.DID_NOT_BUILD


def test_an_error_that_is_only_printed_is_noted(runs):
    body = "test('a', () => { try { half(3); } catch (e) { console.error(e.stack); } });"
    assert runs.outcome("a", runs.head + body).side_errors == ("RangeError",)
    assert runs.outcome("throws").side_errors == ()


def test_an_unhandled_rejection_does_not_go_unseen(runs):
    wait = "await new Promise((done) => setTimeout(done, 20));"  # after the end, it is a race
    body = f"test('a', async () => {{ Promise.resolve(3).then(half); {wait} }});"
    outcome = runs.outcome("a", runs.head + body)
    assert outcome.kind is not Kind.PASSED or outcome.side_errors


def test_an_edit_is_seen_by_the_next_run(runs):
    name = f"{ODD}::a.b"
    first = runs.outcome(name).failure
    moved = runs.outcome(name, runs.head + "\n\n" + BODY).failure
    assert places(moved) == [(runs.file, 5)]
    assert (moved.message, moved.values) == (first.message, first.values)
    assert runs.outcome(name, files={"half.cjs": "exports.half = () => 3;"}).kind is Kind.PASSED


@pytest.mark.heavy
def test_a_plain_run_agrees_and_a_hang_is_ended(runs):
    assert runs.outcome("throws", plain=True).failure == runs.outcome("throws").failure
    spins = f"{runs.head}\ntest('a', () => {{ for (;;); }});"
    assert runs.outcome("a", spins, timeout=1).kind is Kind.KILLED
    assert runs.outcome("passes").kind is Kind.PASSED


@pytest.mark.parametrize("kind", KINDS[:2])
def test_no_snapshot_is_written_and_workspace_packages_are_the_copys(project, kind):
    head = HEADS[kind].replace("./half.cjs", "@acme/half")
    tests = """
        test("new", () => { expect(half(4)).toMatchInlineSnapshot(); });
        test("old", () => { expect(half(4)).toMatchSnapshot(); });
    """
    header = f"// {kind.title()} Snapshot v1, https://jestjs.io/docs/snapshot-testing\n"
    with_packages(project, workspaces=["packages/*"]).write(
        {
            "packages/half/package.json": '{"name": "@acme/half", "main": "half.cjs"}',
            "packages/half/half.cjs": HALF,
            "packages/app/package.json": json.dumps({"scripts": {"test": f"{kind} -u"}}),
            "packages/app/a.test.js": head + tests,
            "packages/app/__snapshots__/a.test.js.snap": header + "exports[`old 1`] = `3`;\n",
        }
    )
    (project.root / "node_modules/@acme").mkdir()
    (project.root / "node_modules/@acme/half").symlink_to("../../packages/half")
    with runs_of(project, "packages/app/a.test.js") as runs:
        assert [failure.is_assertion for failure in runs.results().values()] == [True, True]
        fixed = {"packages/half/half.cjs": "exports.half = () => 3;"}
        assert runs.outcome("old", files=fixed).kind is Kind.PASSED


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("manifest", "head"),
    [
        ({"jest": {"preset": "ts-jest"}}, ""),
        ({"scripts": {"test": "vitest --globals"}}, ""),
        ({"devDependencies": {"tsx": "*"}}, 'import { test } from "node:test";'),
    ],
)
def test_typescript_frames_are_those_of_the_source(project, manifest, head):
    shape = "interface Shape {\n  side: number;\n}\n"
    with_packages(project, **manifest).write(
        {
            "tsconfig.json": '{"compilerOptions": {"types": ["jest"], "skipLibCheck": true}}',
            "area.ts": shape + "export function area(): Shape {\n  throw new Error('no');\n}",
            "area.test.ts": f"{head}import {{ area }} from './area';\n{shape}"
            "test('a', () => {\n  const shape: Shape = area();\n});",
        }
    )
    with runs_of(project, "area.test.ts") as runs:
        assert places(runs.outcome("a").failure) == [("area.test.ts", 6), ("area.ts", 5)]
        moved = "\n" * 3 + (project.root / "area.test.ts").read_text()
        assert places(runs.outcome("a", moved).failure)[0] == ("area.test.ts", 8)


@pytest.mark.heavy
def test_jest_runs_es_modules_and_tests_that_a_function_declares(project):
    source = """
        import { half } from "./half.js";
        function halving() {
          test("odd", () => { expect(half(3)).toBe(1); });
        }
        describe("halves", () => { halving(); });
    """
    with_packages(project, type="module", devDependencies={"jest": "*"})
    project.write({"half.js": "export const half = (n) => n / 2;", "a.test.js": source})
    with runs_of(project, "a.test.js") as runs:
        assert runs.adapter.may_find_more(runs.record("odd"))
        assert places(runs.outcome("odd", broad=True).failure) == [("a.test.js", 3)]


def test_jest_is_kept_between_runs_unless_a_test_leaves_something_running(project):
    source = """
        test("tidy", () => { throw new Error(`${process.pid}`); });
        test("untidy", () => { require("node:timers").setInterval(() => {}, 1000); });
    """
    with_packages(project, jest={"transform": {}}).write({"a.test.js": source})
    with runs_of(project, "a.test.js") as runs:
        first, second, _, third = map(runs.outcome, ("tidy", "tidy", "untidy", "tidy"))
    assert first.failure.message == second.failure.message != third.failure.message


def test_mocha_loads_the_files_that_set_tests_up_and_runs_no_other_tests(project):
    with_packages(project, scripts={"test": "mocha"}).write(
        {
            ".mocharc.json": '{"spec": "test/*.js", "fgrep": "z", "retries": 2, "parallel": true}',
            "test/a.js": "let n = 0; it('a', () => { throw new Error(`${unit} ${++n}`); });",
            "test/b.js": "before(() => { global.unit = 'kg'; });\nit.only('a', () => {});",
            "test/c.js": "require('./gone'); it('c', () => {});",
        }
    )
    with runs_of(project, "test/a.js") as runs:
        assert runs.outcome("a").failure.message == "kg 1"


@pytest.mark.heavy
def test_playwright_takes_the_project_that_fails_and_runs_take_turns_at_its_port(project):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = {"command": "node server.js", "port": port}
    configuration = {"webServer": server, "projects": [{"name": "a"}, {"name": "b"}]}
    source = """
        const { expect, test } = require("@playwright/test");
        test.describe("it", { tag: "@x" }, () => {
          test("asks", { tag: "@y" }, async ({ request }, { project }) => {
            test.skip(false, "never");
            expect(await (await request.get("/")).text()).toBe(project.name);
          });
        });
    """
    with_packages(project, devDependencies={"vitest": "*"}).write(
        {
            "playwright.config.js": f"module.exports = {json.dumps(configuration)};",
            "server.js": "require('http').createServer((_, response) => response.end('a'))"
            f".listen({port}, '127.0.0.1');",
            "a+b.spec.js": source,
        }
    )
    with runs_of(project, "a+b.spec.js", jobs=2) as runs, ThreadPoolExecutor() as pool:
        assert [found.name for found in runs.adapter.declarations()] == ["it::asks"]
        for outcome in pool.map(runs.outcome, ["it::asks"] * 2):
            assert outcome.failure.is_assertion
            assert places(outcome.failure) == [("a+b.spec.js", 5)]


def test_a_subtest_and_its_parent_fail_apart(project):
    need("node")
    source = """
        import test from "node:test";
        test("parent", async (t) => {
          await t.test("good", () => {});
          await t.test("bad", () => { throw "text"; });
          throw new Error("own");
        });
    """
    with runs_of(project.write({"a.test.mjs": source}), "a.test.mjs") as runs:
        assert "text" in runs.outcome("parent::bad").failure.message
        assert [str(test.id) for test in runs.record("parent").tests] == ["a.test.mjs::parent"]


def test_code_that_comes_from_the_users_own_tree_is_noticed(project):
    need("node")
    half = project.root.resolve() / "half.cjs"
    source = f'require("node:test")("a", () => require({json.dumps(str(half))}).half(3));'
    with runs_of(project.write({"half.cjs": HALF, "a.test.cjs": source}), "a.test.cjs") as runs:
        assert set(runs.record("a").uses.leaks) == {str(half)}


def test_vitests_pattern_allows_for_the_files_path_but_not_for_a_group(project):
    need("node")
    project.write({"a b.test.ts": "import { test } from 'vitest'; test('adds', () => {});"})
    with runs_of(project, "a b.test.ts") as runs:
        pattern = runs.command("adds")[-1].partition("=")[2]
    names = ["adds", " adds", "src/a b.test.ts adds", "group adds"]
    assert [name for name in names if re.search(pattern, name)] == names[:3]


def test_a_runner_that_is_not_installed_is_named(project):
    need("node")
    project.write({"a.test.js": "import { test } from 'vitest';"})
    with runs_of(project, "a.test.js") as runs, pytest.raises(ParedownError, match="npm install"):
        runs.record()
