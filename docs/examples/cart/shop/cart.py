"""A shopping cart with a bug: a coupon is lost when an item is taken out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    name: str
    cents: int
    quantity: int


class Cart:
    def __init__(self, currency="EUR"):
        self.currency = currency
        self.lines = []
        self.percent_off = 0

    def add(self, name, cents, quantity=1):
        if quantity < 1:
            raise ValueError("quantity must be positive")
        self.lines.append(Line(name, cents, quantity))

    def remove(self, name):
        lines = [line for line in self.lines if line.name != name]
        self.clear()
        self.lines = lines

    def clear(self):
        self.lines = []
        self.percent_off = 0

    def use_coupon(self, percent):
        self.percent_off = percent

    def total(self):
        cents = sum(line.cents * line.quantity for line in self.lines)
        return cents * (100 - self.percent_off) // 100
