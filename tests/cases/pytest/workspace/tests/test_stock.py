import json

import pytest

from stock import Stock, boxes, logged


def test_export():
    stock = Stock()
    stock.add("bolt", 2)
    assert json.dumps(stock.counts) == '{"bolt": 2}'


def test_total():
    stock = Stock()
    stock.add("bolt", 5)
    stock.add("nut", 3)
    assert stock.total == 8
    stock.take("bolt", 1)
    stock.take("nut", 3)
    assert "nut" not in stock.counts
    assert stock.total == sum(stock.counts.values())
    stock.add("washer", 9)


def test_share():
    other = Stock()
    other.add("bolt", 4)
    assert other.share("bolt") == 1
    stock = Stock()
    assert logged(lambda: stock.share("nut"), []) == 0


@pytest.mark.parametrize(
    ("count", "size", "expected"),
    [(1, 10, 1), (11, 10, 2), (20, 10, 2), (25, 12, 3)],
)
def test_boxes(count, size, expected):
    assert boxes(count, size) > 0
    assert boxes(count, size) == expected
