"""The failure in the output of a program about which nothing is known."""

from paredown.core.outcome import Failure, Frame
from paredown.readers.traces import (
    diagnostics,
    go,
    java,
    node,
    python,
    r,
    ruby,
    rust,
    sanitizers,
    suites,
)
from paredown.readers.traces.site import Site

_READERS = (
    sanitizers.read,
    diagnostics.crash,
    suites.pytest,
    suites.jest,
    python.read,
    rust.read,
    go.read,
    java.read,
    node.read,
    ruby.read,
    r.read,
    diagnostics.read,
    sanitizers.undefined_behaviour,
)


def read(text: str, site: Site) -> Failure | None:
    return next(filter(None, (reader(text, site) for reader in _READERS)), None)


def stack(text: str, site: Site) -> tuple[Frame, ...]:
    """What a program printed when a signal asked where it was."""
    if '\n"main" ' in text:  # a JVM lists all its threads
        text = text.partition('\n"main" ')[2].partition("\n\n")[0]
    readers = (python.dumped, go.frames, java.frames, node.frames, ruby.frames)
    return next(filter(None, (reader(text, site) for reader in readers)), ())
