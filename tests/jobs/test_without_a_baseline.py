"""Bugs of omission, where what links a statement to the failure shows only as the test runs."""

import pytest

from tests.projects import text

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
