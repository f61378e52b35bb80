"""Statements that keep a test away from real files and services when the user runs it."""

import re

from tree_sitter import Node

from paredown.analysis.layout import Phase, Step, layout_of
from paredown.analysis.model import Binding
from paredown.analysis.names import names_of
from paredown.analysis.semantics import semantics_of
from paredown.analysis.settings import settings_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of
from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, between, enclosing, holds

FOR_GOOD: Span = (-1, -1)
"""An owner that no edit takes away."""

REAL_THINGS = re.compile(
    rb"(?<![a-z])(?:home|userprofile|xdg|tmpdir|dir|root|path|expanduser|url|dsn|database|remove"
    rb"|unlink|rmtree|rmdir|delete|system|subprocess|popen|kill|send|sendmail|smtp|post|requests?"
    rb"|urlopen|httpx|socket|boto3?|fs|child_process|https?|axios|fetch|homedir)(?![a-z])",
    re.IGNORECASE,
)


def safeguards(subject: Subject) -> list[tuple[Span, Span]]:
    """Each safeguard and each mention of what holds one, with the text with which it may go."""
    return subject.fact(_safeguards)


def _safeguards(subject: Subject) -> list[tuple[Span, Span]]:
    file, names, found = subject.file, names_of(subject.file), dict[Node, Span]()
    pending = [*file.fact(_safeguards_in), *settings_of(subject)]
    while pending:
        node = pending.pop()
        step = next((s for s in layout_of(subject).steps if s.overlaps(node.byte_range)), None)
        if node in found or step is None or _comes_too_late(subject, step, node):
            continue
        is_loaded = step.phase is Phase.LOADING and not step.is_open
        if is_loaded or _is_deferred(file, step, node):
            pending += (use.node for b in _declared_by(file, step) for use in names.uses(b))
        if is_loaded and _acts_only_when_used(subject, step, node):
            found[node] = step.node.byte_range
        else:
            found[node] = FOR_GOOD
            pending += (n for n in step.node.named_children if is_loaded and n.type == "decorator")
    return [(node.byte_range, owner) for node, owner in found.items()]


def _declared_by(file: ParsedFile, step: Step) -> list[Binding]:
    inside = names_of(file).bound_in(step.node.byte_range)
    return [b for b in inside if not holds(step.node, b.scope) or not b.scope.parent]


def _acts_only_when_used(subject: Subject, step: Step, node: Node) -> bool:
    """Whether it is a part of another test, or of a helper or a constant that must be named."""
    file = subject.file
    if layout_of(subject).is_other_test(step.node):
        return True
    if semantics_of(file).is_used_implicitly(subject, step.node):
        return False
    is_constant = _declared_by(file, step) and not tokens_of(file).calls(node.byte_range)
    return bool(is_constant) or _is_deferred(file, step, node)


def _is_deferred(file: ParsedFile, step: Step, node: Node) -> bool:
    """Whether it is a part of a function or a class, and so acts only once that is used."""
    semantics = semantics_of(file)
    definitions = semantics.functions | semantics.member_scopes | semantics.executed_definitions
    around = between(node, step.node.parent or step.node)
    return not step.is_open and any(outer.type in definitions for outer in around)


def _comes_too_late(subject: Subject, step: Step, node: Node) -> bool:
    """Whether it follows the failure in its test, or stands in a function that never ran."""
    if step.phase is Phase.TEST:
        test = layout_of(subject).test_around(node)
        own = [failing for failing in subject.failing if test and holds(test, failing)]
        return bool(own) and max(failing.end_byte for failing in own) <= node.start_byte
    function = enclosing(node, *semantics_of(subject.file).functions)
    body = function.child_by_field_name("body") if function else None
    return (
        body is not None and body.type in subject.file.language.blocks and subject.never_ran(body)
    )


def _safeguards_in(file: ParsedFile) -> list[Node]:
    semantics, tokens, found = semantics_of(file), tokens_of(file), []
    for call in tokens.calls((0, len(file.text))):
        count = 2 if semantics.patches_member.fullmatch(call.name) else 1
        patches = count == 2 or semantics.patches.fullmatch(call.name)
        targets = tokens.arguments(call)[:count] if patches else []
        is_real = any(REAL_THINGS.search(file.text, *target) for target in targets)
        if is_real or semantics.changes_folder.fullmatch(call.name):
            found.append(call.arguments.parent or call.arguments)
    return [*found, *semantics.other_safeguards(file)]
