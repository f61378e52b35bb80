"""Jobs that crash, and editors that die."""

import asyncio
import subprocess
import sys

import psutil
import pytest

from tests.editor.shop import line_of
from tests.lsp.client import connect, until

BULK = line_of("def test_bulk_order")


async def start_held_job(client, shop):
    """Returns the job, once a smaller version exists, and every process under the server."""
    shop.hold()
    job = await client.minimize(client.open(shop.file), BULK)
    await until(
        lambda: any(update["files"][0]["cut"] for update in client.updates), meanwhile=shop.step
    )
    return job, psutil.Process(client.pid).children(recursive=True)


def alive(processes):
    def is_alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(is_alive, processes))


def job_processes(client):
    children = alive(psutil.Process(client.pid).children())
    return [child for child in children if child.cmdline()[-1] == "paredown.jobs"]


async def test_the_next_job_loads_while_a_failure_has_its_lens(client, shop):
    shop.pytest()
    uri = client.open(shop.file)
    assert await client.lenses(uri) == await client.lenses(uri)
    (spare,) = job_processes(client)
    job, _ = await start_held_job(client, shop)
    await client.lenses(uri)
    assert job_processes(client) == [spare]
    shop.release()
    await client.ending(job)

    await client.lenses(uri)
    (spare,) = job_processes(client)
    spare.kill()
    await until(lambda: alive([spare]), [].__eq__)
    await client.ending(await client.minimize(uri, BULK))


async def test_a_job_that_was_only_loaded_ends_with_the_server(shop):
    shop.pytest()
    async with connect(shop.root) as client:
        await client.lenses(client.open(shop.file))
        (spare,) = job_processes(client)
    await until(lambda: alive([spare]), [].__eq__)


async def test_the_server_survives_a_job_that_crashes(client, shop):
    job, _ = await start_held_job(client, shop)
    (process,) = job_processes(client)
    process.kill()
    assert (await client.ending(job, "failed"))["error"]["code"] == "crashed"
    await client.message("try again")
    shop.release()
    await client.ending(await client.minimize(shop.file.as_uri(), BULK))


@pytest.mark.parametrize("how", ["editor killed", "pipe closed", "exit", "server killed"])
async def test_nothing_outlives_the_editor(shop, tmp_path_factory, how):
    temporary = tmp_path_factory.mktemp("tmp")
    # Its pipe to the server is held by this process, so only its death can give it away.
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor:
        async with connect(
            shop.root, editor_pid=editor.pid, env={"TMPDIR": str(temporary)}
        ) as client:
            _, processes = await start_held_job(client, shop)
            server = psutil.Process(client.pid)
            if how == "editor killed":
                editor.kill()  # and left a zombie
            elif how == "pipe closed":
                client.protocol.writer.close()
            elif how == "exit":
                await client.shutdown_async(None)
                client.exit(None)
            else:
                server.kill()
            await until(lambda: alive([server, *processes]), [].__eq__)
        editor.kill()
    if how == "server killed":  # its folder is swept up by the next start
        async with connect(shop.root, env={"TMPDIR": str(temporary)}):
            pass
    assert not list(temporary.iterdir())


async def test_what_a_library_prints_does_not_break_the_protocol(shop, tmp_path):
    (site := tmp_path / "site").mkdir()
    (site / "sitecustomize.py").write_text(
        "import os, sys\n"
        "noise = b'Content-Length: 9\\r\\n\\r\\n'\n"
        "if 'lsp' in sys.orig_argv:\n"
        "    sys.addaudithook(lambda name, _: name == 'subprocess.Popen' and os.write(1, noise))\n"
    )
    async with connect(shop.root, env={"PYTHONPATH": str(site)}) as client:
        assert await asyncio.wait_for(client.actions(client.open(shop.file), BULK), 120)
