"""How long the server takes to answer for a 5,000-line file, while it is minimizing that file.

Run from the repository's root: python -m tests.benchmarks.editor_latency
"""

import asyncio
import os
import statistics
import tempfile
import time
from pathlib import Path

from tests.editor.shop import TESTS, Shop, line_of
from tests.lsp.client import connect

SAMPLES = 200
FILLER = """\
def test_filler_{0}():
    cart = Cart()
    cart.add("item {0}", {0}, 2)
    cart.note("wrap it")
    names = [name for name, _, _ in cart.items]
    assert names == ["item {0}"]
    assert cart.notes == ["wrap it"]
    assert cart.total() == {0} * 2


"""
TARGET = "def test_bulk_order"
TEXT = TESTS.replace(TARGET, "".join(map(FILLER.format, range(500))) + TARGET)


async def measure(shop):
    async with connect(shop.root, env={"XDG_STATE_HOME": str(shop.root.parent)}) as client:
        uri, line = client.open(shop.file), line_of(TARGET, TEXT)
        requests = {
            "lenses": lambda: client.lenses(uri),
            "actions": lambda: client.actions(uri, line),
        }
        assert await client.lenses(uri)
        job = await client.minimize(uri, line)
        print(f"{TEXT.count(chr(10))} lines, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
        for edited in (False, True):
            for name, request in requests.items():
                times = []
                for sample in range(SAMPLES):
                    if any(update["state"] != "running" for update in client.updates_of(job)):
                        job = await client.minimize(uri, line)
                    began = time.perf_counter()
                    if edited:
                        client.change(uri, f"{TEXT}# {name} {sample}\n")
                    assert await request()
                    times.append((time.perf_counter() - began) * 1000)
                    await asyncio.sleep(0.05)
                median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
                when = "right after an edit" if edited else "text unchanged"
                print(f"{name}, {when}: median {median:.1f} ms, 95th percentile {high:.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        shop = Shop(Path(folder, "shop"), TEXT)
        shop.pytest()
        asyncio.run(measure(shop))
