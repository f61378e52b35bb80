"""The statements that give a local variable a value, and which of those values nothing reads."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from paredown.analysis.assignments import targets
from paredown.analysis.keep import pinned_spans
from paredown.analysis.model import Role, Variable
from paredown.analysis.names import names_of
from paredown.analysis.semantics import semantics_of
from paredown.analysis.tokens import tokens_of
from paredown.core.version import Patch, Span
from paredown.syntax.edit import Edit, Nature
from paredown.syntax.parsed import ParsedFile, between, covered_by, enclosing, holds

_DECLARING = re.compile(rb"(?!(?:await )?using |static )(?:[\w$.:\[\]?*& ]|<.*>)*")
_GIVING = re.compile(rb"(?:\s*:[^=\n]+)?\s*(?::?=|<-)\s*")
_BEFORE_A_CALL = re.compile(rb"(?:(?:await|new)\s+)*")
_AFTER_A_CALL = re.compile(rb"(?:\.await|[?;\s])*")


@dataclass(frozen=True)
class Store:
    """A statement that does no more than give one local variable a wholly new value."""

    statement: Node
    name: Node
    head: Span
    """All that stands before the value."""
    declares: bool


class Stores:
    def __init__(self, file: ParsedFile) -> None:
        self._file, self._semantics, names = file, semantics_of(file), names_of(file)
        declared = [(b.node, b.variable, True) for b in names.bindings if b.role is Role.VALUE]
        assigned = [(u.node, u.variable, False) for u in names.references]
        self._of: dict[Variable, list[Store]] = {}
        self._mentions: dict[Variable, list[Node]] = {}
        for name, variable, is_bound in sorted(declared + assigned, key=lambda n: n[0].start_byte):
            if not is_bound:
                self._mentions.setdefault(variable, []).append(name)
            may_store = is_bound or targets(file).get(name)
            if may_store and (store := self._store(name, variable, is_bound)):
                self._of.setdefault(variable, []).append(store)
        self.all = {store: variable for variable, own in self._of.items() for store in own}

    def is_read(self, store: Store) -> bool:
        """Whether any use of its variable could come after it, with no other store between."""
        statement, functions, variable = store.statement, self._semantics.functions, self.all[store]
        function, later = enclosing(statement, *functions), self._later(store)
        around = between(statement, function or self._file.root)
        loops = [node for node in around if self._semantics.is_loop(self._file, node)]

        def may_read(use: Node) -> bool:
            if enclosing(use, *functions) != function:
                return True
            if use.start_byte < statement.end_byte:
                return any(holds(loop, use) for loop in loops)
            before = (
                other.statement for other in later if other.statement.end_byte <= use.start_byte
            )
            return not any(holds(other.parent or other, use) for other in before)

        stored = {other.name for other in self._of[variable]}
        return any(may_read(use) for use in self._mentions.get(variable, ()) if use not in stored)

    def dead(self) -> dict[Store, list[Patch]]:
        """Those of a call's result that nothing reads, with the patches that leave the call."""
        idle = {
            store: None
            for store in self.all
            if self._is_of_a_call(store) and not self.is_read(store)
        }
        found = {}
        for store in sorted(idle, key=lambda store: store.head):
            heir = next(iter(self._later(store)), None)
            mentions = self._mentions.get(self.all[store], ())
            mention = next((n for n in mentions if n.start_byte >= store.statement.end_byte), None)
            is_beside = heir is not None and heir.statement.parent == store.statement.parent
            if not store.declares or mention is None or (heir and is_beside and heir.declares):
                found[store] = [Patch(*store.head)]
            elif heir and is_beside and heir.name == mention and heir not in idle:
                found[store] = [Patch(*store.head), Patch(*heir.head, (store.head,))]
        return found

    def _later(self, store: Store) -> list[Store]:
        return [other for other in self._of[self.all[store]] if other.head > store.head]

    def _store(self, name: Node, variable: Variable, is_bound: bool) -> Store | None:
        file, statement = self._file, self._file.statement_of(name)
        function, scope = enclosing(name, *self._semantics.functions), variable.scope
        if not (scope and scope.parent and holds(function or scope, scope)):
            return None
        if not (function or self._semantics.assigning_declares):  # as a test's bare block may
            return None
        declares = is_bound and not self._semantics.assigning_declares
        before = file.text[statement.start_byte : name.start_byte]
        is_first = _DECLARING.fullmatch(before) if declares else not before
        giving = _GIVING.match(file.text, name.end_byte)
        if not (is_first and giving) or file.blocks_of(statement):
            return None
        return Store(statement, name, (statement.start_byte, giving.end()), declares)

    def _is_of_a_call(self, store: Store) -> bool:
        text, start, end = self._file.text, store.head[1], store.statement.end_byte
        return any(
            _BEFORE_A_CALL.fullmatch(text, start, call.span[0])
            and _AFTER_A_CALL.fullmatch(text, call.span[1], end)
            for call in tokens_of(self._file).calls((start, end))
            if call.names
        )


def dead_stores(file: ParsedFile) -> dict[Store, list[Patch]]:
    return file.fact(_dead)


def _dead(file: ParsedFile) -> dict[Store, list[Patch]]:
    return file.fact(Stores).dead()


def without_newly_dead(before: ParsedFile, file: ParsedFile) -> list[Edit]:
    """For a compiler that may refuse a variable once its last use has gone."""
    old = {before.source.origins[store.name.start_byte] for store in dead_stores(before)}
    is_kept = covered_by(pinned_spans(file))
    return [
        file.rewrite("target", patches, nature=Nature.SAME)
        for store, patches in dead_stores(file).items()
        if file.source.origins[store.name.start_byte] not in old
        if not any(is_kept(patch.start) for patch in patches)
    ]
