"""Drops a parameter together with its arguments. Functions and calls are matched by name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from paredown.analysis.names import names_of
from paredown.analysis.semantics import has_scopes, semantics_of
from paredown.analysis.signatures import (
    Bracket,
    ByName,
    argument_for,
    parameter_name,
    signatures,
    takes_one_value,
)
from paredown.analysis.subject import Subject
from paredown.syntax.edit import Batch, Edit, Nature, Odds
from paredown.syntax.parsed import ParsedFile


def unused_parameters(subject: Subject) -> Iterator[Batch]:
    """Drops the unused parameters of a test's file, unless a compiler fixes its signatures."""
    if not semantics_of(subject.file).compiled:
        for function in parameter_removals([subject.file]):
            yield Batch("parameters", list(map(as_one, function)), Odds.LIKELY)


def as_one(edits: Sequence[Edit]) -> Edit:
    return edits[0].joined(*edits[1:], kind="with its arguments", nature=Nature.CUT)


def parameter_removals(
    files: Sequence[ParsedFile], only_unused: bool = True
) -> Iterator[list[list[Edit]]]:
    """For each function and each of its parameters, the removals that go together.

    Functions of one name and arity change together, since one may override another.
    """
    functions: dict[tuple[bytes, int], list[Bracket]] = defaultdict(list)
    calls: ByName = defaultdict(list)
    for defined, called in (file.fact(signatures) for file in files):
        for name in defined:
            for function in defined[name]:
                functions[name, len(function.items)].append(function)
        for name in called:
            calls[name] += called[name]
    for (name, arity), alike in functions.items():
        yield [
            [function.file.removal(function.items[at]) for function in alike]
            + [
                c.file.removal(given)
                for c in calls[name]
                if (given := argument_for(c, alike[0], at))
            ]
            for at in range(arity)
            if not only_unused or all(_is_unused(function, at) for function in alike)
        ]


def _is_unused(function: Bracket, at: int) -> bool:
    file, parameter = function.file, function.items[at]
    if has_scopes(file):
        return not any(map(names_of(file).uses, names_of(file).bound_in(parameter.byte_range)))
    if not takes_one_value(file, parameter):
        return False
    name = file.text_of(parameter_name(parameter))
    rest = (function.listed.end_byte, file.statement_of(function.listed).end_byte)
    return not re.compile(rb"(?<![\w.])%b(?![\w\x80-\xff])" % re.escape(name)).search(
        file.text, *rest
    )
