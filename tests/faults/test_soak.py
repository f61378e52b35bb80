"""Many jobs through one language server."""

import psutil

from tests.faults.subjects import IN_FULL
from tests.lsp.client import connect, until

JOBS, SETTLING = (200, 60) if IN_FULL else (4, 2)
"""It remembers its last 50 jobs, and so grows at first."""
AT_ONCE, MOST_BYTES_A_JOB = 2, 6000
TEST = """
    import unittest


    class Test(unittest.TestCase):
        def test_0(self):
            print()
            self.assertEqual(1, 2)

        def test_1(self):
            print()
            self.assertEqual(1, 3)
"""


async def test_it_leaks_nothing(project, record_property):
    project.write({"test_it.py": TEST})
    options = {"runner": "unittest", "max-candidates": 1, "timeout": 200}
    async with connect(project.root, options=options, env=project.env) as client:
        uri, server = client.open(project.root / "test_it.py"), psutil.Process(client.pid)

        async def minimize(count):
            for _ in range(count // AT_ONCE):
                for job in [await client.minimize(uri, line) for line in (5, 9)]:
                    await client.ending(job)
                client.updates.clear()

        def held():
            return server.num_fds(), len(server.children(recursive=True)), len(project.leftovers())

        await minimize(SETTLING)
        before, memory = held(), server.memory_info().rss
        await minimize(rest := JOBS - SETTLING)
        await until(held, lambda now: all(a <= b for a, b in zip(now, before, strict=True)))
        growth = server.memory_info().rss - memory
    assert project.leftovers() == []
    if IN_FULL:
        assert growth < rest * MOST_BYTES_A_JOB
        record_property(
            "jobs through one language server, which kept no descriptor or process", JOBS
        )
        record_property(f"KiB by which that server grew over the last {rest}", growth // 2**10)
