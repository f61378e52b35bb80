from paredown.analysis.observations import Strictness
from tests.oracle import calls, check, contains, reduce, rules_for


def test_the_case_is_written_into_the_test():
    check(
        before="""
            import pytest


            @pytest.mark.parametrize("given, wanted, note", [(1, 2, 0), (21, 42, 0)], ids=IDS)
            def test_it(given, wanted, note):
                $0assert double(given) == wanted
        """,
        row=1,
        fails_when=contains("double(", "21"),
        after="""
            def test_it():
                assert double(21) == 42
        """,
        max_calls=5,
    )


def test_a_value_of_the_case_that_is_used_twice_becomes_a_variable():
    check(
        before="""
            @pytest.mark.parametrize("items", [[], [3]])
            def test_it(items):
                $0assert load(dump(items)) == items
        """,
        row=1,
        fails_when=contains("load(dump(items))", "[3]"),
        after="""
            def test_it():
                items = [3]
                assert load(dump(items)) == items
        """,
    )


def test_variables_used_once_are_inlined_but_calls_keep_their_order():
    check(
        before="""
            WORD = "a"


            def test_it():
                first = spy(WORD)
                second = spy("b")
                third = spy((second, first))
                $0spy([third])
        """,
        strictness=Strictness.FULL,
        fails_when=lambda _: True,
        after="""
            def test_it():
                first = spy("a")
                spy([spy((spy("b"), first))])
        """,
    )


def test_a_fresh_list_is_not_moved_into_a_loop():
    source = """
        def test_it():
            seen = []
            for n in source():
                $0note(seen, n)
    """
    check(source, lambda _: True, source.replace("$0", ""), strictness=Strictness.FULL)


def test_a_member_and_a_helper_are_inlined():
    check(
        before="""
            class TestIt:
                def setup_method(self):
                    self.word = "a"

                def check(self, word, times=2):
                    spy(word)
                    $0spy(times)

                def test_it(self):
                    $0self.check(self.word)
        """,
        test="TestIt::test_it",
        fails_when=calls("a", 2),
        after="""
            class TestIt:
                def test_it(self):
                    spy("a")
                    spy(2)
        """,
    )


def test_a_plain_fixture_is_inlined():
    check(
        before="""
            import pytest


            @pytest.fixture
            def cart():
                return Cart()


            def test_it(cart):
                $0assert cart.total() == 0
        """,
        fails_when=contains("Cart()", ".total()"),
        after="""
            def test_it():
                assert Cart().total() == 0
        """,
    )


def test_a_loop_gives_way_to_its_failing_round():
    check(
        before="""
            def test_it():
                for n in range(100):
                    $0spy(n)
        """,
        values={"n": "57"},
        fails_when=calls(57),
        after="""
            def test_it():
                spy(57)
        """,
        max_calls=4,
    )


def test_the_cells_of_a_loops_only_row_go_where_they_are_used():
    before = """
        def test_it():
            for side, size in [("left", len("ab"))]:
                $0spy(side, size)
    """
    check(before, calls(("left", 2)), 'def test_it():\n    spy("left", len("ab"))\n')


def test_a_parameter_goes_with_its_arguments():
    check(
        before="""
            def send(unused, word, loud=False):
                spy(word)


            def test_it():
                send(1, "a", loud=True)
                $0send(2, "b")
        """,
        fails_when=calls("a", "b"),
        after="""
            def send(word):
                spy(word)


            def test_it():
                send("a")
                send("b")
        """,
    )


def test_an_input_shrinks_with_its_expected_value():
    def fails(source):
        given, wanted = source.split("==")
        return '"cherry"' in given and eval(given.split("shout")[1].upper()) == eval(wanted)

    check(
        before="""
            def test_it():
                $0assert shout(["apple", "berry", "cherry"]) == ["APPLE", "BERRY", "CHERRY"]
        """,
        fails_when=lambda source: "shout" in source and fails(source),
        after="""
            def test_it():
                assert shout(["cherry"]) == ["CHERRY"]
        """,
    )


def test_an_index_is_lowered_as_what_precedes_it_goes():
    check(
        before="""
            def test_it():
                $0spy(["a", "b", "c", "d"][2])
        """,
        fails_when=calls("c"),
        after="""
            def test_it():
                spy(["c"][0])
        """,
    )


def test_annotations_and_idle_names_go():
    check(
        before="""
            def test_it(db: Database) -> None:
                with db.open() as handle:
                    $0result: int = go()
        """,
        fails_when=contains("db.open()", "go()"),
        after="""
            def test_it(db):
                with db.open():
                    go()
        """,
    )


def test_a_parameter_keeps_its_default_when_its_annotation_goes():
    check(
        before="""
            def test_it(limit: int = 1):
                $0go(limit, limit)
        """,
        fails_when=contains("go(limit, limit)", "1"),
        after="""
            def test_it(limit=1):
                go(limit, limit)
        """,
    )


def test_the_lines_of_a_text_go_with_those_that_are_expected_of_them():
    template = 'def test_it():\n    want = dedent("""\\\n{}    """)\n'
    template += '    $0assert render("""\n{}""") == want\n'
    words = ["one", "two", "three", "four"]
    given, wanted = (
        "".join(line.format(word) for word in words) for line in ("{}\n", "<p>{}</p>\n")
    )

    def fails(source):
        return (
            "dedent(" in source
            and "render(" in source
            and all(
                source.count(word) == 2 if word == "three" else source.count(word) != 1
                for word in words
            )
        )

    rules = rules_for(b"from textwrap import dedent\n" + template.format(wanted, given).encode())
    result = reduce(rules, fails).source.text.decode()
    assert [result.count(word) for word in words] == [0, 0, 2, 0]
