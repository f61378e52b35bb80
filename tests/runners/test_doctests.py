import pytest

from tests.projects import text

STACK = text('''
    class Stack:
        """A pile of numbers.

        >>> import math
        >>> pile, other = Stack(), 1
        >>> math.floor(1.5)
        1
        >>> pile.push(4)
        >>> pile.total()
        4

        What is dropped no longer counts:

        >>> pile.push(-1)
        >>> pile.drop()
        >>> pile.total()
        4
        >>> pile.push(2)
        """

        def __init__(self):
            self.items, self.sum = [], 0

        def push(self, item):
            """Adds one.

            >>> Stack().push(1)
            """
            self.items.append(item)
            self.sum += item

        def drop(self):
            self.sum -= self.items.pop()

        def total(self):
            return self.sum
''')
BROKEN = STACK.replace("self.items.pop()", "abs(self.items.pop())")


def split(module):
    """The lines of the first docstring, and all that follows it."""
    _, docstring, rest = module.split('"""', 2)
    return [line.strip() for line in docstring.splitlines() if line.strip()], rest


@pytest.mark.parametrize("has_baseline", [True, False])
def test_only_examples_are_cut(project, has_baseline):
    old = STACK.replace(">>> pile.push(-1)", ">>> pile.push(1)")
    project.commit({"stack.py": old if has_baseline else BROKEN}).write({"stack.py": BROKEN})
    run = project.minimize("stack.py::stack.Stack")
    lines, rest = split(run.text)
    assert rest == split(BROKEN)[1]
    assert lines == [
        "A pile of numbers.",
        ">>> pile, other = Stack(), 1",
        ">>> pile.push(4)",
        *([] if has_baseline else [">>> pile.total()", "4"]),
        ">>> pile.push(-1)",
        ">>> pile.drop()",
        ">>> pile.total()",
        "4",
    ]
    assert run.report["evidence"] == ("baseline" if has_baseline else "failure")
    assert run.report["failure"]["message"] == "expected '4', got '2'"
    assert run.report["unverified"] == []
    assert project.run("replay", run.out, "--yes").status == 0


@pytest.mark.heavy
def test_an_exception_in_a_text(project):
    guide = "Guide\n\n>>> from stack import Stack\n>>> 1 + 1\n2\n>>> Stack().drop()\n\nThe end.\n"
    run = project.commit({"stack.py": STACK, "guide.rst": guide}).minimize("guide.rst")
    assert run.text == "Guide\n\n>>> from stack import Stack\n>>> Stack().drop()\n"
    assert run.report["failure"]["type"] == "IndexError"
    assert run.report["failure"]["raised_in"].endswith("in drop")
