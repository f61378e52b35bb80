from pathlib import Path

import pytest

from paredown.readers.messages import headed
from paredown.readers.traces import Site


@pytest.mark.parametrize(
    ("said", "message"),
    [
        (
            "Not equal: \nexpected: 3\nactual  : 2\n\nDiff:",
            "Not equal: expected: 3, actual: 2\n\nDiff:",
        ),
        (
            "assertion `left == right` failed\n  left: 1\n right: [2]",
            "assertion `left == right` failed: left: 1, right: [2]",
        ),
        (
            "expect(received).toBe(expected) // Object.is equality\n\nExpected: 1\nReceived: 2",
            "expect(received).toBe(expected): Expected: 1, Received: 2",
        ),
        ("no\nmore\nleft: 1\nright: 2", "no\nmore\nleft: 1\nright: 2"),
    ],
)
def test_the_first_line_says_what_was_compared(said, message):
    assert headed(said, Site(Path("/copy"), Path("/temp"))) == message
