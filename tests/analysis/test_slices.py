"""Without a baseline. Lines that end in `-` are free to go; all others must stay."""

import re

import pytest

from paredown.analysis.keep import Keep
from paredown.analysis.observations import Strictness
from tests.marked import reduced, rules_for
from tests.projects import text

PROJECTS = {
    "js": """
        class Cart { total() { return this.sum; } isBound() { return !!this.data; } }
        export const lookup = (key) => TABLE[key];
        function f(n) { return n; }
        function twice(n) { return 2 * n; }
        function show(n) { return `${n}`; }
    """,
    "go": "package a\nfunc (c *Cart) Total() int { return c.sum }",
    "java": "class Cart { List<Item> getItems() { return items; } }",
    "R": "cheapest <- function(x) min(x)\ntotal <- function(x, n) sum(x) * n",
}
CASES = {
    "a name that is used again.R": """
        test_that("it", {
          limit <- 1
          capped <- function(x) clamp(x, limit)
          $0expect_equal(capped(2), 1)
          limit <- 5 -
          expect_equal(capped(2), 2) -
        })
    """,
    "what a later step needs_test.go": """
        package a
        func TestIt(t *testing.T) {
            codec := New()
            for _, text := range []string{"a", "b"} {
                $0assert.True(t, codec.Takes(text))
                decoded := map[string]int{}
                decoded["a"] = 1
                assert.Equal(t, decoded, codec.Decode(text))
                assert.NotEmpty(t, decoded) -
            }
        }
    """,
    "a case has no next round_test.go": """
        package a
        func TestIt(t *testing.T) {
            codec := New()
            for _, text := range []string{
                "a", -
                $1"b",
            } {
                text := text
                t.Run(text, func(t *testing.T) {
                    $0assert.True(t, codec.Takes(text))
                    assert.Nil(t, codec.Decode(text)) -
                })
            }
        }
    """,
    "calls on the object.js": """
        const { Cart } = require('./cart');
        const { other } = require('./other'); -
        const LIMIT = 3; -
        describe('cart', () => {
          let cart;
          let spare; -
          beforeEach(() => {
            cart = new Cart();
            spare = new Cart(); -
          });
          afterEach(() => {
            cart.close();
            spare.close(); -
          });
          it('other', () => { other(spare, LIMIT); }); -
          it('totals', () => {
            cart.add('a', 100);
            expect(cart.total()).toBe(100); -
            console.log(cart.items); -
            cart.discount(10);
            $0expect(cart.total()).toBe(90);
            cart.pay(); -
          });
          describe('more', () => { beforeEach(() => cart.clear()); it('x', () => {}); }); -
        });
    """,
    "aliases and callbacks.ts": """
        test('it', () => {
          const cart = new Cart();
          const item = cart.items[0];
          const box = [item];
          box[0].price = 3;
          const names: string[] = []; -
          names.push('x'); -
          let seen = 0;
          const listen = () => { seen++; };
          const bus = new Bus();
          bus.on(listen);
          bus.emit('x');
          $0expect([cart.total(), seen]).toEqual([3, 1]);
        });
    """,
    "hidden state.js": """
        import './setup';
        import React from 'react';
        import { lookup, register, logIn, settings, getContext, setRate, size } from './app';
        jest.mock('./db');
        function prepare() { register('b'); }
        test('it', async () => {
          process.env.MODE = 'strict';
          settings.limit = 3;
          const context = getContext();
          context.precision = 2;
          register('a');
          prepare();
          await pause(5);
          const token = logIn();
          expect(setRate(2)).toBe(true);
          expect(size('b')).toBe(1);
          expect(lookup('c')).toBe(2); -
          const found = lookup('d'); -
          expect(found).toBe(3); -
          $0expect(lookup('b')).toBe(1);
        });
    """,
    "a name that is bound again.js": """
        test('it', () => {
          let cart;
          cart = new Cart(); -
          cart.add(1); -
          expect(cart.total()).toBe(1); -
          cart = new Cart();
          cart.add(2);
          $0expect(cart.total()).toBe(2);
        });
    """,
    "calls that only sound like checks.js": """
        test('it', () => {
          let cart = new Cart();
          cart.checkOut();
          cart.expect('refund');
          verifyEmail('a');
          if (LEGACY) cart = new OldCart();
          $0expect(cart.total()).toBe(2);
        });
    """,
    "a failure in a callback.js": """
        test('it', (done) => {
          const bus = new Bus();
          bus.on('x', (event) => {
            $0expect(event).toBe(1);
            done();
          });
          bus.emit('x', 1);
        });
    """,
    "a question whose answer nothing checks.js": """
        test('it', () => {
          const form = new Form();
          const valid = form.isValid();
          expect(form.isBound()).toBe(true); -
          expect(form.clean()).toEqual([]);
          $0expect(form.errors).toEqual([]);
        });
    """,
    "a call that can only be reading hidden state.js": """
        import { count, visit } from './app';
        test('it', () => {
          expect(visit(1)).toBe(true);
          $0expect(count()).toBe(1);
        });
    """,
    "a count of assertions.js": """
        test('it', () => {
          expect.assertions(3);
          expect(f(1)).toBe(1);
          $0expect(f(2)).toBe(2);
          expect(f(3)).toBe(3);
        });
    """,
    "what is meant to throw.js": """
        test('it', () => {
          expect(f(1)).toBe(1); -
          expect(() => {
            $0const parser = make('json');
            parser.feed('}');
          }).toThrow(SyntaxError);
          expect(f(3)).toBe(3); -
        });
    """,
    "earlier snapshots.js": """
        test('it', () => {
          expect(show(1)).toMatchSnapshot();
          expect(show(2)).toBe('2'); -
          $0expect(show(3)).toMatchSnapshot();
          expect(show(4)).toMatchSnapshot(); -
        });
    """,
    "a helper that checks.js": """
        function check(a, b) {
          $0expect(twice(a)).toBe(b);
        }
        test('it', () => {
          check(1, 2); -
          $0check(2, 4);
          check(3, 6); -
        });
    """,
    "other rows.js": """
        const big = 9; -
        test.each([
          [1, big], -
          $1[2, 4],
        ])('twice %i', (a, b) => {
          $0expect(twice(a)).toBe(b);
        });
    """,
    "a table and subtests.go": """
        package cart
        import (
            "strings" -
            "testing"
            _ "example.com/driver"
        )
        func init() { Register("x") }
        func TestOther(t *testing.T) { strings.ToUpper("") } -
        func TestTotal(t *testing.T) {
            t.Setenv("MODE", "strict")
            t.Run("first", func(t *testing.T) { Reset() }) -
            tests := []struct{ name string; want int }{
                {name: "none", want: 0}, -
                $1{name: "some", want: 1},
            }
            for _, tt := range tests {
                t.Run(tt.name, func(t *testing.T) {
                    t.Parallel() -
                    cart, err := Open("a")
                    if err != nil { t.Fatal(err) } -
                    err = Enable("b")
                    var n int
                    Fill(&n)
                    cart.Add(n)
                    if cart.Len() != 1 { t.Error("len") } -
                    if got := cart.Total(); got != tt.want {
                        $0t.Errorf("got %d", got)
                    }
                    cart.Pay() -
                })
            }
        }
    """,
    "a suite.go": """
        package cart
        type CartSuite struct { suite.Suite; cart, spare *Cart }
        func (s *CartSuite) SetupTest() {
            s.cart = NewCart()
            s.spare = NewCart() -
        }
        func (s *CartSuite) fill() { s.cart.Add(1) }
        func (s *CartSuite) spoil() { s.spare.Add(1) } -
        func (s *CartSuite) TestOther() { s.spoil(); s.Equal(1, s.spare.Total()) } -
        func (s *CartSuite) TestTotal() {
            s.Equal(0, s.cart.Total()) -
            s.fill()
            $0s.Equal(1, s.cart.Total())
        }
        func TestCart(t *testing.T) { suite.Run(t, new(CartSuite)) }
    """,
    "methods that nothing names.go": """
        package cart
        type fake struct{}
        func (fake) Price() int { return 1 }
        type other struct{} -
        func (other) Price() int { return 2 } -
        func TestTotal(t *testing.T) {
            $0assert.Equal(t, 1, Total(fake{}))
        }
    """,
    "tests/macros.rs": """
        use shop::Cart; -
        struct Fake;
        impl Pricer for Fake { fn price(&self) -> u8 { 1 } }
        fn spare() -> Cart { Cart::new() } -
        #[test] -
        fn other() { spare(); } -
        #[test]
        fn totals() -> Result<(), Error> {
            let label = "total";
            let mut cart = Cart::with(Fake);
            assert!(cart.is_empty()); -
            assert_eq!(cart.push(1), 1);
            shop::register("a").unwrap();
            $0assert_eq!(cart.total()?, 1, "{label}");
            cart.pay(); -
            Ok(())
        }
    """,
    "tests/a panic that is expected.rs": """
        #[test]
        #[should_panic(expected = "empty")]
        fn pops() {
            $0let mut stack = Stack::new();
            stack.pop();
        }
    """,
    "FieldsAndHooks.java": """
        package shop;
        class CartTest extends Base {
            @Rule public Timeout timeout = Timeout.seconds(1);
            private Cart cart;
            private Cart spare; -
            private static final int PRICE = 3;
            @BeforeEach void setUp() {
                this.cart = new Cart();
                spare = new Cart(); -
                inherited = 1;
            }
            @Override protected int limit() { return 1; }
            private int total() { return cart.total(); }
            @Test void other() { spare.add(1); } -
            @Nested class Other { @Test void x() {} } -
            @Nested class Filled {
                @BeforeEach void fill() { cart.add(PRICE); }
                @ParameterizedTest @MethodSource void totals(int n) {
                    assertEquals(1, cart.getItems().size()); -
                    assertEquals(1, cart.getAndClear());
                    int total = total();
                    $0assertEquals(n, total);
                }
                static Stream<Integer> totals() { return numbers(); }
                static Stream<Integer> unused() { return numbers(); } -
            }
        }
    """,
    "tests/a failure in a type of the test's own.rs": """
        #[test]
        fn forwards() {
            struct Special;
            impl Sink for Special {
                fn flush(&self) {}
                fn put(&self) {
                    $0unreachable!("special");
                }
            }
            $0fill(Special);
        }
    """,
    "jumps, branches and init.go": """
        package a
        import "strings" -
        var names = []*entry{{"a"}} -
        func init() { -
            for _, e := range names { e.text = strings.ToUpper(e.text) } -
        } -
        func TestIt(t *testing.T) {
            got, err := Parse("a")
            if got == nil { t.Error("none"); return } -
            if err != nil { assert.True(t, wanted); return }
            switch got.kind {
            case 1:
                $0assert.Equal(t, 1, got.n)
                assert.Equal(t, 1, got.m)
            default:
                t.Error("kind")
            }
        }
    """,
    "Lambda.java": """
        class ParserTest {
            private final Parser parser = new Parser();
            @Test void refuses() {
                $0assertThrows(Refusal.class, () -> parser.parse("}"));
            }
        }
    """,
    "values.R": """
        library(shop)
        prices <- c(1, 2)
        spare <- function() 1 -
        test_that("other", { spare() }) -
        test_that("it", {
          set.seed(1)
          withr::local_options(digits = 3)
          expect_equal(cheapest(c(5, 6)), 5) -
          names(prices) <- c("a", "b")
          cart <- Cart$new()
          expect_true(cart$add(1))
          x <- total(3, 1) -
          expect_equal(x, 3) -
          x <- total(prices, cart)
          $0expect_equal(x, 4)
          expect_true(TRUE) -
        })
    """,
    "Kotlin.kt": """
        class CartTest {
            private val cart = Cart()
            private val spare = Cart() -
            @Test -
            fun other() { -
                spare.add(1) -
            } -
            @Test
            fun `totals up`() {
                cart.add(1)
                assertEquals(1, cart.size()) -
                $0assertEquals(1, cart.total())
            }
        }
    """,
    "googletest.cc": """
        #include "cart.h"
        namespace {
        int Spare() { return 1; } -
        class CartTest : public testing::Test { protected: Cart cart; };
        TEST(Other, One) { EXPECT_EQ(Spare(), 1); } -
        TEST_F(CartTest, Totals) {
          int price = 3;
          int other = 4; -
          cart.Add(price);
          $0EXPECT_EQ(cart.Total(), 3);
          EXPECT_EQ(other, 4); -
        }
        }
    """,
}


