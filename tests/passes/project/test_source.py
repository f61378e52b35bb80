"""Source is cut as if every run held, so what stays is what the guards keep."""

import re
from functools import partial

import pytest

from paredown.analysis.observations import Strictness
from paredown.analysis.project.marking import regions
from paredown.analysis.project.protection import protect_project
from paredown.core.version import Version
from paredown.passes.project.files import Deletions
from paredown.passes.project.source import DeadCode, ParameterCuts, SourceCuts, SourceRules
from paredown.search.search import Search
from tests.passes.project.trees import tree_of
from tests.projects import text


def cut(files, ran, strictness=Strictness.FULL, frames=(), stages=(DeadCode, SourceCuts)):
    """Every file has loaded, and `ran` has a word from the first line of each function entered."""
    tree, version = tree_of({path: text(own).encode() for path, own in files.items()}), Version()
    code = [tree.file(version, path) for path in files]

    def has_run(file, region):
        region = region.parent if region in file.statements else region
        head = file.text_of(region.parent).partition(b"\n")[0].decode()
        return region == file.root or any(word in head for word in ran.split())

    entered = {f.path: {n for n, r in enumerate(regions(f)) if has_run(f, r)} for f in code}
    rules = SourceRules(tree, list(files), protect_project(code, entered, frames, (), strictness))
    for stage in stages:
        version = Search(version, partial(stage, rules), tree.size).settled(lambda _: True)
    return {path: tree.source(version, path).text.decode() for path in files}


def test_an_assertion_keeps_what_ran_and_the_branch_that_a_fix_would_take():
    before = """
        '''Prices.'''
        import json
        from math import ceil, floor

        # In cents.
        RATE, UNUSED = 9, 1
        OTHER = json.dumps(1)


        def price(count):
            '''Of so many.'''
            if count > 10:  # or equal?
                return bulk(count)
            return count * 10


        def bulk(count):
            return floor(count * RATE)


        def unrelated():
            return ceil(1)


        def kept():  # paredown: keep
            return 1
    """
    after = """
        from math import floor

        RATE, UNUSED = 9, 1


        def price(count):
            if count > 10:  # or equal?
                return bulk(count)
            return count * 10


        def bulk(count):
            return floor(count * RATE)


        def kept():  # paredown: keep
            return 1
    """
    assert cut({"a.py": before}, "price") == {"a.py": text(after)}


def test_where_much_has_run_only_the_shortest_of_the_untaken_branches_stay():
    def steps(name, count):
        return "".join(f"{name}total += {n}\n" for n in range(1000, 1000 + count))

    taken = f"def price(total: int):\n{steps('    ', 700)}    if total < 0:\n        return 0\n"
    before = (
        f"{taken}    if total > 9:\n        # Much.\n{steps('        ', 200)}    return total\n"
    )
    after = f"{taken}    if total > 9:\n        pass\n    return total\n".replace(": int", "")
    assert cut({"a.py": before}, "price", stages=[DeadCode]) == {"a.py": after}


def test_what_a_string_or_an_inner_function_names_stays():
    before = """
        class A:
            def make(text):
                def visit():
                    return text
                return visit
            one = make("")
            def named(self):
                return 1
        class Listed: ...
        NAMES = ["Listed"]
        print(getattr(A(), "named"), NAMES)
    """
    assert cut({"a.py": before}, "make") == {"a.py": text(before)}


def test_a_module_that_registers_itself_stays_loaded_and_whole():
    files = {
        "app.py": """
            import plugin
            import idle
            RULES = {}
            def rule(name):
                return lambda f: RULES.setdefault(name, f)
        """,
        "plugin.py": """
            from app import rule
            @rule("mispelt")
            def discount():
                return 1
        """,
        "idle.py": "def f():\n    return 1\n",
    }
    result = cut(files, "rule(")
    assert result["app.py"] == text(files["app.py"]).replace("import idle\n", "")
    assert (result["plugin.py"], result["idle.py"]) == (text(files["plugin.py"]), "")


def test_an_exception_keeps_what_feeds_its_frames_and_no_more():
    before = """
        class Store:
            def put(self, key, value):
                print("put", key)
                self.items[key.upper()] = value

            def get(self, key):
                started = now()
                if key:
                    return self.items[key]
    """
    result = cut({"a.py": before}, "put get if", Strictness.CRASH, [("a.py", 9)])
    lines = text(before).splitlines(keepends=True)
    assert result["a.py"] == "".join(x for x in lines if "print" not in x and "started" not in x)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (
            "a.js",
            "const { a, b } = require('./lib');\nfunction used() { a(); }\n"
            "function other() { b(); }\nused();\nmodule.exports = { used, other };\n",
            "const { a } = require('./lib');\nfunction used() { a(); }\n"
            "used();\nmodule.exports = { used };\n",
        ),
        (
            "a.go",
            'package a\n\nimport (\n\t"fmt"\n\t"os"\n)\n\nfunc used() { fmt.Println(N) }\n\n'
            "const N = 1\n\nfunc other() { os.Exit(1) }\n",
            'package a\n\nimport (\n\t"fmt"\n)\n\nfunc used() { fmt.Println(N) }\n\nconst N = 1\n',
        ),
        (
            "A.java",
            "package a;\nimport java.util.List;\nimport java.util.Map;\nclass A {\n"
            "  int n = 1;\n  int used(List<A> l) { return n; }\n  Map g() { return null; }\n}\n",
            "package a;\nimport java.util.List;\nclass A {\n"
            "  int n = 1;\n  int used(List<A> l) { return n; }\n}\n",
        ),
    ],
)
def test_members_that_never_ran_go_with_their_imports(path, before, after):
    assert cut({path: before}, "used") == {path: after}


