"""Bugs of omission, where what links a statement to the failure shows only as the test runs."""

import pytest

from tests.projects import text
from tests.toolchains import need_file

CASES = {
    "a shared container": (
        """
        NAMES = []


        def add(name):
            return len(NAMES) + 1  # forgets to append
        """,
        """
        assert app.add("a") == 1
        assert app.add("b") == 2
        """,
    ),
    "a class attribute": (
        """
        class Seat:
            taken = set()

            def __init__(self, name):
                self.number = len(self.taken) + 1  # forgets to take it
        """,
        """
        assert app.Seat("a").number == 1
        assert app.Seat("b").number == 2
        """,
    ),
    "a file": (
        """
        def save(text):
            return True  # forgets to write


        def load(name):
            with open(name, "a+") as file:
                return file.read()
        """,
        """
        assert app.save("a")
        assert app.load("notes") == "b"
        """,
    ),
    "output": (
        """
        def main(arguments):
            return 0  # forgets to print
        """,
        """
        assert app.main(["greet"]) == 0
        assert capsys.readouterr().out == "hi"
        """,
    ),
    "a spy": (
        """
        from unittest import mock


        def send(name):
            pass


        def sign_up(name):
            return True  # forgets to send
        """,
        """
        with app.mock.patch("app.send") as send:
            assert app.sign_up("a")
        send.assert_called_once()
        """,
    ),
    "a closure": (
        """
        def _rate():
            rate = 0

            def adjust(new):
                nonlocal rate
                rate = new
                return True

            return adjust, lambda: 0  # forgets to read it


        adjust, current = _rate()


        def price(net):
            return net + current()
        """,
        """
        assert app.adjust(20)
        assert app.price(100) == 120
        """,
    ),
    "a connection": (
        """
        import sqlite3

        db = sqlite3.connect(":memory:")
        db.execute("create table pay (cents)")


        def is_paid(cents):
            return db.execute("insert into pay values (?)", (cents,)).rowcount


        def taken(day):
            return 0  # forgets to ask
        """,
        """
        assert app.is_paid(5)
        assert app.taken("monday") == 15
        """,
    ),
    "a question between two answers to another": (
        """
        class Jar:
            def __len__(self):
                return 1  # forgets to note the look

            def was_read(self):
                return False
        """,
        """
        jar = app.Jar()
        assert not jar.was_read()
        assert len(jar) == 1
        assert jar.was_read()
        """,
    ),
    "a step between two errors": (
        """
        class Door:
            tries = 0

            def push(self):
                self.tries += 1
                raise PermissionError

            def unlock(self):
                return True  # forgets to
        """,
        """
        from pytest import raises
        door = app.Door()
        with raises(PermissionError):
            door.push()
        assert door.unlock()
        with raises(TimeoutError):
            door.push()
        """,
    ),
    "a name that keeps its object alive": (
        """
        import weakref

        watchers = weakref.WeakSet()


        def watch(watcher):
            pass  # forgets to add it
        """,
        """
        watcher = app.watchers.copy()
        app.watch(watcher)
        assert len(app.watchers) == 1
        """,
    ),
    "a wait": (
        """
        import threading

        done = threading.Event()


        def is_expired(token):
            return False  # forgets to look at the clock
        """,
        """
        assert not app.done.wait(0.01)
        assert app.is_expired("a")
        """,
    ),
    "a name": (
        """
        def suspend(email):
            return "ok"  # forgets to


        def standing(email):
            return "good"
        """,
        """
        email = str(id(app))
        assert app.suspend(email) == "ok"
        assert app.standing(email) == "suspended"
        """,
    ),
    "an iterator": (
        """
        class Reader:
            def __init__(self):
                self._rest = iter("abc")

            def is_at(self, letter):
                return next(self._rest) == letter

            def peek(self, ahead):
                return None  # forgets to look
        """,
        """
        reader = app.Reader()
        assert reader.is_at("a")
        assert reader.peek(0) == "b"
        """,
    ),
    "a look that should have counted": (
        """
        class Cache:
            hits = 0

            def __getitem__(self, key):
                return key  # forgets to count
        """,
        """
        cache = app.Cache()
        assert cache["a"] == "a"
        assert cache.hits == 1
        """,
    ),
}


def in_a_test(body):
    lines = "".join(f"    {line}\n" for line in text(body).splitlines())
    return f"import app\n\n\ndef test_it({'capsys' * ('capsys' in body)}):\n{lines}"


@pytest.mark.parametrize("name", CASES)
def test_an_earlier_assertion_stays_if_it_could_have_had_an_effect(project, name):
    code, body = CASES[name]
    source = in_a_test(body)
    noisy = source.replace("):\n", "):\n    assert 1 + 1 == 2\n", 1)
    assert (
        project.write({"app.py": code, "test_it.py": noisy}).minimize("test_it.py").text == source
    )