@pytest.mark.parametrize("path", CASES)
def test_what_could_bear_on_the_failure_stays(path):
    marked = text(CASES[path])
    source, project = (
        re.sub(r"(?m) -$", "", marked).encode(),
        PROJECTS.get(path.rpartition(".")[2], ""),
    )
    rules = rules_for(path, source, Strictness.FULL, project=project)
    file, keep_set = rules.subject(rules.original, path).file, rules.keep_sets[path]

    def stays(at):
        return keep_set.firmest(file, [(at, at + 1)]) is Keep.SLICE

    assert file.parses
    lines = [
        line.decode() + ("" if stays(start + len(line) - len(line.lstrip())) else " -")
        for start, line in zip(file.line_starts, file.text.splitlines(), strict=False)
    ]
    assert "\n".join([*lines, ""]) == re.sub(r"\$[01]", "", marked)


def test_a_dot_import_of_go_leaves_with_the_tests_that_needed_it():
    code = """
        package a
        import . "needed"
        import . "spare"
        func TestOther(t *testing.T) { Spare() }
        func TestIt(t *testing.T) {
            $0Needed()
        }
    """
    result, _ = reduced(
        rules_for("a_test.go", code, Strictness.FULL),
        lambda code: "needed" in code and ("spare" in code) == ("Spare" in code),
    )
    assert "spare" not in result.lower()
