"""The whole search on test files, with a plain function for an oracle."""

import pytest

from paredown.analysis.observations import Strictness
from tests.marked import reduced, rules_for
from tests.oracle import contains
from tests.projects import text


def check(path, before, fails, after, max_calls, **seen):
    result, tried = reduced(rules_for(path, before, **seen), fails)
    assert result == text(after)
    assert len(tried) <= max_calls
    return tried


def test_javascript_keeps_its_groups_its_row_and_what_it_imports():
    check(
        "cart.test.js",
        """
        // Copyright

        /** @jest-environment node */
        import fs from 'fs';
        import tax, { Cart, Order as Bill } from './cart';

        describe('a title that is far too long to be left alone by the pass for strings', () => {
          let cart, bill;

          beforeEach(() => {
            cart = new Cart();
            bill = new Bill(tax);
          });

          it('bills', () => {
            expect(bill.read(fs)).toBe(0);
          });

          it.each([
            { name: 'none', note: 'x', prices: [], expected: [] },
            $1{ name: 'some', note: 'y', prices: [1, 2, 3], expected: [7, 8] },
          ])('adds $name', ({ prices, expected }) => {
            expect(bill).toBeDefined();
            // Fill it.
            cart.addAll(prices);
            $0expect(cart.list()).toEqual(expected);
            cart.pay();
          });
        });
        """,
        contains("new Cart()", "addAll(prices)", "prices: [", "2"),
        """
        /** @jest-environment node */
        import { Cart } from './cart';

        describe('a title that is far too long to be left alone by the pass for strings', () => {
          let cart;

          beforeEach(() => {
            cart = new Cart();
          });

          it.each([
            { name: 'some', prices: [2], expected: [7, 8] },
          ])('adds $name', ({ prices, expected }) => {
            // Fill it.
            cart.addAll(prices);
            expect(cart.list()).toEqual(expected);
          });
        });
        """,
        max_calls=15,
    )


def test_a_table_in_a_template_loses_its_other_lines():
    check(
        "a.test.ts",
        """
        test.each`
          a    | b
          ${1} | ${2}
          $1${3} | ${4}
          ${5} | ${6}
        `('takes $a, and a great many other things that make for a long line', ({ a, b }) => {
          $0expect(f(a)).toBe(b);
        });
        """,
        contains("f(a)"),
        """
        test.each`
          a    | b
          ${3} | ${4}
        `('takes $a, and a great many other things that make for a long line', ({ a, b }) => {
          expect(f(a)).toBe(b);
        });
        """,
        max_calls=1,
    )


GO = """
    //go:build linux

    package cart

    import (
        "fmt"
        "strings"
        "testing"

        "gopkg.in/yaml.v3"
    )

    func shared() {}

    func TestOther(t *testing.T) { yaml.Marshal(strings.ToUpper("")) }

    func TestTotal(t *testing.T) {
        name := "x"
        cart, err := Open()
        if err != nil {
            t.Fatal(err, name)
        }
        id, err := cart.Add(1)
        fmt.Println(id)
        for i, price := range Prices() {
            cart.Tick()
            t.Log(i, price)
        }
        if got := cart.Total(); got != 1 {
            $0t.Errorf("got %d", got)
        }
    }
"""


@pytest.mark.parametrize("strictness", [Strictness.BASELINE, Strictness.FULL])
def test_go_is_never_left_with_an_unused_import_or_variable(strictness):
    # Without a baseline, the loop is one statement that stays whole.
    names, logs = (
        ("", "") if strictness is Strictness.BASELINE else ("i, price := ", "t.Log(i, price)")
    )
    tried = check(
        "cart_test.go",
        GO,
        contains("Open()", "Add(1)", "range Prices()", "Tick"),
        f"""
        //go:build linux

        package cart

        import (
            "testing"
        )

        func shared() {{}}

        func TestTotal(t *testing.T) {{
            cart, _ := Open()
            cart.Add(1)
            for {names}range Prices() {{
                cart.Tick(){logs and chr(10) + 16 * " " + logs}
            }}
            if got := cart.Total(); got != 1 {{
                t.Errorf("got %d", got)
            }}
        }}
        """,
        max_calls=12,
        strictness=strictness,
        wanted={"cart_test.go": frozenset([b"shared"])},
    )
    for code in tried:
        assert ('"fmt"' in code) == ("fmt." in code)
        assert code.count("err") != 1


