"""What a result keeps though the failure does not need it, and what it loses though it is safe."""

import pytest

from paredown.analysis.observations import Strictness
from tests.marked import reduced, rules_for
from tests.oracle import contains

FRAMES = {
    "test_a.py": "def test_{title}():\n{body}",
    "a.test.js": "test('{title}', async () => {{\n{body}}});\n",
    "a_test.go": 'package a\n\nimport "testing"\n\nfunc Test_{title}(t *testing.T) {{\n{body}}}\n',
    "tests/a.rs": "#[test]\nfn {title}() {{\n{body}}}\n",
    "ATest.java": "class ATest {{\n  @Test void {title}() {{\n{body}  }}\n}}\n",
    "test-a.R": "test_that('{title}', {{\n{body}}})\n",
}


def body_left(path, body, fails=lambda _: True, title="it", **options):
    """Statements are parted by ` | `, and the last one fails."""
    *earlier, last = body.split(" | ")
    lines = "".join(f"    {line}\n" for line in (*earlier, f"$0{last}"))
    code = FRAMES[path].format(title=title, body=lines)
    result, _ = reduced(rules_for(path, code.encode(), **options), fails)
    return " | ".join(line[4:] for line in result.splitlines() if line.startswith("    "))


@pytest.mark.parametrize(
    ("path", "body", "after"),
    [
        (
            "test_a.py",
            "cart = Cart() | cart.add(1) | cart.drop(1) | assert cart.size() == 0",
            "cart = Cart() | cart.drop(1) | assert cart.size() == 0",
        ),
        (
            "a.test.js",
            "const c = new Cart(); | c.add(1); | await c.drop(1); | expect(c.size()).toBe(0);",
            "const c = new Cart(); | await c.drop(1); | expect(c.size()).toBe(0);",
        ),
        (
            "a_test.go",
            "c := NewCart() | c.Add(1) | Drop(c, 1) | assert.Equal(t, 0, c.Size())",
            "c := NewCart() | Drop(c, 1) | assert.Equal(t, 0, c.Size())",
        ),
        (
            "a_test.go",
            "c := NewCart() | c.Add(1) | c.Drop(1) | if c.Size() != 0 { t.Fatal() }",
            "c := NewCart() | c.Drop(1) | if c.Size() != 0 { t.Fatal() }",
        ),
        (
            "ATest.java",
            "Cart c = new Cart(); | c.add(1); | c.drop(1); | assertFalse(c.has(1));",
            "Cart c = new Cart(); | c.drop(1); | assertFalse(c.has(1));",
        ),
    ],
)
def test_the_last_command_on_what_is_checked_stays(path, body, after):
    assert body_left(path, body, contains(body.rpartition(" | ")[2])) == after


def test_the_call_that_the_title_names_stays_in_place_of_the_last():
    body = "c = Cart() | c.add(1) | c.remove_item(1) | c.save() | n = c.size() | assert n == 0"
    assert body_left("test_a.py", body, contains("size"), title="removing_an_item") == (
        "c = Cart() | c.remove_item(1) | assert c.size() == 0"
    )


def test_a_last_call_that_the_set_up_makes_too_is_not_the_act():
    body = "c = Cart() | c.note(1) | c.add(2) | c.note(3) | assert c.size == 1"
    assert body_left("test_a.py", body, contains("add(2)")) == (
        "c = Cart() | c.add(2) | assert c.size == 1"
    )


def test_one_call_of_several_will_do():
    body = "c = Cart() | c.add(1) | c.add(2) | c.add(3) | assert c.size == 3"
    assert body_left("test_a.py", body, contains("add(2)")) == (
        "c = Cart() | c.add(2) | assert c.size == 3"
    )


def test_a_check_with_an_input_of_its_own_is_itself_the_act():
    body = "env = Env() | env.warm_up() | assert env.render('a') == 'b'"
    assert (
        body_left("test_a.py", body, contains("render('a')")) == "assert Env().render('a') == 'b'"
    )


def test_a_number_is_not_made_another_by_losing_an_operand():
    body = "n = b.cap(); | b.fit(9 - b.len()); | b.fit(n + 1); | assert_eq!(b.cap(), n);"
    body = f"let b = Buf::new(); | let {body}"
    left = body_left("tests/a.rs", body, lambda code: code.count("fit(") == 2)
    assert left == body.replace("n + 1", "n")


