from prices import total


def test_the_least_order_gets_its_discount():
    assert total([20, 30], "TEA10") == 45
