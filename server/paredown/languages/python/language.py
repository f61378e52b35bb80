"""Python's table and semantics."""

import builtins
import re
import sys
import warnings
from collections.abc import Iterable

from tree_sitter import Node

from paredown.analysis.model import Binding, Call, CaseTable, Declaration, Reach, Reference
from paredown.analysis.patterns import Pattern, methods
from paredown.analysis.semantics import CodeLanguage, Semantics, binders, fields
from paredown.core.encoding import to_text
from paredown.core.version import Span
from paredown.languages.python import (
    annotations,
    cases,
    collection,
    helpers,
    lookups,
    names,
    pinning,
    rounds,
    shapes,
    signatures,
    substitution,
    tidying,
    variables,
)
from paredown.languages.python.expectation import expected_by_checks
from paredown.languages.python.safeguards import settings_that_guard
from paredown.languages.python.shapes import CLASS, FUNCTION, field
from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile, enclosing

# Any function, since the names that pytest collects can be configured.
_TESTS = """
(class_definition name: (_) @name) @group
(function_definition name: (_) @name) @test
"""
_FIXTURE = re.compile(rb"@[\w.]*fixture\s*(?:\(|#|$)")
_WAITING = re.compile(rb"task_?group|nursery|executor|portal", re.IGNORECASE)
_STATELESS_MODULES = frozenset(
    b"base64 collections copy dataclasses datetime decimal fractions functools hashlib io itertools"
    b" json math operator pprint re statistics string textwrap typing".split()
)
_STATELESS_BUILTINS = re.compile(
    rb"all|any|bytes|bytearray|chr|dict|divmod|enumerate|filter|frozenset|iter|list|map|max"
    rb"|min|next|object|ord|pow|reversed|set|sorted|sum|tuple|zip|\w+(?:Error|Exception)"
)
_STATELESS_CALLS = re.compile(rb"(?:.*\.)?(?:(?:Magic|Async)?Mock|Path|debug|info)")