def test_an_if_whose_condition_crashes_keeps_its_verdict():
    code = (
        b'package a\n\nfunc TestA(t *testing.T) {\n$0\tif Sum() != 1 {\n\t\tt.Error("no")\n\t}\n}\n'
    )
    assert reduced(rules_for("a_test.go", code))[0].encode() == code.replace(b"$0", b"")


@pytest.mark.parametrize("strictness", [Strictness.BASELINE, Strictness.FULL])
@pytest.mark.parametrize(
    ("path", "body", "after"),
    [
        (
            "test_a.py",
            "r = buy(2) | assert r == 1 | r = stock() | assert r[r] == 3",
            "buy(2) | r = stock() | assert r[r] == 3",
        ),
        (
            "a.test.js",
            "let r = await buy(2); | expect(r).toBe(1); | r = stock(); | expect(r[r]).toBe(3);",
            "await buy(2); | let r = stock(); | expect(r[r]).toBe(3);",
        ),
        (
            "a_test.go",
            "r := Buy(2) | assert.Equal(t, 1, r) | r = Stock() | assert.Equal(t, 3, r+r)",
            "Buy(2) | r := Stock() | assert.Equal(t, 3, r+r)",
        ),
        (
            "tests/a.rs",
            "let r = buy(2); | assert_eq!(r, 1); | let r = stock(); | assert_eq!(r + r, 3);",
            "buy(2); | let r = stock(); | assert_eq!(r + r, 3);",
        ),
        (
            "ATest.java",
            "int r = buy(2); | assertEquals(1, r); | r = stock(); | assertEquals(3, r + r);",
            "buy(2); | int r = stock(); | assertEquals(3, r + r);",
        ),
        (
            "test-a.R",
            "r <- buy(2) | expect_equal(r, 1) | r <- stock() | expect_equal(r + r, 3)",
            "buy(2) | r <- stock() | expect_equal(r + r, 3)",
        ),
    ],
)
def test_a_value_that_nothing_reads_loses_its_name(path, body, after, strictness):
    fails = contains("uy(2)", "tock()", body.rpartition(" | ")[2])
    assert body_left(path, body, fails, strictness=strictness) == after


@pytest.mark.parametrize(
    "body",
    [
        "r = buy(2) | if sold(): |     r = stock() | assert r[r] == 3",
        "r = buy(2) | r = stock(r, r) | assert r[r] == 3",
        "r = buy(2) | later(lambda: r[r]) | r = stock() | assert r[r] == 3",
        "r = 0 | while sold(r, r): |     r = buy(2) | assert stock() == 3",
        "held = subscribe(2) | assert stock() == 3",
    ],
)
def test_a_name_stays_if_its_value_may_be_read_or_must_stay_alive(body):
    assert body_left("test_a.py", body, strictness=Strictness.FULL) == body


@pytest.mark.parametrize(
    ("rows", "value", "written"),
    [
        ("[0o400, 0o755, 0o600]", "493", "0o755"),
        ("(1, 1_000, 1e3)", "1000.0", "1e3"),
        ("[1, -0x10]", "-16", "-0x10"),
        ('["a", r"\\d"]', "'\\\\d'", 'r"\\d"'),
        ("[60, 60 * 60]", "3600", "60 * 60"),
        ("range(0xF0, 0xFF)", "250", "0xFA"),
        ('"a b".split()', "'b'", '"b"'),
        ("range(9)", "4", "4"),
    ],
)
def test_the_item_of_a_loop_keeps_its_spelling(rows, value, written):
    code = f"ROWS = {rows}\n\n\ndef test_it():\n    for n in ROWS:\n        $0assert fits(n)\n"

    def fails(code):
        seen = []
        exec(f"{code}\ntest_it()", {"fits": lambda n=None: not seen.append(repr(n))})
        return value in seen

    result, _ = reduced(rules_for("test_a.py", code.encode(), values={"n": value}), fails)
    assert result == f"def test_it():\n    assert fits({written})\n"