def test_only_the_test_module_of_a_rust_file_is_reduced():
    code = """
        use std::fmt;

        // Unused, but not the test's.

        pub fn twice(n: u8) -> u8 {
            let spare = [1, 2];
            n + n
        }
    """
    check(
        "src/lib.rs",
        code
        + """
        #[cfg(test)]
        mod tests {
            use super::*;
            use std::collections::{HashMap, HashSet};

            /// Sets.
            #[test]
            fn other() {
                HashSet::new();
            }

            #[test]
            fn doubles() {
                let label = "twice";
                for (n, expected) in [(1, 2), (2, 4), (3, 6), (4, 8)] {
                    $0assert_eq!(twice(n, HashMap::new()), expected, "{label}");
                }
            }
        }
        """,
        contains("super::*", "(3, 6)"),
        code
        + """
        #[cfg(test)]
        mod tests {
            use super::*;
            use std::collections::HashMap;

            #[test]
            fn doubles() {
                let label = "twice";
                let (n, expected) = (3, 6);
                assert_eq!(twice(n, HashMap::new()), expected, "{label}");
            }
        }
        """,
        max_calls=8,
        strictness=Strictness.FULL,
    )


def test_java_keeps_its_package_its_hook_and_its_row():
    check(
        "src/test/java/CartTest.java",
        """
        package shop;

        import static org.junit.jupiter.api.Assertions.assertEquals;
        import static org.junit.jupiter.api.Assertions.assertTrue;

        import java.util.List;
        import org.junit.jupiter.api.Test;

        /**
         * Tests carts.
         */
        class CartTest {
            private Cart cart;

            @BeforeEach
            void setUp() {
                cart = Cart.builder().tax(1).limit(2).build();
            }

            /** Lists. */
            @Test
            void other() {
                assertTrue(List.of().isEmpty());
            }

            @ParameterizedTest
            @CsvSource({"a, 1", $1"b, 2", "c, 3"})
            void totals(String name, int total) {
                Item item = new Item(name);
                cart.add(item);
                $0assertEquals(total, cart.total());
            }
        }
        """,
        contains("limit(2)", "cart.add("),
        """
        package shop;

        import static org.junit.jupiter.api.Assertions.assertEquals;

        class CartTest {
            private Cart cart;

            @BeforeEach
            void setUp() {
                cart = Cart.builder().limit(2).build();
            }

            @ParameterizedTest
            @CsvSource({"b, 2"})
            void totals(String name, int total) {
                cart.add(new Item(name));
                assertEquals(total, cart.total());
            }
        }
        """,
        max_calls=12,
    )


def test_r_loses_named_arguments_and_elements():
    check(
        "test-cart.R",
        """
        spare <- function() 1

        describe("cart", {
          it("other", { spare() })

          it("totals", {
            prices <- c(1, 2, 3)
            expect_true(is.numeric(prices))
            $0expect_equal(total(prices, tax = 1, round = TRUE), c(4, 5, 6, 7))
          })
        })
        """,
        contains("2", "round"),
        """
        describe("cart", {
          it("totals", {
            expect_equal(total(c(2), round = TRUE), c(4, 5, 6, 7))
          })
        })
        """,
        max_calls=12,
    )


def test_rows_that_share_an_object_only_go_from_the_end_without_a_baseline():
    before = """
        test('it', () => {
          const counter = new Counter();
          for (const [step, sum] of [[1, 1], [2, 3], [3, 6], [4, 10], [5, 15]]) {
            $0expect(counter.add(step)).toBe(sum);
          }
        });
    """
    after = before.replace(", [4, 10], [5, 15]", "").replace("$0", "")
    check("a.js", before, contains("[3, 6]"), after, max_calls=5, strictness=Strictness.FULL)


def test_each_call_of_a_helper_that_declares_the_test_is_a_case():
    before = """
        function doubles(n, expected) {
          it(`doubles ${n}`, () => {
            $0expect(twice(n)).toBe(expected);
          });
        }
        doubles([1], [2]);
        doubles([2, 3], [4, 6]);
    """
    after = before.replace("        doubles([1], [2]);\n", "").replace("$0", "")
    check("a.js", before, contains("3"), after, max_calls=3, strictness=Strictness.FULL)