def test_a_table_that_never_changes_links_nothing(project):
    code = "PRICES = {'a': 1, 'b': 2}\n\n\ndef price(name):\n    return PRICES[name]\n"
    failing = 'assert app.price("b") == 3\n'
    project.write(
        {"app.py": code, "test_it.py": in_a_test(f'assert app.price("a") == 1\n{failing}')}
    )
    assert project.minimize("test_it.py").text == in_a_test(failing)


def test_the_records_of_a_crash_shrink(project):
    code = "def total(rows):\n    return sum(row + 1 for row in rows)\n"
    rows = ", ".join(["len('')"] * 20 + ["str(1)"] + ["len('')"] * 20)
    project.write({"app.py": code, "test_it.py": in_a_test(f"app.total([{rows}])")})
    assert project.minimize("test_it.py").text == in_a_test("app.total([str(1)])")


def test_what_a_fixture_takes_from_the_test_stays(project):
    conftest = """
        import pytest


        @pytest.fixture
        def coupon():
            return 0


        @pytest.fixture
        def price(request, coupon):
            return getattr(request.module, "PRICE", 100)  # forgets the coupon
    """
    source = """
        import pytest

        PRICE = 100


        @pytest.mark.parametrize("coupon", [{}10])
        def test_it(price, coupon):
            assert price == 100 - coupon
    """
    project.write({"conftest.py": conftest, "test_it.py": source.format("0, ")})
    assert project.minimize("test_it.py").text == text(source.format(""))


NOISY = """
    import functools
    import logging

    _scratch = type("Scratch", (), {})()
    _scratch.text = ""


    @functools.cache
    def _lower(text):
        return text.lower()


    class Box:
        def __init__(self):
            self.things = ["nail"]

        def pop_count(self):
            logging.getLogger("box").info("counting")
            return len(self.things)

        def label(self, text):
            _scratch.text = text
            return _lower(text)
"""


@pytest.mark.parametrize("age", ["oldest", "newest"])
def test_what_was_seen_to_write_nothing_goes_whatever_its_name(project, age):
    failing = 'box = app.Box()\n{}assert box.label("B") == "c"\n'
    noise = """
        assert box.pop_count() == 1
        print("count", box.pop_count())
        count = box.pop_count()
        assert count == 1
        assert box.label("A") == "a"
        other = app.Box()
        other.things.append("screw")
        assert other.pop_count() == 2
    """
    project.write({"app.py": NOISY, "test_it.py": in_a_test(failing.format(text(noise)))})
    run = project.minimize("test_it.py", "--python", need_file(f".tools/{age}/bin/python"))
    assert run.text == in_a_test('assert app.Box().label("B") == "c"')


BASE = """
    import unittest


    class Checker(unittest.TestCase):
        def check(self, text, wanted):
            with self.subTest(text):
                self.assertEqual(text.lower(), wanted)
"""


def test_the_other_rounds_of_an_inherited_helper_go(project):
    head = "from tests.base import Checker\n\n\nclass TestIt(Checker):\n    def test_it(self):\n"
    rounds = [f'        self.check("A{n}", "a{n}")\n' for n in range(6)]
    failing = '        self.check("B", "c")\n'
    source = "".join([head, *rounds[:4], failing, *rounds[4:]])
    project.write({"tests/__init__.py": "", "tests/base.py": BASE, "tests/test_it.py": source})
    assert project.minimize("tests/test_it.py").text == head + failing


def test_an_inherited_test_is_cut_as_a_test(project):
    mixin = """
        class Stacks:
            def test_it(self):
                stack = self.make()
                stack.append(1)
                {}assert stack.pop(1) == 1
    """
    after = "\n                stack.clear()\n                assert stack.pop() == 2"
    files = {
        "tests/__init__.py": mixin.format("assert len(stack) == 1\n                ").rstrip()
        + after,
        "tests/test_it.py": "import tests\n\n\nclass TestIt(tests.Stacks):\n    make = list\n",
    }
    result = project.write(files).minimize("tests/test_it.py::TestIt::test_it").files
    assert result["tests/__init__.py"].strip() == text(mixin.format("")).strip()


def test_a_class_that_a_library_decorates_goes_with_the_tests_that_name_it(project):
    source = """
        from attrs import define

        import app


        @define
        class Other:
            pass


        @app.register
        class Plugin:
            pass


        def test_other():
            assert Other and Plugin


        def test_it():
            assert app.count() == 1
    """
    code = "def register(kind):\n    return kind\n\n\ndef count():\n    return 0\n"
    result = project.write({"app.py": code, "test_it.py": source}).minimize("test_it.py::test_it")
    assert "Plugin" in result.text and "Other" not in result.text
