"""The call that a failing check is about. A regression test keeps it, needed or not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from paredown.analysis.expectation import fails_outright, if_around
from paredown.analysis.graph import reachable
from paredown.analysis.layout import layout_of
from paredown.analysis.model import Call, Reach, Role, Variable
from paredown.analysis.names import names_of
from paredown.analysis.observations import Strictness
from paredown.analysis.semantics import has_scopes, semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of
from paredown.core.version import Span
from paredown.syntax.edit import Edit, Nature
from paredown.syntax.parsed import ParsedFile, covered_by, holds

_WORD = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[\x80-\xff]+")
_BEFORE_A_COMMAND = re.compile(rb"(?:await\s+)?")
_SHORTEST_STEM = 5


@dataclass(frozen=True)
class Act:
    calls: tuple[tuple[Span, Span], ...] = ()
    """The name and the arguments of each such call in the original. Any one of them will do."""

    def is_lost(self, file: ParsedFile, edits: Sequence[Edit]) -> bool:
        """A call that is left without arguments may do nothing, and so counts as lost."""
        now = file.source.now
        if not (left := [(name, now(given)) for old, given in self.calls if (name := now(old))]):
            return False
        cuts = (edit for edit in edits if edit.nature is not Nature.SAME)
        is_gone = covered_by(span for edit in cuts for span in edit.spans)
        insertions = [patch.start for edit in edits for patch in edit.patches if patch.pieces]

        def is_emptied(given: Span | None) -> bool:
            values = [t for t in tokens_of(file).inside(given) if t.is_named] if given else []
            is_refilled = given and any(given[0] < at < given[1] for at in insertions)
            return bool(values) and not is_refilled and all(is_gone(v.start_byte) for v in values)

        return all(is_gone(name[0]) or is_emptied(given) for name, given in left)


def act_of(subject: Subject) -> Act:
    """Of the calls on what an original's failing statement reads: the last that its title names,
    or else the last command. Without a baseline, the slice keeps them all.
    """
    file = subject.file
    if subject.strictness is not Strictness.BASELINE or not (subject.failing and has_scopes(file)):
        return Act()
    tests = [
        (d, f) for d in layout_of(subject).running for f in subject.failing if holds(d.node, f)
    ]
    if not tests:
        return Act()
    (test, failing), semantics = tests[-1], semantics_of(file)
    if fails_outright(file, failing) and (branch := if_around(failing)):
        failing = file.statement_of(branch)
    earlier = [s for s in file.items(failing.parent or failing) if s.end_byte <= failing.start_byte]
    read = reachable(_variables(file, failing), lambda v: _sources(file, v, earlier))
    related = [s for s in earlier if not read.keys().isdisjoint(_variables(file, s))]
    calls = [
        call
        for statement in (*related, failing)
        for call in tokens_of(file).calls(file.header(statement))
        if call.names and semantics.reach(file, call) is Reach.ANYTHING
        if not semantics.constructors.fullmatch(call.path)
    ]
    title = [word.lower() for word in _WORD.findall(test.found.parts[-1].encode(errors="replace"))]
    # An earlier check that later steps follow is about something else.
    steps = [s for s in related if not _is_check(file, s)]
    aside = covered_by(
        s.byte_range
        for s in related
        if steps and s not in steps and s.end_byte <= steps[-1].start_byte
    )
    named = [call for call in calls if _is_named_in(title, call) and not aside(call.span[0])]
    chosen = {call.name for call in named[-1:] or _last_command(file, calls, failing)}
    acts = (call for call in calls if call.name in chosen)
    return Act(tuple((call.names[-1].byte_range, call.arguments.byte_range) for call in acts))


def _variables(file: ParsedFile, statement: Node) -> set[Variable]:
    """Those that it gives or takes. Imports and functions are no objects."""
    names, span = names_of(file), file.header(statement)
    found = [(use.variable, use.role) for use in names.used_in(span) if use.bindings]
    found += [(use.variable, Role.VALUE) for use in names.used_in(span) if use.variable.is_member]
    found += [(binding.variable, binding.role) for binding in names.bound_in(span)]
    tokens, semantics = tokens_of(file), semantics_of(file)
    methods = {Variable.member(call.name) for call in tokens.calls(span)}
    return {
        variable
        for variable, role in found
        if role in (Role.VALUE, Role.PARAMETER) and variable not in methods
        if not semantics.handles.fullmatch(variable.text)
    }


def _sources(file: ParsedFile, variable: Variable, earlier: list[Node]) -> Iterator[Variable]:
    """Those from which it was last given its value."""
    names = names_of(file)
    giving = [
        s for s in earlier if any(b.variable == variable for b in names.bound_in(s.byte_range))
    ]
    for statement in giving[-1:]:
        yield from _variables(file, statement)


def _is_named_in(title: list[bytes], call: Call) -> bool:
    """`remove_item` is named in "removing an item"."""
    words = [word.lower() for word in _WORD.findall(call.name)]
    return bool(words) and all(
        any(said in (word, word + b"s") or _has_stem(said, word) for said in title)
        for word in words
    )


def _has_stem(said: bytes, word: bytes) -> bool:
    return len(word) >= _SHORTEST_STEM and said.startswith(word[:-1])


def _last_command(file: ParsedFile, calls: list[Call], failing: Node) -> list[Call]:
    """A check that hands the code something of its own is itself the act.

    If the set-up makes the last call too, it is nothing special, and any command will do.
    """
    commands = [c for c in calls if _is_command(file, c) and c.span[0] < failing.start_byte]
    if not (commands and _is_check(file, failing)):
        return []

    def given(call: Call) -> set[bytes]:
        inside = tokens_of(file).inside(call.arguments.byte_range)
        return {file.text_of(token) for token in inside if token.is_named}

    act = commands[-1]
    known = given(act) | {file.text_of(name) for name in act.names}
    if not all(given(call) <= known for call in calls if call.span[0] > act.span[1]):
        return []
    return commands if any(call.name == act.name for call in commands[:-1]) else [act]


def _is_command(file: ParsedFile, call: Call) -> bool:
    """Whether it is all of its statement."""
    statement = file.statement_of(call.arguments)
    rest = file.text[call.span[1] : statement.end_byte]
    is_first = _BEFORE_A_COMMAND.fullmatch(file.text, statement.start_byte, call.span[0])
    return bool(is_first and re.fullmatch(rb"(?:\.await|\.unwrap\(\)|[?;\s])*", rest))


def _is_check(file: ParsedFile, statement: Node) -> bool:
    """An `if` may be one too."""
    tokens, checks, head = tokens_of(file), semantics_of(file).checks, file.header(statement)
    has_keyword = any(token.type in ("assert", "if") for token in tokens.inside(head))
    return has_keyword or any(checks.fullmatch(call.path) for call in tokens.calls(head))
