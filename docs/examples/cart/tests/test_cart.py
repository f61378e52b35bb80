"""Tests of the cart, from an empty one to the receipt."""

import json
from dataclasses import asdict

import pytest
from shop.cart import Cart, Line
from shop.receipt import Customer, receipt

PRICES = {"tea": 450, "mug": 1200, "honey": 690}


def filled(*names):
    cart = Cart()
    for name in names:
        cart.add(name, PRICES[name])
    return cart


@pytest.fixture
def regular():
    return Customer("Ada", "Turin")


def test_an_empty_cart_costs_nothing():
    assert Cart().total() == 0


@pytest.mark.parametrize(("quantity", "cents"), [(1, 450), (2, 900), (10, 4500)])
def test_quantities(quantity, cents):
    cart = Cart()
    cart.add("tea", PRICES["tea"], quantity)
    assert cart.total() == cents


def test_a_quantity_must_be_positive():
    with pytest.raises(ValueError, match="positive"):
        Cart().add("tea", 450, quantity=0)


def test_checkout(regular):
    """A regular fills a cart, uses a coupon, changes their mind and pays."""
    assert regular.greeting == "Dear Ada"
    assert regular.city == "Turin"

    cart = Cart()
    assert cart.lines == []
    cart.add("tea", 450, quantity=2)
    cart.add("mug", 1200)
    assert len(cart.lines) == 2
    assert cart.lines[0] == Line("tea", 450, 2)

    saved = json.dumps({"customer": "Ada", "items": ["tea", "mug"]})
    assert json.loads(saved)["items"] == ["tea", "mug"]

    cart.use_coupon(10)
    assert cart.percent_off == 10
    cart.remove("mug")
    assert [line.name for line in cart.lines] == ["tea"]
    assert cart.total() == 810

    text = receipt(cart, regular)
    assert text.startswith("Dear Ada")
    assert "2 x tea" in text
    assert text.endswith("8.10 EUR")


class TestReceipt:
    def test_lists_every_line(self, regular):
        text = receipt(filled("tea", "honey"), regular)
        assert text.splitlines()[1:-1] == ["1 x tea", "1 x honey"]

    def test_lines_can_be_stored(self):
        line = filled("mug").lines[0]
        assert json.loads(json.dumps(asdict(line))) == {"name": "mug", "cents": 1200, "quantity": 1}
