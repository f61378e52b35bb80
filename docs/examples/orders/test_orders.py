import json
from pathlib import Path

from orders import total


def test_every_order_has_a_total():
    for order in json.loads(Path(__file__).with_name("orders.json").read_text()):
        assert total(order) >= 0
