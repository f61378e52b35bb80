"""What a failing check says was expected. Smaller is not better here, so the guards keep it."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from paredown.analysis.cases import entries, tables_of, target_row
from paredown.analysis.layout import layout_of
from paredown.analysis.model import Call
from paredown.analysis.names import names_of
from paredown.analysis.semantics import has_scopes, semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import is_name, tokens_of
from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, all_but, ancestors, enclosing, holds, overlap, within

PLAINLY_EXPECTED = re.compile(rb"(?i)[\w.]*(?:expect|want|golden)\w*")
NAMED_AS_EXPECTED = re.compile(PLAINLY_EXPECTED.pattern + rb"|(?:\w+\.)?(?:exp|out(?:put)?)")
"""Also the names that say so only by the custom of tables of cases."""
_JUST_FAILS = re.compile(
    rb"(?:\w+\.)*(?:[fF]ail(?:f|[A-Z]\w*)?|Fatal(?:f|ln)?|(?:t|tt|tb|b|f|T)\.Errorf?)"
    rb"|panic|unreachable|stop|FAIL"
)
_THROWS = re.compile(rb"(?:raise|throw)\b")
_COMPARISONS = (b"==", b"===", b"!=", b"!==", b"<=", b">=")


def expectation(subject: Subject) -> list[Span]:
    """The parts of the failing statements that say what was expected."""
    return subject.fact(_expectation)


def _expectation(subject: Subject) -> list[Span]:
    if not has_scopes(subject.file):
        return []
    own = semantics_of(subject.file).expectation(subject)
    return _around_checked_values(subject) if own is None else own


def _around_checked_values(subject: Subject) -> list[Span]:
    """All of a failing check but what lies within the brackets of the value that it checks."""
    file, spans = subject.file, []
    around = (
        file.statement_of(n) for failing in subject.failing for n in (failing, *ancestors(failing))
    )
    for statement in dict.fromkeys(node for node in around if node.parent):
        head = file.header(statement)
        is_failing = statement in subject.failing
        names = [d.name_node for d in layout_of(subject).path if holds(statement, d.node)]
        fails_within = any(f != statement and holds(statement, f) for f in subject.failing)
        if names and (fails_within or not is_failing):  # a subtest's stack has its declaration
            continue
        head = (names[-1].end_byte, head[1]) if names else head  # `it("a", () => expect(…))`
        check = _check_in(file, head)
        if (check and just_fails(check)) or fails_outright(file, statement):
            spans += [head, *_condition(file, statement)] if is_failing else []
        elif check and (is_failing or check.span[0] == statement.start_byte):
            spans += _around_actual(file, head, _actual(file, check))
        elif is_failing:  # in the condition of an `if` that is the check
            spans += _verdicts_in(file, statement)
    named = [span for part in spans for span in _definitions(file, part)]
    return [*spans, *named, *_in_rows(subject)] if spans else []


def _verdicts_in(file: ParsedFile, branch: Node) -> Iterator[Span]:
    for inner in (item for block in file.blocks_of(branch) for item in file.items(block)):
        if if_around(inner) in (branch, *branch.named_children) and fails_outright(file, inner):
            yield from (inner.byte_range, *_condition(file, inner))


def _in_rows(subject: Subject) -> Iterator[Span]:
    """The cells that say what the failing case expects."""
    for table in tables_of(subject):
        target = target_row(subject, table)
        for row in (r for r in table.items if r.byte_range == target or len(table.items) == 1):
            cells = entries(subject.file, row)
            named = [cell for key, cell in cells if NAMED_AS_EXPECTED.fullmatch(key)]
            last = [cell for key, cell in cells[1:][-1:] if not key]
            yield from (cell.byte_range for cell in named or last)


def _check_in(file: ParsedFile, span: Span) -> Call | None:
    calls = tokens_of(file).calls(span)
    checks = [call for call in calls if semantics_of(file).checks.fullmatch(call.path)]
    return next((c for c in checks if tokens_of(file).arguments(c)), checks[0] if checks else None)


def just_fails(call: Call) -> bool:
    """Whether it fails whatever its arguments: `t.Error(x)`, as against `assert.Error(t, x)`."""
    return bool(_JUST_FAILS.fullmatch(call.path))


def fails_outright(file: ParsedFile, statement: Node) -> bool:
    """Whether it fails whenever it is reached, so that the `if` around it is the check."""
    calls = tokens_of(file).calls(file.header(statement))
    is_failure = any(call.span[0] == statement.start_byte and just_fails(call) for call in calls)
    return is_failure or bool(_THROWS.match(file.text, statement.start_byte))


def if_around(statement: Node) -> Node | None:
    return enclosing(statement, "if_statement", "if_expression")


def _condition(file: ParsedFile, statement: Node) -> Iterator[Span]:
    """What is expected by the `if` that leads to a statement."""
    branch = if_around(statement)
    if branch and (condition := branch.child_by_field_name("condition")):
        yield branch.children[0].byte_range
        yield from _around_actual(file, condition.byte_range, _compared(file, condition.byte_range))


def _actual(file: ParsedFile, check: Call) -> Span | None:
    if b"snapshot" in check.name and semantics_of(file).snapshots_hold_code:
        return None
    arguments = tokens_of(file).arguments(check)
    given = [
        span
        for span in arguments
        if file.text[slice(*span)] == b"err"
        or not semantics_of(file).handles.fullmatch(file.text, *span)
    ]
    computed = [span for span in given if not _looks_expected(file, span)][:2]
    if not computed:
        return None
    compares = re.search(rb"Equal|Same", check.name) and semantics_of(file).expected_first
    return _compared(file, computed[-1] if compares else computed[0])


def _compared(file: ParsedFile, span: Span) -> Span:
    """Of `a == b`, the side that is not the expected one. Of anything else, all."""
    for token in tokens_of(file).inside(span):
        if file.text_of(token) in _COMPARISONS and not any(
            within(token.byte_range, inner) for inner in _within_brackets(file, span)
        ):
            left, right = (span[0], token.start_byte), (token.end_byte, span[1])
            return right if _looks_expected(file, left) else left
    return span


def _looks_expected(file: ParsedFile, span: Span) -> bool:
    text = file.text[slice(*span)].strip()
    names = (file.text_of(token) for token in tokens_of(file).inside(span) if is_name(token))
    is_written_out = all(name in semantics_of(file).literal_names for name in names)
    return is_written_out or bool(NAMED_AS_EXPECTED.fullmatch(text)) or text.endswith(b".class")


def _around_actual(file: ParsedFile, whole: Span, actual: Span | None) -> list[Span]:
    return all_but(_within_brackets(file, actual) if actual else [], whole)


def _within_brackets(file: ParsedFile, span: Span) -> list[Span]:
    """The arguments of the calls in it, and the statements of its callbacks."""
    calls = tokens_of(file).calls(span)
    inside = [(call.arguments.start_byte + 1, call.arguments.end_byte - 1) for call in calls]
    blocks = (block for block in file.nodes(file.language.blocks) if within(block.byte_range, span))
    return inside + [block.byte_range for block in blocks]


def _definitions(file: ParsedFile, part: Span) -> Iterator[Span]:
    """What an expected value that has a name was set to."""
    names, value_of = names_of(file), semantics_of(file).value_of
    for use in names.used_in(part):
        value = value_of(use.bindings[-1]) if use.bindings else None
        if value and not overlap(value.byte_range, part) and NAMED_AS_EXPECTED.fullmatch(use.text):
            from_inputs = any(
                inner.bindings and value_of(inner.bindings[-1])
                for inner in names.used_in(value.byte_range)
            )
            if not from_inputs:
                yield value.byte_range
