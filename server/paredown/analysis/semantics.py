"""What the analysis asks of a language: tables, and hooks for what no table can say.

A language overrides what differs. A call's path is its names joined by dots: `t.Errorf`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from tree_sitter import Node

from paredown.analysis.model import (
    Binding,
    Call,
    CaseTable,
    Declaration,
    Inlinable,
    Reach,
    Reference,
    Role,
    Variable,
)
from paredown.analysis.patterns import Pattern
from paredown.analysis.subject import Pass, Subject
from paredown.core.version import Patch, Source, Span
from paredown.syntax.edit import Edit
from paredown.syntax.language import Language, kinds
from paredown.syntax.parsed import ParsedFile, descendants, enclosing, right_side


def binders(**roles: str) -> Mapping[str, tuple[tuple[str, Role], ...]]:
    """From `value="type.field type.field"` and the like."""
    found: dict[str, tuple[tuple[str, Role], ...]] = {}
    for role, places in roles.items():
        for kind, _, part in (place.partition(".") for place in places.split()):
            found[kind] = (*found.get(kind, ()), (part, Role[role.upper()]))
    return found


def fields(places: str = "") -> Mapping[str, str]:
    """From `"type.field type.field"`."""
    return {kind: part for kind, _, part in (place.partition(".") for place in places.split())}


# Not `check…` or `verify…`: the code under test has such names too.
USUAL_CHECKS = rb"(?:(?:\w+\.)?assert|(?:(?:t|ctx|chai)\.)?expect)(?![a-z]).*"
_NEVER = Pattern()
_CONSTANTS = re.compile(r"(?:\w+_)?string|number|int|float|decimal|true|false|bool|char|rune")
_UNARY = kinds("unary_expression reference_expression await_expression token_tree")
_ARGUMENT_LISTS = kinds("arguments argument_list value_arguments token_tree")


class Semantics:
    """Without `binders` a language has no scopes, and its names are followed by spelling."""

    compiled = False
    """A compiler checks names, arguments and returns, and an import does nothing by itself."""

    # Names

    binders = binders()
    """For each node that declares names: the field or type of the children that hold them."""
    scopes = kinds("")
    member_scopes = kinds("")
    """The bodies of classes and the like."""
    functions = kinds("")
    assignments = fields()
    """With the field of what is written to."""
    variable_declarations = kinds("")
    """The binders that do no more than give a name to a value."""
    imports = kinds("")
    packages = kinds("")
    """Statements that name the file's package."""
    labels = fields()
    """Nodes with a name that refers to nothing, such as that of an argument."""
    extensions = fields()
    """Definitions that add to a type, with the field that names it."""
    accessors: tuple[bytes, ...] = (b".", b"?.", b"::", b":::", b"$")
    hoists = False
    """A local name is in scope before its declaration."""
    assigning_declares = False
    names_in_strings = _NEVER
    overloads = False
    """Functions of one name are told apart by the number of their arguments."""
    initializers: tuple[bytes, ...] = ()
    """The methods that are called by the name of their class."""

    def scope_nodes(self, file: ParsedFile) -> list[Node]:
        return file.nodes(self.scopes)

    def scopes_seen_from(self, node: Node, around: Iterator[Node]) -> Iterator[Node]:
        """Of the scopes around a node, those in which its name is looked up."""
        return around

    def adjusted(self, file: ParsedFile, binding: Binding) -> Binding | None:
        """Corrects what `binders` makes of a name. None if it is not declared there after all."""
        return binding

    def imported(self, file: ParsedFile, statement: Node) -> Iterable[tuple[bytes, Node]] | None:
        """The names that an import binds. None for the last word of each of its items."""
        return None

    def narrowed(
        self, file: ParsedFile, node: Node, bindings: tuple[Binding, ...]
    ) -> tuple[Binding, ...]:
        """Of the namesakes in one scope, those that this use can mean."""
        return bindings

    def is_label(self, name: Node) -> bool:
        """For a name before `:` or `=`: whether it is a key, and refers to nothing."""
        parent = name.parent
        field = self.labels.get(parent.type) if parent else None
        return bool(parent and field and parent.child_by_field_name(field) == name)

    def is_self(self, reference: Reference) -> bool:
        return reference.text in (b"this", b"self", b"super", b"Self")

    def member(self, file: ParsedFile, name: Node, found: Reference) -> Reference:
        """What `this.name` refers to. `found` is what the bare name means in the class around."""
        return found if found.bindings else Reference(name, Variable.member(found.text))

    def implied_references(self, file: ParsedFile) -> Iterable[Reference]:
        """Uses that are no plain names, such as a method that an annotation names by a string."""
        return ()

    def value_of(self, binding: Binding) -> Node | None:
        """What a declaration of one name gives it."""
        binder = binding.binder
        if binder == binding.scope or binder.type in self.loops:
            return None
        return right_side(binder)

    def assigned(self, file: ParsedFile, assignment: Node) -> Node | None:
        """What one of the `assignments` writes to."""
        field = self.assignments[assignment.type]
        return assignment.child_by_field_name(field) if field else assignment.named_children[0]

    def may_be_used_unnamed(
        self, file: ParsedFile, binding: Binding, uses: list[Reference]
    ) -> bool:
        """For an import. It may be a wildcard, or a module that acts as it loads."""
        return not uses

    def fix_ups(self, before: ParsedFile, after: ParsedFile) -> list[Edit]:
        """What must follow an edit for the file to compile. It changes no meaning."""
        return []

    # Calls and effects

    checks = _NEVER
    """The paths of the calls that make a test fail."""
    inert = _NEVER
    """Those of the standard library or the framework that change nothing that a test could see."""
    prints = _NEVER
    weak_references = _NEVER
    """Finds what lets code notice that an object has lost its last name."""
    queries = _NEVER
    """Finds, at the end of a path, the methods of the standard library that only report."""
    look_ups = _NEVER
    """The names of more such, which a test may as well be calling on a client or a cache."""
    outside = _NEVER
    """Matches the calls of a library that may change files, a service or the process, or wait."""
    constructors = Pattern(
        rb"(?:.*\.)?[A-Z]\w*(?:\.(?:new|default|from|builder|of|empty|with\w*))?"
    )
    scoped = _NEVER
    """Calls whose effect ends with the block that they head."""
    handles = Pattern(rb"t|tb|ctx|context|done|err|assert|require|expect|console|jest|vi")
    """The names of the framework's own objects, which carry nothing from one step to the next."""
    jumps: tuple[bytes, ...] = (b"return", b"break", b"continue", b"goto", b"throw")
    checks_only_success = _NEVER
    """Matches statements that make a call for its effect, and check only that it did not fail."""
    observers = _NEVER
    """Finds what lets a test see state that a trace does not, such as captured output."""
    executed_definitions = kinds("")
    """Definitions that run code where they stand."""
    gives_last_value = False
    """A function's last expression is its result."""
    copies_arguments = False
    names_keep_alive = False
    """An object ends as soon as no variable holds it."""

    def is_argument_list(self, node: Node) -> bool:
        return node.type in _ARGUMENT_LISTS

    def reach(self, file: ParsedFile, call: Call) -> Reach:
        """ANYTHING unless it is a call of the standard library or the framework."""
        is_known = self.checks.fullmatch(call.path) or self.inert.fullmatch(call.path)
        return Reach.NOTHING if is_known else Reach.ANYTHING

    def changes_operand(self, file: ParsedFile, token: Node) -> bool:
        """`&x`, `delete x.y`, `<-x` and `await x` can change a value without a call."""
        is_operator = token.type in ("delete", "<-", "&", "await", "yield")
        return is_operator and token.parent is not None and token.parent.type in _UNARY

    def uses_outcome(self, file: ParsedFile, statement: Node) -> bool:
        """Whether what is around a statement takes its value, or checks what it throws."""
        block = statement.parent
        if not (self.gives_last_value and block) or file.text_of(statement).endswith(b";"):
            return False
        return file.items(block)[-1] == statement and bool(enclosing(statement, *self.functions))

    def is_constant(self, value: Node) -> bool:
        return bool(_CONSTANTS.match(value.type))

    def is_literal(self, value: Node) -> bool:
        """Whether it is written out in full, and so the same wherever it stands."""
        return not any("identifier" in node.type for node in descendants(value))

    def is_injected(self, file: ParsedFile, parameter: Binding) -> bool:
        """Whether the runner supplies it from a fixture, which may share state with any other."""
        return False

    def is_standard(self, file: ParsedFile, reference: Reference) -> bool:
        """Whether an imported or undeclared name is known not to be of the code under test."""
        return False

    # Tests

    test_query = ""
    """How tests are declared.

    `@test` or `@group` is the declaration, and they nest as their nodes do. `@name` is an
    identifier and `@title` an expression; `@owner` stands before the name. A `@helper` may declare
    a test whose name holds the title.
    """
    test_suffixes: tuple[str, ...] = ()
    """Those of the files that may hold tests."""
    module_files: tuple[str, ...] = ()
    """The names of the files that mark the folder in which its test runner is started."""
    has_exact_names = False
    """Runs and their reports spell a test's name as its source does, after its module's."""
    compiles_tests_together = False
    """A copy of a test file beside it would clash with it."""
    formats_titles = _NEVER
    """Matches a `@callee` that fills a row's values into the title."""
    loops = fields()
    """With the field of what they go through."""
    comprehensions = kinds("")
    listing = _NEVER
    """Matches the calls that make a list of their arguments."""
    set_up = _NEVER
    tear_down = _NEVER
    cleans_up = _NEVER
    """Matches other statements that clean up after a test, or arrange for that."""
    hands_over = kinds("")
    """Where a fixture lets the test run. What follows is its clean-up."""
    framework_uses = _NEVER
    """Matches the definitions that are in use though nothing names them."""
    always_runs = kinds("")
    """Statements whose block runs exactly once."""
    counts_on_finishing = _NEVER
    """Finds what makes a test pass only if it runs to its end."""
    finishes = Pattern(rb"\b(?:done|resolve|reject|callback|cb|t\.end|\w+\.Done)\b(?!\w*\s*:)")
    """Finds what tells the runner that a test has ended."""
    calls_back_at_once = _NEVER
    """Matches the statements whose callback has returned when they end."""
    expected_first = False
    """In `equal(a, b)`, where neither looks more like it."""
    literal_names: tuple[bytes, ...] = ()
    """Those that may stand in a value that is written out."""
    snapshots_hold_code = False
    selects_case_by_name = False
    """Else by position."""
    changes_folder = Pattern(rb"[cC]hdir")
    """The names of calls that are safeguards whatever their arguments."""
    patches = _NEVER
    """The names of calls that replace what their first argument names."""
    patches_member = _NEVER
    """Likewise for their first two."""
    tripwire = b""
    """A statement that fails, and after which a compiler accepts more code."""
    asks_for = rb"[\w\x80-\xff]+"
    """Matches the words by which a file may ask for a definition in another."""
    looks_up = _NEVER
    """Finds the names in a test's file that a fixture reaches for."""
    costly_support = r"(?!)"
    """Finds the paths of support files that are never reduced, since each cut would be slow."""
    tests_share_files = False
    """Tests may stand in the file of the code that they test."""

    def owner_name(self, owner: Node) -> Node:
        """The name that a run gives to an `@owner`."""
        return owner

    def is_visible_to_runner(self, declaration: Node) -> bool:
        return True

    def is_named_as_test(self, name: str) -> bool:
        return True

    def family(self, file: ParsedFile, group: Node) -> list[Node]:
        """A group, and those of this file from which it inherits, the nearest first."""
        return [group]

    def case_tables(self, file: ParsedFile, node: Node) -> Iterable[CaseTable]:
        """Those by which a node makes cases, other than by being one of the `loops`."""
        return ()

    def is_loop(self, file: ParsedFile, node: Node) -> bool:
        return node.type in self.loops

    def territory(self, subject: Subject, path: Sequence[Declaration]) -> list[Span]:
        """What may be reduced. `path` has the tests that run, and their groups."""
        return [(0, len(subject.file.text))]

    def is_transparent(self, file: ParsedFile, statement: Node) -> bool:
        """Whether the statements in it can be weighed one by one, even away from the failure."""
        return False

    def stays_whole(self, file: ParsedFile, node: Node) -> bool:
        """Whether what follows a failure inside it is needed all the same."""
        return any(child.type in self.member_scopes for child in node.children)

    def waits_for_its_block(self, file: ParsedFile, node: Node) -> bool:
        """Whether its end waits for tasks, which the rest of its block may have to let finish."""
        return False

    def is_docstring(self, statement: Node) -> bool:
        return False

    def is_idle(self, file: ParsedFile, statement: Node) -> bool:
        """Whether it does nothing under a test runner."""
        return self.is_docstring(statement)

    def is_used_implicitly(self, subject: Subject, statement: Node) -> bool:
        """Whether the runner or a framework uses a definition without naming it."""
        file = subject.file
        return bool(
            self.framework_uses.match(file.text, file.language.with_prefixes(statement).start_byte)
        )

    def acts_when_defined(self, subject: Subject, statement: Node) -> bool:
        """Whether a definition may be there for an effect, as a subclass that registers itself."""
        return False

    def defines_computed_names(self, file: ParsedFile, statement: Node) -> bool:
        """Whether all it does is to declare names that the text does not show."""
        return False

    def acts_only_on_names(self, file: ParsedFile, statement: Node) -> bool:
        """Whether the file means the same without it, provided that it still compiles."""
        return self.compiled and statement.type in self.imports

    def spare_parts(
        self, subject: Subject, test: Node, is_dropped: Callable[[int], bool]
    ) -> Iterable[Node]:
        """What a test's signature can do without, once the dropped statements have gone."""
        return ()

    def expectation(self, subject: Subject) -> list[Span] | None:
        """What the failing statement says was expected. None to read it off the `checks`."""
        return None

    def other_safeguards(self, file: ParsedFile) -> Iterable[Node]:
        """Those that are no calls."""
        return ()

    def intact(self, subject: Subject) -> Iterable[tuple[Span, Span]]:
        """Further text that no edit may touch, each with the span that it may leave with."""
        return ()

    def wanted_by_neighbours(
        self, file: ParsedFile, paths: Sequence[PurePosixPath], read: Callable[[str], bytes]
    ) -> set[bytes]:
        """The names that `file` declares, and that the files which are compiled with it use."""
        return set()

    # Passes over tests

    case_passes: tuple[Pass, ...] = ()
    """Its own passes that come before the statements are tried."""
    tidying_passes: tuple[Pass, ...] = ()
    """Those that come after."""
    detail_passes: tuple[Pass, ...] = ()
    """Those that come after variables have been inlined."""
    support_passes: tuple[Pass, ...] = ()
    """Its own passes over a file that a test leans on."""
    variadic = Pattern(rb"of")
    """The names of calls that take any number of arguments."""
    declaration = b""
    """How the variable of a loop is declared without the loop."""
    over_values = Pattern(rb"\s*(?P<variable>[^;]+?)\s+(?:in|:)\s")
    """Matches the head of a loop through the values of a collection, from after its bracket."""
    blank_lines_at_top = 1
    """How many stand between two definitions at the top of a file."""

    def unnamed_imports(self, file: ParsedFile) -> list[Node]:
        """Those that do not say which names they supply, and yet must go with the last of them."""
        return []

    def infeasible(self, subject: Subject) -> Iterable[Node]:
        """The nodes without which the test is sure not to compile, or not to get to its failure."""
        return ()

    def optional_arguments(self, file: ParsedFile, call: Call) -> list[Node] | None:
        """Those that can go without handing others to the wrong parameters. None to guess."""
        return None

    def unwrapped(self, file: ParsedFile, call: Call) -> list[Span] | None:
        """The parts of a call that can take its place. None for an inner call only."""
        return None

    def inlinable(
        self, subject: Subject, binding: Binding, plain: Inlinable | None
    ) -> Inlinable | None:
        """What a name that is bound once stands for. `plain` is what its declaration says."""
        return plain

    def can_stand_for(self, file: ParsedFile, value: Node, use: Node) -> bool | None:
        """Whether it keeps its meaning there, order aside. None to allow only the plainest."""
        return None

    def keeps_its_type(self, file: ParsedFile, declaration: bytes, value: Node) -> bool:
        """Whether a value has by itself the type that a declaration gives it."""
        return False

    def pinned(self, file: ParsedFile, line: int, example: Sequence[str]) -> Source | None:
        """The file in which the test on this line has a `Failure.example` in place of its draws."""
        return None

    def added_suffix(self, name: bytes) -> bytes:
        """For the name of a test or a helper that is added beside its original."""
        return b"Minimal"

    def copied_with_test(self, file: ParsedFile, reduced: ParsedFile) -> list[Node]:
        """The reduced test's statement and its helpers, where no group holds them all."""
        return []

    def can_be_added_alone(self, declared: Declaration) -> bool:
        return True

    # Whole projects

    mark = ""
    """A statement that creates the file or folder PATH, and may run any number of times."""
    mark_prelude = ""
    """What the mark needs, after the heading."""
    marked_functions = kinds("")
    marked_branches = kinds("")
    """Nodes whose blocks are marked too, as is the statement that follows them."""
    has_braces = True
    heading = _NEVER
    """Matches the statements that say what kind of file it is. They come first, and stay."""
    links = _NEVER
    """Matches the statements that only pass names into or out of a file."""
    unnamed_links = Pattern(rb".*\*")
    """Matches those of them that do not say what they bring."""
    link_items = kinds("")
    """The parts of such a statement that can go one by one."""
    imports_explicitly = False
    """A member follows a dot, and any other name is the file's own or is imported."""
    facades: tuple[str, ...] = ()
    """The stems of the files that stand for their folder."""

    def is_note(self, statement: Node) -> bool:
        """Whether it is only there for readers and type checkers."""
        return self.is_docstring(statement)

    def is_annotation(self, node: Node) -> bool:
        """Whether it is a type that nothing looks at in a run."""
        return False

    def removal(self, file: ParsedFile, node: Node) -> Edit:
        return file.removal(node)

    def lookup_tables(self, file: ParsedFile) -> dict[Node, list[Node]]:
        """Large literals whose entries count as run only once they are looked up."""
        return {}

    def watching(self, file: ParsedFile, table: Node, prefix: str, first: int) -> list[Patch]:
        """Patches by which each look-up leaves a mark: the prefix, and a number from `first`."""
        return []

    # Scripts

    interpreters: tuple[str, ...] = ()
    """The programs that run a script, the best first."""
    other_interpreters = r"(?!)"
    """A regular expression for the names of further such programs."""
    loads_by_path = r"(?!)"
    """Captures the name of a file that a script loads from the current directory."""
    script_suffixes: tuple[str, ...] = ()
    signs = ""
    """One for what gives the language away in a text without a name."""

    def is_faithful_script(self, original: bytes, reduced: bytes) -> bool:
        """False if a cut has changed what the rest of a script means."""
        return True


@dataclass(frozen=True, eq=False)
class CodeLanguage(Language):
    """A language of programs."""

    semantics: Semantics = field(default_factory=Semantics)


_NONE = Semantics()


def semantics_for(language: Language) -> Semantics:
    return language.semantics if isinstance(language, CodeLanguage) else _NONE


def semantics_of(file: ParsedFile) -> Semantics:
    return semantics_for(file.language)


def has_scopes(file: ParsedFile) -> bool:
    return bool(semantics_of(file).binders) and file.has_tree