def test_safeguards_snapshots_and_kept_lines_stay_even_with_a_baseline():
    before = """
        jest.mock('child_process');
        test('it', () => {
          process.chdir(dir);
          prepare(); // paredown: keep
          expect(show(1)).toMatchSnapshot();
          other();
          $0expect(show(2)).toMatchSnapshot();
        });
    """
    after = before.replace("          other();\n", "").replace("$0", "")
    check("a.js", before, contains(), after, max_calls=2)


def test_a_go_example_keeps_its_output():
    before = """
        package cart

        func ExampleTotal() {
            Warm()
            fmt.Println(Total())

            // Output:
            // 1
        }
    """
    after = before.replace("            Warm()\n", "")
    check("a_test.go", before, contains("Total())"), after, max_calls=4, test="ExampleTotal")


LONG_FILES = {
    "a.test.js": (
        "const {{ Cart }} = require('./cart');\n",
        "test('{0}', () => {{\n  const cart = new Cart();\n{1}}});\n",
        "  cart.add({0}, [{0}, 0]);\n  expect(cart.total()).toBe({0});\n",
    ),
    "a_test.go": (
        'package a\n\nimport "testing"\n',
        "func Test{0}(t *testing.T) {{\n\tcart := NewCart()\n{1}}}\n",
        "\tcart.Add({0}, []int{{{0}, 0}})\n\tassert.Equal(t, {0}, cart.Total())\n",
    ),
    "tests/a.rs": (
        "use shop::Cart;\n",
        "#[test]\nfn {0}() {{\n    let mut cart = Cart::new();\n{1}}}\n",
        "    cart.add({0}, vec![{0}, 0]);\n    assert_eq!(cart.total(), {0});\n",
    ),
    "test-a.R": (
        "",
        'test_that("{0}", {{\n  cart <- Cart$new()\n{1}}})\n',
        "  cart$add({0}, c({0}, 0))\n  expect_equal(cart$total(), {0})\n",
    ),
}


@pytest.mark.parametrize("path", LONG_FILES)
def test_300_lines_with_a_test_of_20_statements_take_few_candidates(path):
    head, test, pair = LONG_FILES[path]
    others = [test.format(f"N{n}", pair.format(0) * 3) for n in range(30)]
    *earlier, last = "".join(pair.format(n) for n in range(1, 11)).splitlines(keepends=True)
    target = test.format("It", "".join(earlier) + "$0" + last)
    code = "\n".join([head.format(), *others[:15], target, *others[15:]])
    result, tried = reduced(rules_for(path, code.encode()), contains("dd(2,", "dd(5,", "dd(9,"))
    assert code.count("\n") >= 300
    assert result.count("cart") - head.count("cart") == 5
    assert len(tried) <= 30


def test_a_name_that_only_an_attribute_uses_leaves_with_its_item():
    test = "#[test]\nfn it() {\n    $0assert!(f());\n}\n"
    other = 'use std::panic;\n\n#[test]\n#[cfg(panic = "unwind")]\nfn other() {}\n\n'
    check("tests/a.rs", other + test, contains(), test.replace("$0", ""), max_calls=1)


def test_an_import_that_may_be_a_trait_outlasts_the_code_that_names_it():
    imports = "use a::{Buf, Bytes, Read};\n\n"
    other = "#[test]\nfn other() { let a: &dyn Buf = Bytes::new(); Read::read(a); }\n\n"
    test = "#[test]\nfn it() {\n    $0assert!(f().remaining());\n}\n"
    after = "use a::Buf;\n\n" + test.replace("$0", "")
    tried = check("tests/a.rs", imports + other + test, contains("Buf"), after, max_calls=4)
    assert tried[0].startswith("use a::{Buf, Read};\n\n#[test]\nfn it")


