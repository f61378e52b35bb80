import unittest

from shop.stock import Stock


class StockTest(unittest.TestCase):
    def test_starts_empty(self):
        self.assertEqual(Stock().total, 0)

    def test_discards(self):
        stock, other = Stock(), Stock()
        other.add("glue", 1)
        stock.add("nails", 3)
        stock.discard("nails")
        self.assertEqual(stock.total, 0)
        self.assertEqual(other.total, 1)

    def test_drops_what_is_empty(self):
        other = Stock()
        other.add("glue", 1)
        stock = Stock()
        stock.add("bolts", 0)
        stock.drop_empty()
        self.assertEqual(stock.counts, {})


if __name__ == "__main__":
    unittest.main()