class Python(Semantics):
    binders = binders(
        value="assignment.left for_statement.left for_in_clause.left named_expression.name"
        " as_pattern.alias type_alias_statement.left",
        parameter="parameters. lambda_parameters.",
        definition="function_definition.name class_definition.name",
    )
    functions = kinds("function_definition lambda")
    scopes = functions | shapes.COMPREHENSIONS | {CLASS}
    assignments = fields("assignment.left augmented_assignment.left delete_statement.")
    variable_declarations = kinds("assignment")
    imports = shapes.IMPORTS
    labels = fields("keyword_argument.name")
    accessors = (b".",)
    hoists = True
    assigning_declares = True
    names_keep_alive = True
    initializers = (b"__init__",)

    checks = Pattern(
        rb"(?:.*\.)?(?:%b|raises|warns|deprecated_call|RaisesGroup)" % shapes.CHECK.pattern,
        rb"(?:self|pytest)\.fail",
    )
    inert = Pattern(
        rb"len|isinstance|issubclass|str|repr|type|bool|int|float|hasattr|getattr|abs|round|id|hash",
        rb"callable|format|print|range|(?:pytest\.)?approx|self\.subTest|subtests\.test",
    )
    weak_references = Pattern(rb"\bweakref\b|def __del__\b")
    prints = Pattern(rb"(?:pprint\.)?p?print|log(?:ging|ger)?\.(?:debug|info)")
    queries = methods(
        "startswith endswith index count keys values items join split strip lower upper replace"
        " format encode decode isoformat"
    )
    outside = Pattern(rb"(?:os|shutil|subprocess|socket|requests|httpx|open|time\.sleep)\b")
    look_ups = Pattern(rb"get")
    constructors = Pattern(rb"(?:.*\.)?[A-Z]\w*")
    scoped = Pattern(rb"(?:.*\.)?patch(?:\.\w+)?")
    handles = Pattern()
    jumps = (b"return", b"break", b"continue", b"raise", b"yield", b"global", b"nonlocal")
    observers = Pattern(
        rb"\b(?:cap(?:sys|fd|log)\w*|recwarn|catch_warnings|assertLogs|redirect_std\w+|tmp_path)\b",
        rb"\b(?:tmpdir|mailoutbox|patch|monkeypatch|mocker)\b|\b(?:os|sys)\.",
    )
    executed_definitions = kinds("decorated_definition class_definition")

    test_query = _TESTS
    test_suffixes = (".py",)
    has_exact_names = True
    loops = fields("for_statement.right while_statement.")
    comprehensions = shapes.COMPREHENSIONS
    set_up = Pattern(rb"(?:async )?def (?:%b)\(self\b" % b"|".join(sorted(shapes.SET_UP)))
    tear_down = Pattern(rb"(?:async )?def (?:tearDown|asyncTearDown|teardown(?:_method)?)\(self\b")
    cleans_up = Pattern(
        rb"(?:async )?def (?:tear_?[dD]own\w*|__(?:a?exit|del)__|pytest_(?:unconfigure"
        rb"|sessionfinish|runtest_teardown|fixture_post_finalizer))\(",
        rb"(?:await )?[\w.]*\b(?:addfinalizer|add\w*Cleanup|enter\w*[cC]ontext|atexit\.register"
        rb"|finalize|callback)\(",
    )
    hands_over = kinds("yield")
    always_runs = kinds("with_statement")
    finishes = Pattern()
    changes_folder = Pattern(rb"chdir|isolated_filesystem|as_cwd")
    patches = Pattern(rb"patch|(?:set|del|put)env")
    patches_member = Pattern(rb"object|dict|multiple|setattr|setitem")
    tripwire = b"assert 0"
    asks_for = rb"(?<![\w\x80-\xff])(?<!def )(?<!class )[\w\x80-\xff]+"
    looks_up = Pattern(rb"""\.(?:module|cls|instance)(?:\.|\s*,\s*["'])(\w+)""")
    # A Django application that the tests share. Each cut of it would cost a new database.
    costly_support = r"(?:^|/)(?:migrations/|(?:models|apps|settings)\.py$)"

    case_passes = (cases.inlined_case, rounds.one_round)
    tidying_passes = (signatures.base_classes, signatures.decorators, tidying.leftovers)
    detail_passes = (helpers.called_once, tidying.small_parts)
    support_passes = (tidying.leftovers,)
    blank_lines_at_top = 2

    mark = '__import__("os").access(PATH, 0) or __import__("io").FileIO(PATH, "a").close();'
    marked_functions = kinds("function_definition")
    marked_branches = kinds(
        "if_statement elif_clause else_clause except_clause for_statement while_statement"
        " case_clause try_statement"
    )
    has_braces = False
    heading = Pattern(rb"from\s+__future__")
    links = Pattern(rb"(?:import|from)\s")
    link_items = kinds("dotted_name aliased_import")
    imports_explicitly = True
    facades = ("__init__",)

    interpreters = (*(() if sys.platform == "win32" else ["python3"]), "python", sys.executable)
    other_interpreters = r"python[\d.]*"
    script_suffixes = (".py",)
    signs = r"^\s*(?:import [\w., ]+$|from \S+ import |raise \w+\(|assert )|:$|\b(?:None|True)\b"

    adjusted = staticmethod(names.adjusted)
    scopes_seen_from = staticmethod(names.scopes_seen_from)
    imported = staticmethod(names.imported)
    narrowed = staticmethod(names.narrowed)
    is_self = staticmethod(names.is_self)
    implied_references = staticmethod(names.implied_references)
    family = staticmethod(names.family)
    is_injected = staticmethod(collection.is_injected)
    is_used_implicitly = staticmethod(collection.is_used_implicitly)
    acts_when_defined = staticmethod(collection.acts_when_defined)
    defines_computed_names = staticmethod(collection.defines_computed_names)
    spare_parts = staticmethod(collection.spare_parts)
    is_docstring = staticmethod(shapes.is_docstring)
    expectation = staticmethod(expected_by_checks)
    other_safeguards = staticmethod(settings_that_guard)
    infeasible = staticmethod(signatures.fixed_parameters)
    pinned = staticmethod(pinning.pinned)
    inlinable = staticmethod(variables.inlinable)
    is_annotation = staticmethod(annotations.is_annotation)
    removal = staticmethod(annotations.removal)
    lookup_tables = staticmethod(lookups.large_tables)
    watching = staticmethod(lookups.watching)

    def member(self, file: ParsedFile, name: Node, found: Reference) -> Reference:
        return names.member_of_self(file, name)

    def value_of(self, binding: Binding) -> Node | None:
        """Only of a plain assignment that is a statement."""
        binder, left = binding.binder, field(binding.binder, "left")
        is_plain = binder.type == "assignment" and left.type in ("identifier", "attribute")
        is_statement = binder.parent is not None and binder.parent.type != "assignment"
        return binder.child_by_field_name("right") if is_plain and is_statement else None

    def may_be_used_unnamed(
        self, file: ParsedFile, binding: Binding, uses: list[Reference]
    ) -> bool:
        return False

    def is_argument_list(self, node: Node) -> bool:
        return node.parent is not None and node.parent.child_by_field_name("arguments") == node

    def reach(self, file: ParsedFile, call: Call) -> Reach:
        if super().reach(file, call) is Reach.NOTHING:
            return Reach.NOTHING
        if _STATELESS_BUILTINS.fullmatch(call.path) or _STATELESS_CALLS.fullmatch(call.path):
            return Reach.OPERANDS
        bindings = names.bindings_of(file, call.names[0]) if call.names else ()
        modules = {names.module_of(file, binding).partition(b".")[0] for binding in bindings}
        return Reach.OPERANDS if modules & _STATELESS_MODULES else Reach.ANYTHING

    def changes_operand(self, file: ParsedFile, token: Node) -> bool:
        """A loop may use up an iterator, and `with` enters its manager."""
        if token.type not in ("for", "with"):
            return token.type in ("await", "yield")
        return token.parent is not None and token.parent.type.endswith("_statement")

    def uses_outcome(self, file: ParsedFile, statement: Node) -> bool:
        """The statement that is expected to raise."""
        block = statement.parent
        if not block or not block.parent or not shapes.expects_error(file, block.parent):
            return False
        return file.items(block)[-1] == statement

    def is_constant(self, value: Node) -> bool:
        return shapes.is_constant(value) or (value.text or b"").startswith(b"range(")

    def is_literal(self, value: Node) -> bool:
        return shapes.is_literal(value)

    def is_standard(self, file: ParsedFile, reference: Reference) -> bool:
        if not reference.bindings:
            return hasattr(builtins, to_text(reference.text))
        return all(collection.is_standard(names.module_of(file, b)) for b in reference.bindings)

    def is_visible_to_runner(self, declaration: Node) -> bool:
        """No runner sees a fixture, or a function that another one defines."""
        marks = (mark.text or b"" for mark in shapes.decorators(declaration))
        return not any(map(_FIXTURE.match, marks)) and not enclosing(declaration, FUNCTION)

    def is_named_as_test(self, name: str) -> bool:
        return name.startswith("test")

    def case_tables(self, file: ParsedFile, node: Node) -> Iterable[CaseTable]:
        return cases.case_tables(file, node) if node.type in (FUNCTION, CLASS) else ()

    def is_transparent(self, file: ParsedFile, statement: Node) -> bool:
        if statement.type == "if_statement":
            return not statement.child_by_field_name("alternative")
        is_plain_with = statement.type == "with_statement" and not shapes.expects_error(
            file, statement
        )
        return is_plain_with or statement.type in self.loops

    def stays_whole(self, file: ParsedFile, node: Node) -> bool:
        return node.type == CLASS or shapes.expects_error(file, node)

    def waits_for_its_block(self, file: ParsedFile, node: Node) -> bool:
        return any(_WAITING.search(shapes.last_name(file, c)) for c in shapes.contexts(file, node))

    def is_idle(self, file: ParsedFile, statement: Node) -> bool:
        if statement.type == "if_statement":
            return b"__main__" in file.text_of(field(statement, "condition"))
        return statement.type == "pass_statement" or shapes.is_docstring(statement)

    def optional_arguments(self, file: ParsedFile, call: Call) -> list[Node]:
        return signatures.optional_arguments(file, call.arguments.parent or call.arguments)

    def unwrapped(self, file: ParsedFile, call: Call) -> list[Span]:
        values = signatures.unwrapped(file, call.arguments.parent or call.arguments)
        return [value.byte_range for value in values]

    def can_stand_for(self, file: ParsedFile, value: Node, use: Node) -> bool:
        return substitution.can_stand_for(value, use)

    def added_suffix(self, name: bytes) -> bytes:
        return b"_MINIMAL" if name.isupper() else b"Minimal" if name[:1].isupper() else b"_minimal"

    def copied_with_test(self, file: ParsedFile, reduced: ParsedFile) -> list[Node]:
        """The tests that are left, and each other statement that has changed, but no import."""
        present = set(map(file.text_of, file.items(file.root)))
        return [
            statement
            for statement in reduced.items(reduced.root)
            if statement.type not in self.imports
            and (reduced.text_of(statement) not in present or shapes.is_test(reduced, statement))
        ]

    def can_be_added_alone(self, declared: Declaration) -> bool:
        """A class comes with `copied_with_test`, since its bases may have changed too."""
        return declared.is_test

    def is_note(self, statement: Node) -> bool:
        return shapes.is_docstring(statement) or annotations.is_bare_declaration(statement)


