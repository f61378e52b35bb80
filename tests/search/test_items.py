"""What the search costs on a plain list."""

import pytest

from paredown.search.items import fewest


@pytest.mark.parametrize(
    ("count", "needed", "most"),
    [
        (2000, {0}, 14),
        (2000, {1999}, 14),
        (2000, {3, 1500}, 30),
        (1_000_000, {777}, 30),
        (300, set(range(280, 300)), 60),
        (120, set(range(0, 120, 2)), 280),
    ],
)
def test_calls_follow_the_needed_items(count, needed, most):
    asked = []

    def holds(numbers):
        asked.append(tuple(numbers))
        return needed <= set(numbers)

    assert fewest(count, holds) == sorted(needed)
    assert len(set(asked)) == len(asked) <= most
