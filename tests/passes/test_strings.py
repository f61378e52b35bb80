from tests.oracle import check, contains

FILLER = " ".join(f"word{n}" for n in range(20))


def in_a_test(argument):
    return f"def test_it():\n    f({argument})\n"


def shrinks(before, needed, after, max_calls=30):
    marked = in_a_test(before).replace("f(", "$0f(", 1)
    check(marked, contains(*needed), in_a_test(after), max_calls)


def test_a_short_string_is_left_alone():
    shrinks("'foo() over win1 as bar'", ["f(", "over"], "'foo() over win1 as bar'", max_calls=1)


def test_a_long_line_is_cut_between_words():
    shrinks(f"'{FILLER} needle {FILLER}'", ["f(", "edl"], "'needle'")


def test_lines_go_with_their_balanced_groups():
    program = "'''\nint a;\nif (x) {\n  b;\n  bug;\n}\nwhile (y) {\n  c;\n}\n'''"
    shrinks(program, ["f(", "if (x) {", "bug", "}"], "'''\nif (x) {\n  bug;\n}\n'''")


def test_escaped_line_ends_count_as_lines():
    shrinks(r"'a=1\nb=2\nc=3\nd=4\n'", ["f(", "c=3"], r"'c=3\n'")


def test_fields_and_escapes_are_never_split():
    before = f"f'{FILLER} {{value!r:>{{width}} }} \\N{{BLACK STAR}} {FILLER}'"
    shrinks(before, ["f(", "value", "BLACK"], "f'{value!r:>{width} } \\N{BLACK STAR}'", 40)


def test_a_long_unbroken_run_is_cut_by_characters():
    shrinks(f"'{'a' * 100}é!{'b' * 100}'", ["f(", "\xc3", "!"], "'é!'")
