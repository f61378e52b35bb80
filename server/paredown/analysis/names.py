"""Every use of a name in a file, with the declarations that it may refer to."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from paredown.analysis.model import Binding, Reference, Role, Variable
from paredown.analysis.scopes import scopes_of
from paredown.analysis.semantics import has_scopes, semantics_of
from paredown.analysis.tokens import is_name, tokens_of
from paredown.core.encoding import for_display
from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, covered_by

_LABELS = ("property_identifier", "field_identifier", "statement_identifier")


class NameIndex:
    def __init__(self, file: ParsedFile) -> None:
        self._file, self._semantics = file, semantics_of(file)
        self._tokens, self._scopes = tokens_of(file), scopes_of(file)
        self.bindings = self._scopes.bindings
        self.binding_at = {binding.start: binding for binding in self.bindings}
        self.at = self._plain_references()
        """The references that are plain names, by offset."""
        implied = (*self._in_strings(), *self._semantics.implied_references(file))
        self.references = sorted((*self.at.values(), *implied), key=_start)
        self._uses: dict[Binding, list[Reference]] = defaultdict(list)
        for reference in self.references:
            for binding in reference.bindings:
                self._uses[binding].append(reference)
        self._reference_starts = [reference.start for reference in self.references]
        self._binding_starts = [binding.start for binding in self.bindings]

    def uses(self, binding: Binding) -> list[Reference]:
        return self._uses.get(binding, [])

    def used_in(self, span: Span) -> list[Reference]:
        first, last = (bisect_left(self._reference_starts, at) for at in span)
        return self.references[first:last]

    def bound_in(self, span: Span) -> list[Binding]:
        first, last = (bisect_left(self._binding_starts, at) for at in span)
        return self.bindings[first:last]

    def namesakes(self, binding: Binding) -> list[Binding]:
        """All that may give a value to the uses of a binding, itself included."""
        shared = (other for use in self.uses(binding) for other in use.bindings)
        return list(
            dict.fromkeys([*self._scopes.declared_in(binding.scope, binding.text), *shared])
        )

    def only_value(self, reference: Reference) -> Node | None:
        """What a name stands for, if it is bound once and plainly."""
        is_single = len(reference.bindings) == 1
        return self._semantics.value_of(reference.bindings[0]) if is_single else None

    def _plain_references(self) -> dict[int, Reference]:
        tokens, semantics, found = self._tokens, self._semantics, dict[int, Reference]()
        heads = self._file.nodes(semantics.imports | semantics.packages)
        in_head = covered_by(node.byte_range for node in heads)
        for at, token in enumerate(tokens.all):
            if (
                not is_name(token)
                or (start := token.start_byte) in self.binding_at
                or in_head(start)
            ):
                continue
            if not tokens.is_member(at):
                if not self._is_label(at):
                    found[start] = self._scopes.resolve(token, tokens.text(at))
            elif not tokens.is_member(at - 2) or tokens.text(at - 3) == b"::":
                owner = found.get(tokens.all[at - 2].start_byte)
                if owner and (member := self._member(token, owner)):
                    found[start] = member
        return found

    def _member(self, name: Node, owner: Reference) -> Reference | None:
        """One of `this`, or of a class or module of this file. Other members are not followed."""
        scopes, semantics, text = self._scopes, self._semantics, self._file.text_of(name)
        if semantics.is_self(owner):
            around = scopes.around(name) if semantics.member_scopes else ()
            found = Reference(name, Variable(None, text))
            if body := next((s for s in around if s.type in semantics.member_scopes), None):
                found = scopes.resolve(name, text, body.parent if owner.text == b"super" else body)
            return semantics.member(self._file, name, found)
        binder = owner.bindings[-1].binder if owner.bindings else None
        if not binder or not (body := binder.child_by_field_name("body")):
            return None
        own = [binding for binding in scopes.declared_in(binder, text) if binding.is_member]
        members = own or scopes.declared_in(body, text)
        return Reference(name, members[0].variable, tuple(members)) if members else None

    def _is_label(self, at: int) -> bool:
        """Whether it is a key, a field, or the name of an argument."""
        token = self._tokens.all[at]
        is_keyed = self._tokens.text(at + 1) in (b":", b"=")
        return token.type in _LABELS or (is_keyed and self._semantics.is_label(token))

    def _in_strings(self) -> Iterator[Reference]:
        for string in self._file.nodes(self._file.language.strings):
            for text in self._semantics.names_in_strings.findall(self._file.text_of(string)):
                if (reference := self._scopes.resolve(string, text)).bindings:
                    yield reference


def names_of(file: ParsedFile) -> NameIndex:
    return file.fact(NameIndex)


def left_undefined(file: ParsedFile, gone: Sequence[Span]) -> str | None:
    """A name that would still be used, but no longer declared, once these spans are gone."""
    if not has_scopes(file):
        return None
    names, is_gone = names_of(file), covered_by(with_attributes(file, gone))
    for binding in (binding for span in gone for binding in names.bound_in(span)):
        for use in (use for use in names.uses(binding) if not is_gone(use.start)):
            left = next((other for other in use.bindings if not is_gone(other.start)), None)
            if left is None or _comes_too_late(file, left, use, binding):
                return for_display(binding.text)
    return None


def _comes_too_late(file: ParsedFile, left: Binding, use: Reference, lost: Binding) -> bool:
    """Whether a variable that only assignments declare would be read before the first of them."""
    if lost.is_member or not semantics_of(file).assigning_declares:
        return False
    return lost.start < use.start < left.start and scopes_of(file).innermost(use.node) == lost.scope


def with_attributes(file: ParsedFile, gone: Sequence[Span]) -> list[Span]:
    """The spans, each with the attributes that stand before its item and leave with it."""
    starts = file.fact(_attribute_starts)
    return [(starts.get((start, end), start), end) for start, end in gone]


def _attribute_starts(file: ParsedFile) -> dict[Span, int]:
    items = file.statements if file.language.prefixes else []
    return {item.byte_range: file.language.with_prefixes(item).start_byte for item in items}


def _start(reference: Reference) -> int:
    return reference.start


def definitions_in(file: ParsedFile) -> list[Binding]:
    """Its bindings, without imports and parameters."""
    return [b for b in names_of(file).bindings if b.role in (Role.VALUE, Role.DEFINITION)]
