"""Inputs that are programs: guesses, definitions and their users, and what stays readable."""

import pytest

from tests.passes.inputs.reducing import as_bytes, check, has, reduce, reduce_files

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")


def raises(kind, words=""):
    def fails(content):
        try:
            exec(content, {"print": lambda *values: None})
        except Exception as error:
            return isinstance(error, kind) and words in str(error)
        return False

    return fails


def test_a_script_is_first_cut_to_its_last_line():
    before = "a <- 10\nb <- 20\nlog('not a number')\n"
    reduced = check("bug.R", before, has("log('not"), "log('not a number')\n", max_calls=8)
    assert reduced.texts[0] == reduced.text


def test_the_first_candidate_is_the_failing_statement_with_what_it_names():
    before = """
        import json
        import os

        LIMIT = 3

        def unused():
            return os.sep

        def parse(text):
            print("parsing")
            $0value = json.loads(text * LIMIT)
            return value

        print(unused())
        $0result = parse("{")
        print(result)
    """
    assert reduce("bug.py", before, raises(ValueError)).texts[0] == as_bytes("""
        import json

        LIMIT = 3

        def parse(text):
            value = json.loads(text * LIMIT)

        result = parse("{")
    """)


def test_it_goes_on_inside_functions_and_drops_what_they_no_longer_use():
    before = """
        import math

        def mean(values):
            print("mean of", values)
            total = sum(values)
            return total / len(values)

        def report(rows, title):
            heading = title.upper()
            for row in rows:
                print(heading, math.floor(mean(row)))

        report([[1, 2], [], [3]], "rows")
    """
    check("bug.py", before, raises(ZeroDivisionError), "0 / 0\n", max_calls=60)


def test_a_chain_of_definitions_goes_in_one_run():
    chain = "".join(f"int f{n + 1}(void) {{ return f{n}(); }}\n" for n in range(200))
    reduced = check("a.c", f"int spy;\n{chain}", has("int spy;"), "int spy;\n", max_calls=12)
    assert reduced.texts.index(b"int spy;\n") < 3


def test_a_definition_stays_when_only_its_user_can_go():
    before = "def spy():\n    pass\n\ndef main():\n    spy()\n\nmain()\n"
    check("a.py", before, has("def spy"), "def spy():\n    pass\n", max_calls=12)


def test_a_type_leaves_with_its_last_use():
    before = "typedef struct { long a; } wide_t;\nwide_t spy(void) { return 1; }\n"
    check("a.c", before, lambda c: b" spy(" in c and c.count(b"wide_t") != 1, "int spy();\n", 25)


def test_a_name_that_another_file_uses_is_tried_last():
    files = {"lib.py": b"def used():\n    pass\n\ndef spare():\n    pass\n", "main.py": b"used()\n"}

    def fails(files):
        return b"def used" in files["lib.py"] and b"used()" in files["main.py"]

    reduced = reduce_files(files, fails)
    assert reduced.files == {"lib.py": b"def used():\n    pass\n", "main.py": b"used()\n"}
    assert next(filter(fails, reduced.asked)) == reduced.files


def test_a_file_that_does_not_matter_is_emptied_at_once():
    files = {"a.json": b'{"a": [1, 2, 3, 4, 5]}', "b.txt": b"spy"}
    reduced = reduce_files(files, lambda files: files["b.txt"] == b"spy")
    assert reduced.asked[0] == reduced.files == {"a.json": b"", "b.txt": b"spy"}


def test_a_long_string_is_cut_between_its_words_and_escapes():
    before = r'spy("the first line\nthe second \u00e9 line, and more\n")' + "\n"
    after = r'spy("second \u00e9")' + "\n"
    check("a.js", before, has("spy(", "second", r"\u00e9"), after, max_calls=35)


def test_python_that_would_not_compile_is_never_run():
    reduced = reduce("a.py", "def f():\n    for x in y:\n        continue\n", has("continue"))
    assert reduced.text == b"for x in y:\n    continue\n"
    for candidate in reduced.texts:
        compile(candidate, "a.py", "exec")


def test_keep_comments_protect_statements_and_regions():
    before = """
        import os  # paredown: keep
        import sys

        def main():
            # paredown: keep-start
            lock("a", 1)
            # paredown: keep-end
            print(sys.argv)
            spy()
    """
    reduced = reduce("a.py", before, has("spy()"))
    assert all(b'lock("a", 1)' in text and b"import os" in text for text in reduced.texts)
    assert (
        reduced.text.split()
        == as_bytes("""
        import os  # paredown: keep
        # paredown: keep-start
        lock("a", 1)
        # paredown: keep-end
        spy()
    """).split()
    )


def test_a_variable_that_is_used_once_gives_way_to_its_value():
    before = "size = 2 + 3\nitems = [0] * size\nassert len(items) != 5\n"
    after = "assert len([0] * (2 + 3)) != 5\n"
    check("a.py", before, lambda c: raises(AssertionError)(c) and b"!= 5" in c, after, 55)


def test_a_parameter_leaves_with_its_arguments():
    before = "def pick(items, loud, at):\n    return items[at]\n\npick([], True, 7)\n"

    def fails(content):
        return raises(IndexError)(content) and has("items[at]", "return")(content)

    after = "def pick(items, at):\n    return items[at]\n\npick([], 7)\n"
    check("a.py", before, fails, after, max_calls=60)


def test_a_function_that_only_passes_a_call_on_gives_way_to_it():
    before = """
        def inner(text, base):
            return int(text, base)

        def outer(text):
            return inner(text, 2)

        outer("12")
    """
    check("a.py", before, raises(ValueError, "base 2: '12'"), 'int("12", 2)\n', max_calls=80)


def test_a_function_takes_its_named_arguments_with_it():
    before = "def f(a, b):\n    return int(a, b)\n\nf(b=2, a='12')\n"
    check("a.py", before, raises(ValueError, "base 2: '12'"), "int('12', 2)\n", max_calls=60)


def test_a_typedef_gives_way_to_its_type():
    before = "typedef char *text_t;\ntext_t spy;\n"

    def fails(content):
        return has("char *", "spy;")(content) and content.count(b"text_t") != 1

    check("a.c", before, fails, "char * spy;\n", max_calls=20)


def test_a_lookup_gives_way_to_what_it_finds_also_inside_a_string():
    before = "f\"{ {'owner': None}['owner'].name }\"\n"
    check("a.py", before, raises(AttributeError, "'NoneType'"), "None.name\n", max_calls=25)


@pytest.mark.parametrize(
    ("name", "form", "link"),
    [
        ("a.py", "total = {}\n", " + "),
        ("a.py", "total = {}\n", " ** "),
        ("a.js", "total = {};\n", "."),
        ("a.sql", "SELECT a FROM t WHERE {};\n", " OR "),
        ("a.c", "int total = {};\n", " | "),
    ],
)
def test_a_long_chain_goes_by_halves(name, form, link):
    operands = [f"f({n})" for n in range(300)]
    operands[170] = "spy()"
    reduced = reduce(name, form.format(link.join(operands)), has("spy"))
    assert b"f(" not in reduced.text
    assert len(reduced.asked) <= 50


def test_a_comment_that_is_needed_costs_few_candidates():
    comment = "# " + " ".join(f"word{n}," for n in range(60))
    check("a.py", f"a = 1\n{comment}\n", has(comment), f"{comment}\n", max_calls=10)
    check("a.py", f"a = 1\n{comment}\n", has("word41"), "# word41,\n", max_calls=25)
