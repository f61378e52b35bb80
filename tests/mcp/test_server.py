"""The real process, through the official client."""

import asyncio
import contextlib
import json
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, MCPError, StdioServerParameters

from tests.projects import NOISY_TEST, PAREDOWN, REDUCED_TEST, eventually, text

WAITS = """
    import os, pathlib, subprocess, sys

    def test_waits():
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        pathlib.Path(os.environ["BEGUN"]).touch()
        child.wait()
"""


def connect(project, *options, **how):
    """It starts outside the project, as with many agents."""
    arguments = [*PAREDOWN[1:], "mcp", *map(str, options)]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, cwd=project.home, env=project.env
    )
    return Client(server, **how)


async def call(client, tool, progress=None, **arguments):
    result = await client.call_tool(tool, {"directory": "project"} | arguments, None, progress)
    (content,) = result.content
    return result.is_error, content.text


async def test_an_agent_finds_the_reproducer_the_change_and_the_input(project):
    project.env["API_TOKEN"] = "tk-9fQ2mX7vLp4Rw8Zs1Yb6"
    project.regress({"test_calc.py": NOISY_TEST})
    project.write({"rows.txt": f"1\n2\n{project.env['API_TOKEN']}\n3\n"})
    before, reports = project.fingerprint(), []

    async def hear(progress, total, message):
        reports.append(progress)

    async with connect(project, "--max-seconds", 600) as client:
        tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        assert list(tools) == ["minimize_test", "minimize_file", "find_change", "triage"]
        assert "Default: 600" in tools["find_change"]["properties"]["max_seconds"]["description"]

        is_error, said = await call(client, "minimize_test", hear, target="test_calc.py")
        said, _, result = said.rpartition("\nResult: ")
        assert (is_error, said.splitlines()[1:]) == (False, [
            "Failure: AssertionError: assert 0 == 42",
            "Test: test_calc.py::test_double",
            "test_calc.py, 13 -> 5 lines:",
            *f"```py\n{text(REDUCED_TEST)}```".splitlines(),
        ])  # fmt: skip
        assert said.startswith("Proven: It passes ")
        assert Path(result, "files/test_calc.py").read_text() == text(REDUCED_TEST)
        assert reports and reports == sorted(set(reports))

        _, said = await call(client, "find_change", target="test_calc.py::test_double")
        assert "Guilty lines: calc.py:2 (changed)\n```diff\n" in said
        assert "\n+    return n * 2 if n < 10 else 0\n" in said

        _, said = await call(client, "triage")
        assert said.startswith("1 failure, 1 cause.\n\n1 test, regression: calc.py:2\n")
        assert f"Reduced test. Proven:\n```\n{text(REDUCED_TEST)}```" in said
        is_error, said = await call(client, "triage", paths=["test_calc.py::test_other"])
        assert (is_error, said) == (False, "The only test passes, so there is no cause to find.")

        command = ["sh", "-c", '! grep -qx "$API_TOKEN" "$0"', "{}"]
        _, said = await call(client, "minimize_file", files=["rows.txt"], command=command)
        assert said.startswith("Not proven") and "```txt\n<env:API_TOKEN>\n```" in said

        is_error, said = await call(client, "minimize_test", target="test_calc.py::test_other")
        assert is_error and "passes, so there is no failure to keep" in said
        is_error, said = await call(client, "minimize_test", target="test_calc.py", apply="replace")
        assert is_error and said.startswith("`apply` is not offered to agents.")
        with pytest.raises(MCPError, match="There is no tool 'apply'"):
            await client.call_tool("apply")
    assert (project.fingerprint(), project.leftovers()) == (before, [])


async def test_a_cancelled_call_leaves_nothing_and_the_next_ends_at_its_budget(project):
    begun = project.lasting("begun")
    project.regress({"test_waits.py": WAITS, "test_calc.py": NOISY_TEST})
    async with connect(project, "--allow-write", "lasting", mode="legacy") as client:
        arguments = {"target": "test_waits.py", "env": [f"BEGUN={begun}"]}
        waiting = asyncio.create_task(call(client, "minimize_test", **arguments))
        await asyncio.to_thread(eventually, begun.exists)
        waiting.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await waiting
        await asyncio.to_thread(eventually, lambda: not project.leftovers())

        is_error, said = await call(
            client, "minimize_test", target="test_calc.py", max_candidates=0
        )
        assert not is_error and "this is the best so far" in said
        assert "double(21) == 42" in said


def test_only_the_protocol_is_printed_and_the_end_of_input_ends_the_job(project):
    begun = project.lasting("begun")
    project.env["BEGUN"] = str(begun)
    project.commit({"test_waits.py": WAITS, "conftest.py": "print('noise')"})
    hello = {"protocolVersion": "2025-03-26", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    asked = {"name": "minimize_test", "arguments": {"target": "test_waits.py"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": asked | {"_meta": {"progressToken": "p"}}},
    ]
    command = [*PAREDOWN, "mcp", "--allow-write", begun.parent]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=project.root, env=project.env, text=True, **pipes) as server:
        server.stdin.writelines(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages)
        server.stdin.flush()
        eventually(begun.exists)
        output, log = server.communicate(timeout=60)
    printed = [json.loads(line) for line in output.splitlines()]
    assert {each["jsonrpc"] for each in printed} == {"2.0"}
    assert printed[1]["method"] == "notifications/progress"
    assert (server.returncode, log, project.leftovers()) == (0, "", [])


def test_no_other_command_imports_the_library():
    code = "import sys, paredown.cli.app, paredown.jobs.dispatch; sys.exit('mcp' in sys.modules)"
    subprocess.run([sys.executable, "-P", "-c", code], check=True)
