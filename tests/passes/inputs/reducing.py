"""The real search over an input, with a plain function for an oracle."""

from dataclasses import dataclass

from paredown.analysis.observations import Observations
from paredown.core.version import Place, Source, Version
from paredown.passes.inputs import input_rules, input_size
from paredown.search.search import Search
from tests.projects import text


@dataclass
class Reduced:
    files: dict
    asked: list
    """The contents of every candidate, in order."""

    @property
    def text(self):
        [only] = self.files.values()
        return only

    @property
    def texts(self):
        return [content for candidate in self.asked for content in candidate.values()]


def reduce_files(files, fails, seen=None):
    original = Version({path: Source.original(content) for path, content in files.items()})
    assert fails(original.contents)
    asked = []

    def holds(version):
        asked.append(version.contents)
        return fails(version.contents)

    rules = input_rules(original, list(files), seen)
    return Reduced(Search(original, rules, input_size).settled(holds).contents, asked)


def reduce(name, before, fails):
    """`$0` starts a line that is known to fail."""
    marked, failing = as_bytes(before), []
    while (at := marked.find(b"$0")) >= 0 and isinstance(before, str):
        marked = marked.replace(b"$0", b"", 1)
        failing.append(Place(name, (at, marked.index(b"\n", at))))
    seen = Observations(failing=tuple(failing))
    return reduce_files({name: marked}, lambda files: fails(files[name]), seen)


def check(name, before, fails, after, max_calls):
    reduced = reduce(name, before, fails)
    assert reduced.text == as_bytes(after), reduced.text
    assert len(reduced.asked) <= max_calls, len(reduced.asked)
    return reduced


def has(*parts):
    return lambda content: all(part.encode() in content for part in parts)


def as_bytes(content):
    return content if isinstance(content, bytes) else text(content).encode()
