"""Counts and lists, as messages spell them."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def listed(items: Sequence[str], most: int, between: str = ", ") -> str:
    more = len(items) - most
    return between.join(items[:most]) + (f" and {more} more" if more > 0 else "")