def _compiles(text: bytes) -> bool:
    """tree-sitter is not enough: it accepts an empty `def`, and a `return` outside one."""
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(text, "<candidate>", "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
    return True


def _string_parts(string: Node) -> tuple[Span, list[Span]]:
    fields = [child.byte_range for child in string.children if child.type == "interpolation"]
    return (string.children[0].end_byte, string.children[-1].start_byte), fields


_TYPE_PARAMETERS = re.compile(
    rb"\b(?:def|class|type) +\w+\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])*+\]"
)
PYTHON = CodeLanguage(
    grammar="python",
    disguise=lambda text: _TYPE_PARAMETERS.sub(lambda found: found[0].replace(b"=", b":"), text),
    suffixes=(".py", ".pyi", ".pyw"),
    aliases=("pypy",),
    blocks=frozenset({"module", "block"}),
    empty_block=b"pass",
    clauses=frozenset({"elif_clause", "else_clause", "except_clause", "finally_clause"}),
    collections=frozenset({"list", "tuple", "set", "dictionary", "concatenated_string"}),
    sequences=frozenset({"list", "set"}),
    lists={
        "argument_list": None,
        "parameters": None,
        "with_clause": None,
        **dict.fromkeys(shapes.IMPORTS, "name"),
    },
    vanish_when_empty=shapes.IMPORTS,
    comma_when_single=frozenset({"tuple"}),
    wrappers=shapes.LOOPS | {"if_statement", "with_statement", "try_statement"},
    operations=frozenset({"binary_operator", "boolean_operator", "conditional_expression"}),
    optional=kinds(
        "decorator function_definition.return_type class_definition.superclasses assignment.type"
        " if_clause"
    ),
    calls=kinds(
        "call attribute subscript await not_operator unary_operator comparison_operator"
        " parenthesized_expression"
    ),
    simplest=b"0",
    strings=frozenset({"string"}),
    string_parts=_string_parts,
    directive=rb"#!|#.*coding[:=]",
    compiles=_compiles,
    semantics=Python(),
)
