import pytest

from tests.oracle import calls, check, contains, reduce, rules_for


def test_all_that_the_test_does_not_name_goes_in_one_call():
    check(
        before='''
            """About this file."""
            import json
            import os, sys
            from app import connect, other

            # A loose remark.

            LIMIT = 3


            def helper():
                return os.sep


            class TestOthers:
                def test_one(self):
                    assert helper()


            def test_it():
                json.dumps({})
                # The port is wrong.
                $0connect()  # and here it shows
                other(sys.argv)
        ''',
        fails_when=contains("connect()"),
        after="""
            from app import connect


            def test_it():
                # The port is wrong.
                connect()  # and here it shows
        """,
        max_calls=1,
    )


def test_an_import_that_is_there_for_its_effect_stays():
    check(
        before="""
            import plugins
            import json


            def test_it():
                $0go()
        """,
        fails_when=contains("import plugins"),
        after="""
            import plugins


            def test_it():
                go()
        """,
    )


def test_a_submodule_keeps_its_import_at_no_cost():
    source = "import a\nimport a.b\n\n\ndef test_it():\n    $0a.b.go()\n"
    check(source, lambda _: True, "import a.b\n\n\ndef test_it():\n    a.b.go()\n", max_calls=1)


def test_statements_go_at_any_depth_and_wrappers_give_way_to_their_blocks():
    check(
        before="""
            def test_it():
                spy(0)
                try:
                    if spy(1) == 2:
                        spy(3)
                    else:
                        with memoryview(b""):
                            spy(4)
                            spy('''a
                b''')
                except ValueError:
                    spy(5)
                finally:
                    spy(6)
                $0spy(7)
        """,
        fails_when=calls("a\n    b", 7),
        after="""
            def test_it():
                spy('''a
                b''')
                spy(7)
        """,
        max_calls=45,
    )


@pytest.mark.parametrize(
    ("before", "needed", "after"),
    [
        ("f([1, 2, 3])", "2", "f([2])"),
        ("f((1, 2, 3))", "1", "f((1,))"),
        ("f((1, 2, 3))", "2", "f((2,))"),
        ("f((1, 2, 3))", "3", "f((3,))"),
        ("f({'a': 1, 'b': 2, **rest})", "'b'", "f({'b': 2})"),
        ("f(x, key=1, other=2)", "(x, other=2", "f(x, other=2)"),
        ("f(a + b * c)", "b", "f(b)"),
        ("f(a if b else c)", "c)", "f(c)"),
        ("f(g(h(x)))", "h(x)", "f(h(x))"),
        ("f([\n        1,  # one\n        2,\n        3,\n    ])", "2", "f([2])"),
        ("f('a'\n      'b'\n      'c')", "'b'", "f('b')"),
    ],
)
def test_parts_of_expressions_go_and_commas_are_repaired(before, needed, after):
    parts = ("f(", *needed.split(", "))
    check(f"def test_it():\n    $0{before}\n", contains(*parts), f"def test_it():\n    {after}\n")


def test_statements_that_share_a_line():
    check(
        before="def test_it():\n    a(); b(); c()\n    if x: d(); e()\n    $0f()\n",
        fails_when=contains("b()", "if x", "e()"),
        after="def test_it():\n    b()\n    if x: e()\n    f()\n",
    )


def test_a_patch_decorator_goes_with_its_parameter():
    check(
        before="""
            @slow
            @patch("app.clock")
            @patch("app.cache")
            def test_it(cache, clock):
                $0go(clock)
        """,
        fails_when=lambda s: (
            "go(clock)" in s and s.count("@patch") == 1 + ("(cache" in s) and ('"app.clock"' in s)
        ),
        after="""
            @patch("app.clock")
            def test_it(clock):
                go(clock)
        """,
    )


def test_one_needed_statement_in_two_hundred_is_found_by_halves():
    body = "".join(f"    spy({n})\n" for n in range(200))
    check(
        before=f"def test_it():\n{body}    $0spy('end')\n",
        fails_when=calls(77, "end"),
        after="def test_it():\n    spy(77)\n    spy('end')\n",
        max_calls=22,
    )


def test_a_candidate_that_cannot_compile_or_lacks_a_name_costs_no_call():
    tried = []
    source = """
        def test_it():
            total = 0
            for n in (1, 2):
                if n:
                    continue
                total += n
            try:
                go(total)
            finally:
                $0go(total)
    """
    reduce(rules_for(source), lambda candidate: tried.append(candidate))
    assert tried
    for candidate in tried:
        compile(candidate, "candidate", "exec")
        assert "total = 0" in candidate or "total" not in candidate


@pytest.mark.parametrize(
    "kept",
    [
        "    a(1, 2)  # paredown: keep\n",
        "    # paredown: keep\n    if a:\n        b()\n",
        "    # paredown: keep-start\n    a()\n    b()\n    # paredown: keep-end\n",
    ],
)
def test_a_keep_comment_protects_its_statement(kept):
    check(
        before=f"def test_it():\n    x()\n{kept}    y()\n    $0z()\n",
        fails_when=lambda _: True,
        after=f"def test_it():\n{kept}    z()\n",
    )


