"""The real search and passes, with a plain function for an oracle, so that no process starts."""

from dataclasses import dataclass

from paredown.analysis.observations import Observations, Strictness
from paredown.core.test_id import TestId
from paredown.core.version import Place, Source, Version
from paredown.languages.python.cases import parametrizations
from paredown.languages.registry import parse
from paredown.passes.rules import FileRules, size, subject_of
from paredown.search.search import Search
from tests.marked import only
from tests.projects import text

PATH = "test_it.py"


@dataclass
class Reduced:
    history: list
    calls: int
    rules: FileRules

    @property
    def source(self):
        return self.history[-1].sources[PATH]


def rules_for(marked, strictness=Strictness.BASELINE, test="test_it", row=None, project="", **seen):
    """`$0` marks each failing statement. `project` is the code under test."""
    marked = marked if isinstance(marked, bytes) else text(marked).encode()
    source = Source.original(marked.replace(b"$0", b""))
    version, file = Version({PATH: source}, (TestId(PATH, test),)), parse(PATH, source)
    lines = [n for n, line in enumerate(marked.splitlines(), 1) if b"$0" in line]
    failing = tuple(Place(PATH, file.statement_on_line(line)) for line in reversed(lines))
    found = parametrizations(subject_of(version, PATH)) if row is not None else []
    case = tuple(Place(PATH, table.rows[row].byte_range) for table in found)
    seen = Observations(failing, case, files_with=only(PATH, project), **seen)
    return FileRules(version, [PATH], seen, strictness)


def reduce(rules, fails):
    search, history, verdicts = Search(rules.original, rules, size), [rules.original], {}
    while True:
        for candidate in search.candidates():
            source = candidate.version.sources[PATH].text
            if source not in verdicts:
                verdicts[source] = fails(source.decode("latin-1"))
            if verdicts[source]:
                search = search.accepted(candidate)
                history.append(candidate.version)
                break
            search = search.rejected(candidate)
        else:
            return Reduced(history, len(verdicts), rules)


def check(before, fails_when, after, max_calls=30, **seen):
    reduced = reduce(rules_for(before, **seen), fails_when)
    assert reduced.source.text == (after if isinstance(after, bytes) else text(after).encode())
    assert reduced.calls <= max_calls


def contains(*parts):
    return lambda source: all(part in source for part in parts)


def calls(*wanted):
    """Runs the test. It "fails" if `spy` gets these arguments, in this order, among others."""

    def fails(source):
        seen, names = [], {}

        def spy(*arguments, **keywords):
            seen.append(arguments[0] if len(arguments) == 1 else (*arguments, *keywords.values()))
            return seen[-1]

        try:
            exec(source, names := {"spy": spy})
            if "TestIt" in names:
                case = names["TestIt"]()
                getattr(case, "setup_method", lambda: None)()
                case.test_it()
            else:
                names["test_it"]()
        except Exception:
            return False
        remaining = iter(seen)
        return all(value in remaining for value in wanted)

    return fails
