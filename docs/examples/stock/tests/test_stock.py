from stock import Shelf, table


def test_table():
    assert table({"tea": Shelf(3, 1, 5)}) == "tea: 3"


def test_order_at_the_minimum():
    shelf = Shelf(count=5, minimum=2, capacity=10)
    shelf.take(3)
    assert shelf.order() == 8
