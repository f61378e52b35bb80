"""Projects of any size and speed that all have the same bug: a discount that does nothing."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.benchmarks.build import commit_all
from tests.benchmarks.project import Project

FILES_PER_FOLDER = 50
FIX = "self.percent_off = percent"
CART = f"""\
class Cart:
    def __init__(self):
        self.prices = {{}}
        self.percent_off = 0

    def add(self, name, price):
        self.prices[name] = price

    def remove(self, name):
        del self.prices[name]

    def discount(self, percent):
        {FIX}

    def total(self):
        return sum(self.prices.values()) * (100 - self.percent_off) // 100
"""
# In a hook, so that the delay cannot be reduced away. A candidate that lacks the ink floods.
CONFTEST = """\
import time


def pytest_runtest_call(item):
    time.sleep({seconds})
    if {mib} and '"ink", 30' not in item.path.read_text():
        for _ in range({mib}):
            print("x" * 2**20)
"""
PASSING_TEST = """

def prices_{n}():
    return {{"pen": {n}, "ink": 7}}


def test_total_{n}():
    cart = Cart()
    for name, price in prices_{n}().items():
        cart.add(name, price)
    assert cart.total() == {n} + 7
"""
FAILING_TEST = """

def test_discount():
    cart = Cart()
    assert cart.total() == 0
    cart.add("pen", 20)
    cart.add("ink", 30)
    assert cart.total() == 50
    cart.remove("pen")
    cart.add("pad", 70)
    other = Cart()
    other.add("pen", 20)
    assert other.total() == 20
    cart.discount(10)
    assert cart.total() == 90
    cart.remove("pad")
    assert cart.total() == 27
"""


@contextlib.contextmanager
def generated(
    python: Path,
    *,
    other_tests: int = 50,
    sleep_seconds: int = 0,
    other_files: int = 0,
    flood_mib: int = 0,
) -> Iterator[Project]:
    """HEAD is correct, and the work tree has the bug."""
    tests = [PASSING_TEST.format(n=n) for n in range(other_tests)]
    tests.insert(other_tests // 2, FAILING_TEST)
    files = {
        "cart.py": CART,
        "tests/test_cart.py": "from cart import Cart\n" + "".join(tests),
        "conftest.py": CONFTEST.format(seconds=sleep_seconds, mib=flood_mib),
    }
    for n in range(other_files):
        files[f"modules/part_{n // FILES_PER_FOLDER}/module_{n}.py"] = f"VALUE = {n}\n" * 80
    with tempfile.TemporaryDirectory(prefix="project-") as folder:
        root = Path(folder, "shop")
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        commit_all(root, "Add the cart")
        (root / "cart.py").write_text(CART.replace(FIX, "pass"))
        project = Project(root, "tests/test_cart.py::test_discount", python)
        project.plain_seconds()
        yield project
