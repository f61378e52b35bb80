"""A result is a sound test: it passes once the bug is fixed, raises nothing new, and compiles."""

import json

import pytest

from tests.projects import text
from tests.runners.edited_runs import install_packages
from tests.toolchains import need

CART = """
    class Cart:
        def __init__(self, shipping={shipping}):
            self.shipping = shipping

        def total(self, price):
            {total}
"""
RIGHT = "return price + self.shipping"


@pytest.mark.parametrize("bug", ["raise ValueError", "return price - 1 + self.shipping"])
def test_a_wanted_new_default_does_not_take_the_place_of_the_bug(project, bug):
    source = """
        from cart import Cart


        def test_it():
            assert Cart().shipping >= 0
            assert Cart(shipping=0).total(100) == 100
    """
    project.commit({"cart.py": CART.format(shipping=0, total=RIGHT), "test_it.py": source})
    project.write({"cart.py": CART.format(shipping=5, total=bug)})
    result = project.minimize("test_it.py").text
    assert result == text(source).replace("    assert Cart().shipping >= 0\n", "")


def test_nor_does_one_in_the_same_line_as_the_bug(project):
    code = "def total(price, shipping=None):\n    return price {} (shipping or {})\n"
    source = """
        from cart import total


        def test_it():
            assert total(100, shipping=2) == 102
    """
    project.commit({"cart.py": code.format("+", 2), "test_it.py": source})
    assert project.write({"cart.py": code.format("-", 5)}).minimize("test_it.py").text == text(
        source
    )


def test_nor_one_setting_among_many_differences(project):
    def tree(shipping, total, note):
        others = {f"other{n}.py": f"NOTE = {note}\n" for n in range(9)}
        code = "import json\n\nSETTINGS = json.load(open('settings.json'))\n\n\ndef total(price):\n"
        settings = json.dumps({"shipping": shipping})
        return {"cart.py": f"{code}    return {total}\n", "settings.json": settings, **others}

    source = """
        import cart


        def test_it():
            cart.SETTINGS["shipping"] = 0
            assert cart.total(100) == 100
    """
    project.commit({**tree(0, "price + SETTINGS['shipping']", 0), "test_it.py": source})
    assert project.write(tree(5, "None", 1)).minimize("test_it.py").text == text(source)


BUS = """
    import logging, threading, traceback

    sent = []


    def logged(handler):
        try:
            handler()["ok"]
        except Exception:
            logging.getLogger("bus").exception("a handler failed")


    def printed(handler):
        try:
            handler()["ok"]
        except Exception:
            traceback.print_exc()


    def swallowed(handler):
        try:
            handler()["ok"].real
        except Exception:
            pass


    def threaded(handler):
        thread = threading.Thread(target=lambda: handler()["ok"])
        thread.start()
        thread.join()


    def finalized(handler):
        type("Once", (), {"__del__": lambda _: handler()["ok"]})()


    def send():
        sent.append(%d)
"""


@pytest.mark.parametrize(
    ("runner", "way"),
    [
        *(("pytest", way) for way in ("logged", "printed", "swallowed", "threaded", "finalized")),
        ("unittest", "threaded"),
    ],
)
def test_a_result_raises_no_error_that_the_original_did_not(project, runner, way):
    source = f"""
        from unittest import TestCase

        import bus


        class TestBus(TestCase):
            def test_it(self):
                def handler():
                    bus.send()
                    return {{"ok": 1, "spare": 2}}

                bus.{way}(handler)
                assert bus.sent == [1]
    """
    project.commit({"bus.py": BUS % 1, "test_it.py": source}).write({"bus.py": BUS % 2})
    assert 'return {"ok": 1}' in project.minimize("test_it.py", "--runner", runner).text


def test_the_look_for_caught_errors_has_time_to_follow_every_call(project):
    slowly = "\n\ndef check():\n    if sent == [1] and __import__('sys').gettrace():\n"
    slowly += "        __import__('time').sleep(7)\n    return sent\n"
    source = """
        import bus


        def test_it():
            def handler():
                bus.send()
                return {"ok": 1}

            bus.swallowed(handler)
            assert bus.check() == [1]
    """
    project.commit({"bus.py": text(BUS % 1) + slowly, "test_it.py": source})
    project.write({"bus.py": text(BUS % 2) + slowly})
    assert 'return {"ok": 1}' in project.minimize("test_it.py").text


def test_an_error_that_the_original_has_too_stops_no_cut(project):
    source = """
        import bus


        def test_it():
            bus.logged(lambda: bus.send())
            assert bus.sent
            assert bus.sent == [1]
    """
    project.commit({"bus.py": BUS % 1, "test_it.py": source}).write({"bus.py": BUS % 2})
    assert project.minimize("test_it.py").text.count("assert") == 1


@pytest.mark.parametrize("baseline", ["auto", "none"])
def test_a_result_passes_the_projects_own_type_check(project, baseline):
    need("node")
    code = "export const total = (line: {name: string, cents: number}, unit: string) => line.cents"
    options = {"strict": True, "noUnusedLocals": True, "lib": ["es5"], "types": []}
    source = """
        import { test } from "node:test";
        import { equal } from "node:assert";
        import { total, sell } from "./price";

        test("total", () => {
          const receipt = sell();
          equal(receipt, 1);
          equal(total({ name: "tea", cents: 450 }, "EUR"), 450 * sell() / 2);
        });
    """
    sell = ";\nlet sold = 0;\nexport const sell = () => ++sold;\n"
    install_packages(project)
    project.commit(
        {
            ".gitignore": "node_modules",
            "package.json": json.dumps({"devDependencies": {"tsx": "*"}}),
            "tsconfig.json": json.dumps({"compilerOptions": options}),
            "node.d.ts": 'declare module "node:test";\ndeclare module "node:assert";\n',
            "price.ts": code + sell,
            "price.test.ts": source,
        }
    )
    run = project.write({"price.ts": f"{code} + 1{sell}"}).minimize(
        "price.test.ts", "--baseline", baseline
    )
    assert run.text == text(source).replace(
        "const receipt = sell();\n  equal(receipt, 1);", "sell();"
    )
