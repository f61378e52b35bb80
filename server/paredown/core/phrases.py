"""Counts and lists, as messages spell them."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def listed(items: Sequence[str], most: int, between: str = ", ") -> str:
    more = len(items) - most
    return between.join(items[:most]) + f" and {more} more" * (more > 0)
