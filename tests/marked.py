"""Test files with `$0` on each failing line, and `$1` on the row of the case that runs."""

import re
from pathlib import PurePosixPath

from paredown.analysis.observations import Observations, Strictness
from paredown.core.test_id import TestId
from paredown.core.version import Place, Source, Version
from paredown.languages.registry import parse
from paredown.languages.tests import found_on_line
from paredown.passes.rules import FileRules, size
from paredown.search.search import Search
from tests.projects import text


def rules_for(path, marked, strictness=Strictness.BASELINE, test=None, project="", **seen):
    """`project` is the code under test."""
    marked = marked if isinstance(marked, bytes) else text(marked).encode()
    source = Source.original(re.sub(rb"\$[01]", b"", marked))
    file = parse(path, source)
    lines = [n for n, line in enumerate(marked.splitlines(), 1) if b"$0" in line]
    failing = tuple(Place(path, file.statement_on_line(line)) for line in reversed(lines))
    rows = [len(re.sub(rb"\$[01]", b"", marked[: m.start()])) for m in re.finditer(rb"\$1", marked)]
    case = tuple(Place(path, (at, at + 1)) for at in rows)
    test = test or found_on_line(path, source.text, lines[-1]).name
    version = Version({path: source}, (TestId(path, test),))
    seen = Observations(failing, case, files_with=only(path, project), **seen)
    return FileRules(version, [path], seen, strictness)


def only(path, project):
    file = parse(f"project{PurePosixPath(path).suffix}", Source.original(text(project).encode()))
    return lambda _: [(file, True)]


def reduced(rules, fails=lambda code: True):
    """The result, and the texts that were tried."""
    path, tried = rules.paths[0], {}

    def holds(version):
        code = version.sources[path].text.decode("latin-1")
        return tried.setdefault(code, fails(code))

    best = Search(rules.original, rules, size).settled(holds)
    return best.sources[path].text.decode("latin-1"), list(tried)