def test_a_helper_loses_its_other_checks_at_once_unless_other_files_use_it():
    checks = "".join(f'\tif c.f{n} != 0 {{\n\t\tt.Error("{n}")\n\t}}\n' for n in range(9))
    code = (
        "package a\n\nfunc look(t *testing.T, c Case) {\n%s"
        '\tif c.got != 0 {\n\t\t$0t.Error("got")\n\t}\n}\n\n'
        "func TestIt(t *testing.T) {\n\t$0look(t, Load())\n}\n"
    )
    check("a_test.go", code % checks, contains(), code.replace("$0", "") % "", max_calls=1)
    wanted = {"a_test.go": frozenset([b"look"])}
    unchanged = code.replace("$0", "") % checks
    check("a_test.go", code % checks, contains(), unchanged, max_calls=0, wanted=wanted)


def test_a_loop_that_declares_one_test_is_unrolled():
    check(
        "a.js",
        """
        const flags = ['-a', $1'-b'];
        for (const flag of flags) {
          it(`takes ${flag}`, () => {
            $0expect(parse(flag)).toBe(1);
          });
        }
        """,
        contains("parse(flag)"),
        """
        const flag = '-b';
        it(`takes ${flag}`, () => {
          expect(parse(flag)).toBe(1);
        });
        """,
        max_calls=2,
        strictness=Strictness.FULL,
    )


def test_a_row_of_several_lines_moves_to_the_margin_of_its_loop():
    check(
        "a.js",
        """
        const rows = [
          { flag: '-a' },
          $1{
            flag: '-b',
          },
        ];
        for (const row of rows) {
          it(`takes ${row.flag}`, () => {
            $0expect(parse(row.flag)).toBe(1);
          });
        }
        """,
        contains("parse(row.flag)"),
        """
        const row = {
          flag: '-b',
        };
        it(`takes ${row.flag}`, () => {
          expect(parse(row.flag)).toBe(1);
        });
        """,
        max_calls=2,
        strictness=Strictness.FULL,
    )


@pytest.mark.parametrize(
    "step, stays",
    [("use(rows.next())", False), ("use('break')", False), ("if (use()) continue", True)],
)
def test_only_a_jump_keeps_a_loop_from_being_unrolled(step, stays):
    code = (
        "const flags = ['-a', $1'-b'];\nfor (const flag of flags) {\n"
        f"  {step};\n  it(`takes ${{flag}}`, () => {{\n"
        "    $0expect(parse(flag)).toBe(1);\n  });\n}\n"
    )
    rules = rules_for("a.js", code.encode(), strictness=Strictness.FULL)
    result, _ = reduced(rules, contains("parse(flag)", step))
    assert ("for (" in result) == stays


def test_a_test_that_is_one_expression_keeps_what_it_expects():
    code = "it('a', () => expect(f([%s])).toEqual([3, 4]));\n"
    check("a.js", "$0" + code % "1, 2", contains("2"), code % "2", max_calls=6)


@pytest.mark.parametrize(
    "head", ["const r = { a: 1, out: 2 }", "const { a, out } = { a: 1, out: 2 }", "const [a] = [1]"]
)
def test_no_run_is_spent_on_the_cells_that_a_test_reads(head):
    check_ = "expect(f(r.a)).toBe(r.out)" if "const r" in head else "expect(f(a)).toBe(out)"
    code = f"{head};\nit('a', () => {{\n  $0{check_};\n}});\n"
    check("a.js", code, contains(), code.replace("$0", ""), max_calls=0)


def test_the_rows_of_a_table_that_is_spread_into_another_go_without_a_baseline():
    code = (
        "const some = [%s];\nconst all = [...some%s];\n"
        "it('a', () => {\n  all.forEach((row) => {\n    $0expect(f(row)).toBe(1);\n  });\n});\n"
    )
    after = code.replace("$0", "") % ("'b'", "")
    before = code % ("'a', 'b', 'c'", ", 'd'")
    check("a.js", before, contains("'b'"), after, max_calls=6, strictness=Strictness.FULL)


def test_a_helper_that_holds_a_safeguard_is_still_called():
    before = """
        function isolate() {
          process.chdir(dir);
        }
        test('it', () => {
          isolate();
          $0cleanUp();
        });
    """
    check("a.js", before, contains(), before.replace("$0", ""), max_calls=0)


def test_an_unused_parameter_goes_with_its_arguments():
    code = "function f(%sb) {\n  $0g(b);\n}\nit('a', () => {\n  $0f(%s2);\n});\n"
    after = code.replace("$0", "") % ("", "")
    check("a.js", code % ("a, ", "1, "), contains("2"), after, max_calls=3)