def test_a_kept_statement_keeps_the_names_that_it_needs():
    kept = "import os\n\n\ndef test_other():\n    os.sep  # paredown: keep\n\n\n"
    check(f"{kept}def test_it():\n    $0z()\n", lambda _: True, f"{kept}def test_it():\n    z()\n")


def test_what_keeps_a_test_away_from_real_files_stays():
    safe = """
        def test_it(monkeypatch, tmp_path):
            monkeypatch.chdir(tmp_path)
            monkeypatch.setenv("HOME", "/nowhere")
            {}$0clean_up()
    """
    before = safe.format('monkeypatch.setenv("COLOUR", "1")\n            ')
    check(before, lambda _: True, safe.format("").replace("$0", ""))


@pytest.mark.parametrize(
    "safe",
    [
        'class Safe:\n    DATABASE_URI = "sqlite://"\ndef test_it():\n    $0start(Safe)\n',
        'def test_it():\n    app.config["UPLOAD_FOLDER"] = temp\n    $0start()\n',
        'def test_it():\n    $0start({"DATABASE": temp})\n',
        "@override_settings(MEDIA_ROOT=temp)\ndef test_it():\n    $0start()\n",
        "@fixture(autouse=True)\ndef away():\n    chdir(temp)\ndef test_it():\n    $0start()\n",
        "@fixture\ndef away():\n    chdir(temp)\ndef test_it(away):\n    $0start()\n",
    ],
)
def test_so_do_such_settings_and_what_brings_them_in(safe):
    unused = 'DATA_DIR = "a"\nclass Other:\n    DATABASE = 1\nOPTIONS = {"DATABASE": 1}\n'
    check(unused + safe, contains("start("), safe.replace("$0", ""))


def test_a_list_that_was_cut_down_to_one_line_closes_up():
    before = "def test_it():\n    $0f(\n        a, b, c=1\n    )\n    g(\n        a\n    )\n"
    after = "def test_it():\n    f(a, b)\n    g(\n        a\n    )\n"
    check(before, contains("f(", "a, b", "g(\n        a"), after)


@pytest.mark.parametrize(
    "check_",
    [
        "assert f(x) == [1, 2, 3]",
        "assert {'a': 1, 'b': 2} == f(x)",
        "assert f(x).startswith(('a', 'b'))",
        "self.assertEqual(f(x), [1, 2])",
        "with pytest.raises(KeyError, match='a'):\n        f(x)",
    ],
)
def test_the_assertion_still_says_what_was_expected(check_):
    after = f"def test_it():\n    {check_}\n"
    check(f"def test_it():\n    $0{check_}\n", contains("f(x)"), after)


def test_a_member_that_is_named_as_expected_is_the_expected_side():
    code = "def test_it():\n    %sassert case.expected == f([%s])\n"
    check(code % ("$0", "1, 2"), contains("f([", "2"), code % ("", "2"))


@pytest.mark.parametrize(
    ("start", "newline", "word"),
    [
        (b"\xef\xbb\xbf", b"\r\n", "é".encode()),
        (b"#!/usr/bin/env python\n# coding: latin-1\n", b"\n", b"\xe9"),
        (b"", b"\r", b"e"),
    ],
)
def test_encoding_and_line_ends_are_kept(start, newline, word):
    lines = [
        b"import os",
        b"def test_it():",
        b"\tos.x('%s')" % word,
        b"\tif a:",
        b"\t\t$0f('%s')" % word,
    ]
    after = start + newline.join([b"def test_it():", b"\tf('%s')" % word])
    check(start + newline.join(lines), contains("f('"), after)


def test_deep_nesting_does_not_overflow_the_stack():
    chain = " + ".join(["1"] * 1500)
    reduced = reduce(rules_for(f"def test_it():\n    x = {chain}\n    $0f()\n"), contains("f()"))
    assert reduced.source.text == b"def test_it():\n    f()\n"


@pytest.mark.parametrize("statement", ["f(t'{a!r}' $ 1)", "f(x for x in y) ?? 1"])
def test_syntax_that_only_the_projects_python_knows_is_reduced_around(statement):
    after = f"def test_it():\n    {statement}\n"
    before = f"import os\ndef test_it():\n    os.x()\n    $0{statement}\n    g()\n"
    check(before, contains(after.partition("\n")[0], f"\n    {statement}\n"), after)


def test_what_a_helper_is_told_to_expect_stays():
    source = """
        def check(data, expected):
            assert expected
            $0assert read(data) == expected
        def test_it():
            $0check("bad", [ValueError, KeyError])
    """
    left = reduce(rules_for(source), contains("read(")).source.text
    assert b"[ValueError, KeyError]" in left
