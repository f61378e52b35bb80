"""Without a baseline. The oracle accepts everything, so what is left is what the guards keep."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paredown.analysis.observations import Strictness
from tests.oracle import check, reduce, rules_for
from tests.projects import text

PROJECT = """
    class Cart:
        def is_empty(self): return not self.items
        def total(self): return self.sum
        def check_out(self): self.items.clear()
    def create_user(name): return User(name)
    def add(a, b): return a + b
    def mul(a, b): return a * b
    def number(name): return len(name)
"""
# Lines that end in `-` must go; all others must stay.
CASES = {
    "a call on the object": """
        cart = Cart()
        cart.add("a", 100)
        assert len(cart.items) == 1 -
        print("total", cart.items) -
        cart.discount(10)
        $0assert cart.total() == 90
        cart.pay() -
    """,
    "what lets the tasks of a group finish": """
        done = Event()
        with ThreadPoolExecutor() as pool:
            pool.submit(done.wait)
            $0assert busy(pool)
            done.set()
        done.clear() -
    """,
    "a change through an alias": """
        cart = Cart()
        item = cart.items[0]
        box = [item, item]
        box[0].price = 3
        box[1].price = 4
        names = [] -
        names.append("x") -
        $0assert cart.total() == 3
    """,
    "a callback that never ran": """
        seen = []
        def listen(event):
            seen.append(event)
        bus = Bus()
        bus.on(listen)
        bus.off(listen)
        $0assert seen == [1]
    """,
    "calls and writes that are there for their effect": """
        os.environ["MODE"] = "strict"
        settings.LIMIT = 3
        context = decimal.getcontext()
        context.prec = 2
        register("a")
        token = log_in()
        $0assert lookup("b") == 1
    """,
    "a call whose result is checked, and which feeds hidden state": """
        assert create_user("ann") -
        assert create_user("bob")
        $0assert find_user("bob") is not None
    """,
    "assertions that only ask": """
        cart = Cart()
        def holds(count): assert len(cart.items) == count -
        assert cart.is_empty() and cart.total() == 0 -
        cart.add("a")
        holds(1) -
        assert cart.check_out()
        $0assert cart.total() == 2
    """,
    "an assertion that acts": """
        queue = Queue([1, 2])
        assert queue.pop() == 1
        $0assert queue.pop() == 2
    """,
    "assertions that count": """
        assert next_id() == 1
        $0assert next_id() == 2
    """,
    "unrelated assertions": """
        assert add(1, 4) == 5 -
        with pytest.raises(TypeError): add(1, None) -
        assert mul(2, 2) == 4 -
        $0assert mul(2, 3) == 6
    """,
    "a name that is bound again": """
        tree = parse("a") -
        assert tree.size == 1 -
        tree = parse("a b")
        $0assert tree.size == tree.count
    """,
    "a name that may be bound again": """
        tree = parse("a")
        if flag:
            tree = parse("a b")
        $0assert tree.size == 2
    """,
    "a second object with a story of its own": """
        other = Cart() -
        other.add("z") -
        assert other.total() == 1 -
        cart = Cart()
        cart.add("a")
        $0assert cart.total() == 2
    """,
    "what follows the failure in its loop": """
        counter = Counter()
        for n in source():
            $0assert counter.value == n
            counter.step()
    """,
    "the body of an expected error": """
        account = Account()
        account.close()
        $0with pytest.raises(Closed):
            account.pay(1, note="x")
    """,
    "all that follows a check in a callback, up to the call that reaches it": """
        app = App()
        def view():
            $0assert request.user == "bob"
        app.route(view)
        app.log_in("bob")
        $0app.get()
    """,
    "a checked helper that shares a string with the failing call": """
        def create(name): return number(name)
        assert create("ann") == 1 -
        assert create("bob") == 1
        assert create("bob") == 0
        $0assert find("bob") == 1
    """,
    "the blank lines of a text": """
        $0assert parse('''
        Subject: a message whose body comes after a blank line

        the body
        ''').body == "the body"
    """,
    "a wait": """
        token = Token()
        time.sleep(2)
        $0assert token.expired
    """,
    "a check of a call that cannot be read": """
        text = Text()
        assert text.words() == []
        assert text.name() == ""
        $0assert text.size == 1
    """,
    "a value that is replaced before anything reads it": """
        parser = Parser(cache=True)
        parser = Parser(cache=True)
        $0assert parser.is_cached
    """,
    "a decorator that registers": """
        @command("run")
        def run():
            return 1
        $0assert dispatch("go") == 1
    """,
}


@pytest.mark.parametrize("body", CASES.values(), ids=CASES)
def test_all_that_could_bear_on_the_failure_stays(body):
    source = "def test_it():\n" + re.sub(r"(?m)^(?=.)", "    ", text(body))
    after = re.sub(r".* -\n", "", source).replace("$0", "")
    before = re.sub(r"(?m) -$", "", source)
    check(before, lambda _: True, after, strictness=Strictness.FULL, project=PROJECT)


def test_outside_the_test_what_may_have_an_effect_stays():
    source = """
        import json -
        import app.plugins
        from app import Base, lookup
        from app import only_for_the_other_test -
        from app import __version__ -
        if NEW: -
            def helper(): return lookup("y") -
        def test_helper(): __version__ -

        app.plugins.load()


        class Registered(Base):
            name = "x"


        def test_other(): only_for_the_other_test(json) -
        def test_it(db):
            $0assert lookup("x")
    """
    after = re.sub(r".* -\n", "", source).replace("$0", "")
    check(re.sub(r"(?m) -$", "", source), lambda _: True, after, strictness=Strictness.FULL)


@pytest.mark.parametrize(
    ("base", "bases"), [("Base", "TestCase, Base"), ("Base(TestCase)", "Base")]
)
def test_a_base_class_of_the_test_goes_once_it_is_empty(base, bases):
    test = "class TestIt({}):\n    def test_it(self):\n        {}assert f()\n"
    before = f"class {base}:\n    def aid(self): pass\n" + test.format(bases, "$0")
    after = test.format("TestCase", "")
    check(before, lambda _: True, after, strictness=Strictness.FULL, test="TestIt::test_it")


def test_a_write_through_a_parameter_stays():
    source = """
        @patch("app.fetch")
        def test_it(fetch):
            fetch.return_value = 5
            $0assert price(1) == 5
    """
    check(source, lambda _: True, source.replace("$0", ""), strictness=Strictness.FULL)


def test_rounds_of_a_loop_go_only_if_they_are_independent():
    loop = "def test_it():\n    for n in range(9):\n{}        $0assert size(n) == 1\n"
    seen = {"strictness": Strictness.FULL, "values": {"n": "4"}}
    check(loop.format(""), lambda _: True, "def test_it():\n    assert size(4) == 1\n", **seen)
    carried = loop.format("        store(n)\n")
    check(carried, lambda _: True, carried.replace("$0", ""), **seen)


def test_for_a_crash_records_go_but_steps_stay_and_the_input_is_never_emptied():
    rows = ", ".join(f"Row({n}, 'x{n}')" for n in range(12))
    source = (
        "def test_it():\n    table = Table(strict=True)\n    table.open()\n    {}table.load([{}])\n"
    )
    after = source.format("", "Row(0, 'x0')")
    check(source.format("$0", rows), lambda _: True, after, strictness=Strictness.CRASH)


@pytest.mark.parametrize(
    "data",
    [
        '[("node", "alpha"), ("node", "omega"), ("edge", "alpha", "omega"), ("end", "now")]',
        '"""\n[server]\nport = 80\nhost = here\nname = there\n"""',
    ],
)
def test_for_a_crash_data_whose_parts_may_need_each_other_stays(data):
    source = f"def test_it():\n    $0load({data})\n"
    check(source, lambda _: True, source.replace("$0", ""), strictness=Strictness.CRASH)


class Box:
    def __init__(self):
        self.items = []

    def put(self, value):
        self.items.append(value)
        return self

    def take(self):
        return self.items.pop() if self.items else 0

    def pour(self, other):
        other.items += self.items


NAMES = st.sampled_from("abc")
STATEMENTS = st.builds(
    str.format,
    st.sampled_from(
        [
            "{0} = Box()",
            "{0} = {1}",
            "{0} = {1}.put({2})",
            "{0}.put({2})",
            "{0}.put({1}.take())",
            "{0}.pour({1})",
            "{0}.items = {1}.items",
            "{0}.items += [{2}]",
            "items = {0}.items",
            "items.append({2})",
            "assert {0}.take() >= 0",
            "assert len({0}.items) >= 0",
            "if {0}.items: {1} = Box()",
            "for n in range({2}): {0}.put(n)",
            "later = lambda: {0}.put({2})",
            "later()",
            "[box.put({2}) for box in ({0}, {1})]",
        ]
    ),
    NAMES,
    NAMES,
    st.integers(1, 3),
)


@given(st.lists(STATEMENTS, max_size=10), NAMES)
@settings(max_examples=200)
def test_a_test_that_passes_on_correct_code_still_does(statements, name):
    start = ["a = Box()", "b = Box()", "c = Box()", "items = []", "later = lambda: None"]
    body = "def test_it():\n" + "".join(f"    {line}\n" for line in start + statements)
    exec(f"{body}    return {name}.items", names := {"Box": Box})
    source = f"{body}    $0assert {name}.items == {names['test_it']()}\n"
    reduced = reduce(rules_for(source, Strictness.FULL), lambda _: True)
    exec(reduced.source.text, names)
    names["test_it"]()


def test_a_loop_outside_the_tests_stays_unless_it_only_defines_names_that_nothing_needs():
    acts = "for name in NAMES:\n    register(name)\n"
    defines = "for n in (1, 2):\n    exec(CLASS % n, globals())\n"
    head, test = "from app import CLASS, NAMES, register\n", "def test_it():\n    $0register({})\n"

    def left(argument):
        rules = rules_for(head + acts + defines + test.format(argument), Strictness.FULL)
        return reduce(rules, lambda _: True).source.text.decode()

    assert acts in left("1") and defines not in left("1")
    assert acts + defines in left("Made")