PARAMETERS = {
    "java": {
        "Shape.java": "interface Shape { int area(int n[[, int unit]]); }",
        "Box.java": "class Box implements Shape { int area(int n[[, int u]]) { return n; } }",
        "Use.java": "class Use { int f(Shape s) { return s.area(1[[, 2]]) + s.area(3); } }",
    },
    "python": {
        "a.py": "class Box:\n    def __init__(self, [[label, ]]n):\n        self.n = n\n"
        "    def area(self, k[[, unit=None]]):\n        return k * self.n\n",
        "b.py": "box = a.Box([['x', ]]2)\nbox.area(1[[, unit='m']])\n"
        "box.area(2[[, 'm']])\nbox.area(3)\n",
    },
    "javascript": {
        "a.js": "export const f = ([[a, ]]b) => { return b; };\n",
        "b.js": "f([[1, ]]f([[2, ]]3));\n",
    },
    "an override uses it": {
        "A.java": "class A { int f(int n) { return 1; } }",
        "B.java": "class B extends A { int f(int n) { return n; } int g() { return f(1); } }",
    },
}


@pytest.mark.parametrize("case", PARAMETERS)
def test_an_unused_parameter_goes_with_its_arguments_in_every_file(case):
    files = PARAMETERS[case]
    before = {path: own.replace("[[", "").replace("]]", "") for path, own in files.items()}
    after = {
        path: "".join(part.rpartition("]]")[2] for part in own.split("[["))
        for path, own in files.items()
    }
    assert cut(before, "(", Strictness.CRASH, stages=[ParameterCuts]) == after
    assert cut(before, "(", Strictness.FULL, stages=[ParameterCuts]) == before


@pytest.mark.parametrize("layout", ["pkg/{}.txt", "d{0}/{0}.txt", "a/{1}/{0}.txt"])
def test_5000_files_cost_at_most_60_candidates_even_if_all_are_read(layout):
    needed = {"pkg/2500.py", "pkg/main.py", "run.py"}

    def candidates(count):
        paths = {*needed, *(layout.format(n, n % 70) for n in range(count))}
        tree, tried = tree_of(dict.fromkeys(paths, b"x")), []

        def holds(version):
            tried.append(version.key)
            return needed.isdisjoint(version.files)

        moves = partial(Deletions, tree, paths, lambda version, going: set())
        assert {*tree.paths(Search(Version(), moves, tree.size).settled(holds))} == needed
        return len(tried)

    assert candidates(5000) - candidates(0) <= 60


def test_where_much_has_run_nothing_hollow_is_left():
    def steps(indent, count):
        return "".join(f"{' ' * indent}n += {n}\n" for n in range(1000, 1000 + count))

    before = (
        "class Shop:\n"
        "    def price(self, n[[: int = ||=]]1):[[  # in cents||]]\n"
        f"[[        total: int\n||]]        n[[: int||]] = 0\n{steps(8, 400)}"
        "        if n:\n            n = n or self.bulk() or self.rate or self.hook(f())\n"
        f"[[        else:\n{steps(12, 200)}||]]"
        f"[[    def bulk(self):\n{steps(8, 200)}||]]"
        f"[[    @property\n    def rate(self):\n{steps(8, 200)}||]]"
        f"    def hook(self):\n[[{steps(8, 200)}||        pass\n]]"
    )
    before, after = (re.sub(r"(?s)\[\[(.*?)\|\|(.*?)]]", side, before) for side in (r"\1", r"\2"))
    assert cut({"a.py": before}, "price if", stages=[DeadCode]) == {"a.py": after}


def test_an_exception_does_not_keep_locals_that_nothing_reads():
    before = """
        def mean(rows, cache):
            ordered = sorted(rows)
            middle = ordered[len(rows) // 2 :]
            count = len(rows)
            old = cache.setdefault(count, rows)
            return sum(rows) / count
    """
    result = cut({"a.py": before}, "mean", Strictness.CRASH, [("a.py", 6)])
    lines = text(before).splitlines(keepends=True)
    assert result["a.py"] == "".join(line for line in lines if "ordered" not in line)
