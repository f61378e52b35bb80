"""Small jobs of the kinds `file`, `change` and `project`, whose commands take milliseconds."""

import sys
from dataclasses import dataclass, field

from tests.passes.inputs.samples import SAMPLES

PYTHON = [sys.executable, "-S", "-B"]


@dataclass(frozen=True)
class Scenario:
    arguments: list[str]
    files: dict[str, str | bytes]
    committed: dict[str, str] = field(default_factory=dict)
    """The files at HEAD."""
    needs: tuple[str, ...] = ()


def _input(path, content):
    """It fails while `spy` is followed by a 2."""
    command = ["sh", "-c", "! tr -d '\\n\\0' < \"$0\" | grep -aq 'spy.*2'", "{}"]
    return Scenario(["file", path, "--exit-code", "1", "--", *command], {path: content})


_OTHER_INPUTS = {
    "a.csv": "id,name,size\n" + "".join(f"{n},{'spy' if n == 7 else 'x'},2\n" for n in range(20)),
    "a.jsonl": '{"a": 1}\n{"a": {"spy": 2, "b": [3]}, "c": 4}\n{"a": 5}\n',
    "a.txt": "one\n  two (spy, and 2)\n  three\nfour  # paredown: keep\nfive\n",
    "a.bin": b"\0\1\2spy\x7f2\0\3",
}

_SCRIPT = """
    import json
    import os

    LIMIT = 3

    def unused():
        return os.sep

    def parse(text, strict, note=None):
        print("parsing")
        value = json.loads(text * LIMIT)
        return value

    print(unused())
    size = 1 + 1
    result = parse("{" * size, True, note="x")
    print(result)
"""

_STORE = {
    "main.py": """
        from shop.store import Store
        from shop.report import report

        store = Store("corner")
        store.put("tea", 2, "dry")
        print(report(store))
        assert_stocked = store.get("tea")
    """,
    "shop/__init__.py": '"""The shop."""\n',
    "shop/store.py": '''
        """Stock."""
        import json


        class Store:
            def __init__(self, label):
                self.items = {}

            def put(self, key: str, count: int, note=None):
                print("put", key)
                self.items[key.upper()] = count

            def get(self, key):
                if not key:
                    return None
                return self.items[key]

            def dump(self):
                return json.dumps(self.items)
    ''',
    "shop/report.py": "def report(store):\n    return 'fine'\n",
    "shop/unused.py": "X = 1\n",
    "README.md": "A shop.\n",
    "requirements.txt": "requests\n",
}

_PRICES = {
    "package.json": '{\n  "name": "a",\n  "scripts": {\n    "lint": "eslint"\n  }\n}\n',
    "check.js": """
        const assert = require("node:assert");
        const { total, tax } = require("./prices");

        assert.equal(total([1, 2]), 3);
    """,
    "prices.js": """
        // Prices.
        const RATE = 5;

        function total(prices) {
          if (prices.length > 9) {
            return bulk(prices);
          }
          return prices.slice(1).reduce((a, b) => a + b, 0);
        }

        function bulk(prices) {
          return prices.length;
        }

        function tax(price) {
          return price / RATE;
        }

        module.exports = { total, tax };
    """,
}

_GREETER = {
    "main.rb": 'require_relative "lib"\n\nputs banner\nputs greet(nil, 2)\n',
    "lib.rb": """
        WIDTH = 3

        def banner
          "=" * WIDTH
        end

        def greet(name, times)
          name.upcase
        end

        def unused
          1
        end
    """,
}

_SHELL = {
    "run.sh": '. ./lib.sh\nhello\ncheck "a b"\n',
    "lib.sh": """
        hello() { echo hello; }
        unused() { echo no; }
        check() { [ $1 = a ] || exit 3; }
    """,
    "notes/a.txt": "a\n",
}

_SUMS = "def scale(n, by):\n    by = int(by)\n    check(by)\n    return n // by\n\n\n"
_CHECKS = "def check(by):\n    assert by >= 0\n"
_LINES = "".join(f"key{n} = {n}\n" for n in range(40))

SCENARIOS = {
    **{f"file-{path}": _input(path, text) for path, text in (SAMPLES | _OTHER_INPUTS).items()},
    "file-script": Scenario(["file", "bug.py", "--", *PYTHON, "{}"], {"bug.py": _SCRIPT}),
    "change-renames": Scenario(
        ["change", "--", *PYTHON, "calc.py"],
        {
            "calc.py": "from sums import divide\n\ndivide(4, 2)\n",
            "maths.py": "",
            "sums.py": _SUMS.replace("scale", "divide").replace("t(by)", "t(by) - 2") + _CHECKS,
        },
        {"calc.py": "from maths import scale\n\nscale(4, 2)\n", "maths.py": _SUMS + _CHECKS},
    ),
    "change-lines": Scenario(
        ["change", "--", "sh", "-c", "! grep -q 'key17 = x' a.ini"],
        {"a.ini": _LINES.replace("7 = ", "7 = x").replace("key3 = 3\n", ""), "b.bin": b"\0\1"},
        {"a.ini": _LINES},
    ),
    "project-exception": Scenario(["project", "--", *PYTHON, "main.py"], _STORE),
    "project-assertion": Scenario(["project", "--", "node", "check.js"], _PRICES, needs=("node",)),
    "project-ruby": Scenario(["project", "--", "ruby", "main.rb"], _GREETER, needs=("ruby",)),
    "project-match": Scenario(["project", "--exit-code", "3", "--", "bash", "run.sh"], _SHELL),
}
