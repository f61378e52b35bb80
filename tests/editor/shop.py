"""A small project with a real bug, for the server's tests and the editors' tests."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

CODE = """\
import contextlib
import os
import time


def wait_for_ticket():
    with contextlib.suppress(FileNotFoundError):
        tickets = len(os.listdir(TURNSTILE))
        while len(os.listdir(TURNSTILE)) == tickets:
            time.sleep(0.02)


class Cart:
    def __init__(self):
        self.items = []
        self.notes = []

    def add(self, name, price, quantity=1):
        self.items.append((name, price, quantity))

    def note(self, text):
        self.notes.append(text)

    def total(self):
        wait_for_ticket()
        return sum(price * quantity for _, price, quantity in self.items)
"""

BUG = ("price * quantity for", "price * min(quantity, 9) for")

TESTS = """\
import pytest

from shop import Cart


def test_empty():
    cart = Cart()
    assert cart.items == []
    assert cart.notes == []


def test_bulk_order():
    cart = Cart()
    cart.note("leave it at the door")
    cart.note("ring twice")
    assert len(cart.notes) == 2
    cart.add("pencil", 2, 12)
    cart.note("no plastic")
    names = [name for name, _, _ in cart.items]
    assert names == ["pencil"]
    assert cart.total() == 24
    cart.add("eraser", 1)
    assert len(cart.items) == 2


@pytest.mark.parametrize("quantity", [1, 10, 11])
def test_quantity(quantity):
    cart = Cart()
    cart.note("a gift")
    cart.add("pen", 1, quantity)
    assert cart.total() == quantity


def test_notes():
    cart = Cart()
    cart.note("fragile")
    assert cart.notes == ["fragile"]
"""


def line_of(words, text=TESTS):
    """The first line that holds the words, from 0."""
    return text[: text.index(words)].count("\n")


def commit_all(folder):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Start"]):
        subprocess.run(["git", *step], cwd=folder, check=True, capture_output=True)


class Shop:
    """HEAD is correct, and the working tree has the bug. `tests` fail because of it."""

    def __init__(self, root, tests=TESTS, *, name="test_cart.py", git=True, files=None):
        self.root = Path(root)
        self.file = self.root / "tests" / name
        self.turnstile = self.root.with_name(f"{self.root.name}.turnstile")
        self._last_ticket = 0
        self._correct = f"{CODE}\n\nTURNSTILE = {str(self.turnstile)!r}\n"
        self.file.parent.mkdir(parents=True)
        self.file.write_bytes(tests.encode())
        self.write("pytest.ini", "[pytest]\npythonpath = .\n")
        self.configure(python=sys.executable)
        for path, text in (files or {}).items():
            self.write(path, text)
        self.fix()
        if git:
            commit_all(self.root)
        self.write("shop.py", self._correct.replace(*BUG))

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())

    def configure(self, **options):
        # A run that is held at the turnstile must not be taken for a hang.
        options = {"timeout": 600, **options}
        self.write("paredown.toml", "".join(f"{k} = {json.dumps(v)}\n" for k, v in options.items()))

    def fix(self):
        self.write("shop.py", self._correct)

    def pytest(self, *arguments):
        """Run it as the user would in a terminal, and return the output."""
        command = [sys.executable, "-B", "-m", "pytest", *arguments]
        return subprocess.run(command, cwd=self.root, capture_output=True, text=True).stdout

    def hold(self):
        """From now on a run waits for `step`, so a job stays running however fast the machine."""
        self.turnstile.mkdir()

    def step(self, pause=0.4):
        """Let the waiting run through, and no more than one in each `pause`."""
        if time.monotonic() - self._last_ticket >= pause:
            self._last_ticket = time.monotonic()
            (self.turnstile / str(self._last_ticket)).touch()

    def release(self):
        shutil.rmtree(self.turnstile, ignore_errors=True)
