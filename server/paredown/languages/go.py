"""Go, with testify."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from tree_sitter import Node

from paredown.analysis.cases import only, table_over
from paredown.analysis.keep import pinned_spans
from paredown.analysis.model import Binding, CaseTable, Declaration, Reference, Role, Variable
from paredown.analysis.names import definitions_in, names_of
from paredown.analysis.orphans import has_effects
from paredown.analysis.patterns import Pattern, methods
from paredown.analysis.semantics import USUAL_CHECKS, Semantics, binders, fields, semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of
from paredown.core.version import Patch, Source, Span
from paredown.languages.common import CODE, lists
from paredown.syntax.edit import Edit, Nature
from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile, ancestors, covered_by, named_children

_TESTS = r"""
((function_declaration name: (_) @name) @test
 (#match? @name "^(Test|Fuzz|Example)($|[^a-z])") (#not-eq? @name "TestMain"))
((method_declaration
  receiver: (parameter_list (parameter_declaration
    type: [(type_identifier) @owner (pointer_type (type_identifier) @owner)]))
  name: (_) @name parameters: (_) @parameters) @test
 (#match? @name "^Test") (#eq? @parameters "()"))
((call_expression
  function: (selector_expression field: (_) @method)
  arguments: (argument_list . (_) @title . (func_literal) .)) @test
 (#eq? @method "Run"))
((call_expression
  function: (selector_expression) @callee arguments: (argument_list . (_) @title . (_) .)) @test
 (#eq? @callee "t.Run"))
"""


_PRINTED = Pattern(rb"//\s*(?:Unordered o|O)utput:")
_WORD = Pattern(rb"[\w\x80-\xff]+")
_FIELDS_OF_A_SMALL_STRUCT = 4


class Go(Semantics):
    compiled = True
    binders = binders(
        value="short_var_declaration.left var_spec.name const_spec.name range_clause.left"
        " type_switch_statement.alias receive_statement.left",
        parameter="parameter_declaration.name variadic_parameter_declaration.name",
        definition="function_declaration.name type_spec.name type_alias.name",
    )
    scopes = kinds(
        "block statement_list function_declaration method_declaration func_literal function_type"
        " method_elem if_statement for_statement expression_switch_statement"
        " type_switch_statement communication_case"
    )
    member_scopes = kinds("field_declaration_list")
    functions = kinds("function_declaration method_declaration func_literal")
    assignments = fields("assignment_statement.left inc_statement. dec_statement. send_statement.")
    variable_declarations = kinds("short_var_declaration var_spec")
    imports = kinds("import_spec")
    packages = kinds("package_clause")
    extensions = fields("method_declaration.receiver")

    checks = Pattern(
        USUAL_CHECKS,
        rb"(?:require|is|qt|gomega)\..*|(?:g\.)?Expect\b.*|\w+\.(?:Require|Assert)\b.*",
        rb"(?:t|tb|b|f|s|suite)\.(?:Error|Fatal|Fail)\w*|panic",
        rb"(?:s|suite)\.(?:Not?)?(?:Equal\w*|Nil|True|False|Len|Contains|Empty|Zero|Error|Panics)f?",
    )
    inert = Pattern(
        rb"(?:t|tb|(?:s|suite)\.T)\.(?:Log|Logf|Helper|Parallel|Run|Name|TempDir)",
        rb"(?:s|suite)\.T|fmt\.(?:S?[pP]rint|Errorf)\w*",
        rb"(?:strings|strconv|errors|reflect|cmp|math|filepath|utf8)\..*|bytes\.Equal",
        rb"time\.(?:Date|Duration|Unix)|context\.(?:Background|TODO)",
        rb"len|cap|make|new|append|min|max|string|byte|rune|u?int\d*|float\d+",
    )
    prints = Pattern(rb"fmt\.Print\w*|\w+\.Logf?|log\.Print\w*")
    queries = methods(
        r"Len String Error Contains Equal Compare Bytes IsZero Before After Format Unix\w* Header"
        r" Query Result (?:Header|Query)\.(?:Get|Values|Has)"
    )
    outside = Pattern(rb"(?:os|ioutil|exec|net|http|sql|atomic)\.|time\.(?:Sleep|After)")
    look_ups = Pattern(rb"Get|Load|R?(?:L|Unl)ock|Front|Back|(?:Match|Find|ReplaceAll)\w*")
    constructors = Pattern(rb"(?:.*\.)?(?:[nN]ew|[mM]ake)\w*")
    checks_only_success = Pattern(
        rb"(?:if )?(?:_, )?err :?= |if [^{]*\) != nil|.*(?:NoError|Nil\()"
    )

    test_query = _TESTS
    test_suffixes = (".go",)
    module_files = ("go.mod", "go.work")
    compiles_tests_together = True
    loops = fields("for_statement.")
    set_up = Pattern(
        rb"func \([^)]*\) (?:Setup(?:Suite|Test|SubTest)|BeforeTest)\(", rb"func init\("
    )
    tear_down = Pattern(rb"func \([^)]*\) (?:TearDown(?:Suite|Test|SubTest)|AfterTest)\(")
    framework_uses = Pattern(rb"func (?:init|main|TestMain)\(")
    counts_on_finishing = Pattern(rb"recover\(\)|EXPECT\(\)|AssertExpectations", _PRINTED.source)
    calls_back_at_once = Pattern(rb"\w+\.Run\((?!.*\.Parallel\(\))")
    expected_first = True
    selects_case_by_name = True
    patches = Pattern(rb"Setenv")
    tripwire = b"panic(0);"
    variadic = Pattern(rb"append")

    mark = "paredown.Mkdir(PATH, 0700);"
    mark_prelude = '; import paredown "os"'
    marked_functions = kinds("function_declaration method_declaration")
    heading = Pattern(rb"package\s")
    links = Pattern(rb'import\b|(?:[\w.]+\s+)?"[^"]*"$')
    unnamed_links = Pattern(rb"(?:import\s+)?[_.]\s")

    def adjusted(self, file: ParsedFile, binding: Binding) -> Binding | None:
        """`for x = range y` only assigns, and `x := x` is the same `x`."""
        binder = binding.binder
        if binder.type == "short_var_declaration":
            return binding if binder.children[0].text != binder.children[-1].text else None
        may_assign = binder.type in ("range_clause", "receive_statement")
        return None if may_assign and all(c.type != ":=" for c in binder.children) else binding

    def imported(self, file: ParsedFile, statement: Node) -> Iterator[tuple[bytes, Node]]:
        if path := statement.child_by_field_name("path"):
            name = statement.child_by_field_name("name")
            yield file.text_of(name) or _package_name(file, path), name or path

    def is_label(self, name: Node) -> bool:
        """`{a: 1}` uses `a` only in a map."""
        if not name.parent or name.parent.type != "literal_element":
            return False
        kind = _literal_type(name.parent)
        return kind is None or kind.type != "map_type"

    def is_self(self, reference: Reference) -> bool:
        """A method's receiver."""
        return any(
            binding.binder.parent == binding.scope.child_by_field_name("receiver")
            for binding in reference.bindings
        )

    def member(self, file: ParsedFile, name: Node, found: Reference) -> Reference:
        return Reference(name, Variable.member(found.text))

    def value_of(self, binding: Binding) -> Node | None:
        value = None if binding.binder.type == "range_clause" else super().value_of(binding)
        return only(value.named_children) if value and value.type == "expression_list" else value

    def fix_ups(self, before: ParsedFile, after: ParsedFile) -> list[Edit]:
        return _without_the_unused(before, after)

    def owner_name(self, owner: Node) -> Node:
        """That of the test that runs a suite; the suite's own, if another file has that test."""
        made = re.compile(rb"(?:new\(|&)%s\b" % re.escape(owner.text or b""))
        for function in list(ancestors(owner))[-1].named_children:
            name, code = function.child_by_field_name("name"), function.text or b""
            if name and code.startswith(b"func Test") and b"Run(" in code and made.search(code):
                return name
        return owner

    def case_tables(self, file: ParsedFile, node: Node) -> Iterator[CaseTable]:
        for clause in node.named_children if node.type == "for_statement" else ():
            if clause.type == "range_clause":
                yield table_over(file, node, clause.child_by_field_name("right"))

    def acts_only_on_names(self, file: ParsedFile, statement: Node) -> bool:
        """Of the imports only `import .`: the others go with their last use."""
        return file.text.startswith((b". ", b"import . "), statement.start_byte)

    def intact(self, subject: Subject) -> Iterator[tuple[Span, Span]]:
        """The comment with which an example ends."""
        file = subject.file
        for comment in file.comments.values():
            if _PRINTED.match(file.text_of(comment)) and comment.parent:
                example = list(ancestors(comment))[-2:][0]
                yield (comment.start_byte, example.end_byte), example.byte_range

    def wanted_by_neighbours(
        self, file: ParsedFile, paths: Sequence[PurePosixPath], read: Callable[[str], bytes]
    ) -> set[bytes]:
        offered = {b.text for b in definitions_in(file) if b.scope == file.root}
        methods = file.nodes(self.extensions)
        offered |= {file.text_of(method.child_by_field_name("name")) for method in methods}
        folder = PurePosixPath(file.path).parent
        tests = (str(p) for p in paths if p.parent == folder and p.name.endswith("_test.go"))
        return {name for path in tests for name in _free_in(file, path, read(path), offered)}

    def unnamed_imports(self, file: ParsedFile) -> list[Node]:
        return [file.statement_of(b.binder) for b in names_of(file).bindings if b.text == b"."]

    def infeasible(self, subject: Subject) -> Iterator[Node]:
        file = subject.file
        for literal in filter(_lists_all_fields, file.nodes(["literal_value"])):
            yield from file.items(literal)
        for member in file.nodes(["field_declaration"]):
            name = re.escape(file.text_of(member.child_by_field_name("name")))
            if re.search(rb"\.%b\b|\b%b:" % (name, name), file.text):
                yield member

    def can_be_added_alone(self, declared: Declaration) -> bool:
        """A subtest needs its function's table."""
        return declared.parent is None


def _lists_all_fields(literal: Node) -> bool:
    """Whether it is a struct without keys, which must have a value for each field."""
    items, kind = named_children(literal), _literal_type(literal)
    if kind is None or kind.type.endswith(("slice_type", "array_type")):
        return False
    is_mixed = len({item.named_children[0].type for item in items if item.named_children}) > 1
    is_struct = kind.type == "struct_type" or is_mixed or len(items) <= _FIELDS_OF_A_SMALL_STRUCT
    return is_struct and not any(item.type == "keyed_element" for item in items)


def _literal_type(inside: Node) -> Node | None:
    """That of the literal that is, or holds, a node. An inner one may leave it to the outer one."""
    depth = 0
    for outer in (inside, *ancestors(inside)):
        if outer.type == "composite_literal":
            kind = outer.named_children[0]
            for _ in range(depth - 1):
                kind = kind.named_children[-1] if kind.named_children else kind
            return kind
        depth += outer.type == "literal_value"
    return None


def _package_name(file: ParsedFile, path: Node) -> bytes:
    """A package need not be named like its folder: `gopkg.in/yaml.v3`, `go-cmp/v2`."""
    folder = re.sub(rb"[./]v\d+$", b"", file.text_of(path)[1:-1]).rpartition(b"/")[2]
    versioned = file.text_of(path)[1:-1].rpartition(b"/")[2]
    words = re.split(rb"[-.]", folder)
    guesses = [folder, versioned, b"".join(words), b"".join(words[1:]), *reversed(words)]
    original = file.source.unreduced
    used = (g for g in guesses if re.search(rb"(?<![\w./-])%b\.[A-Z]" % re.escape(g), original))
    return next(filter(None, used), folder)


def _free_in(file: ParsedFile, path: str, text: bytes, offered: set[bytes]) -> set[bytes]:
    """Those that another file uses without declaring them."""
    if not (mentioned := offered.intersection(_WORD.findall(text))):
        return set()
    other = ParsedFile(path, Source.original(text), file.language)
    if not other.parses:
        return mentioned
    free = {use.text for use in names_of(other).references if not use.bindings}
    return {name for name in mentioned if name in free or b"." + name + b"(" in text}


def _without_the_unused(before: ParsedFile, file: ParsedFile) -> list[Edit]:
    """What must change in `file` now that imports or variables are no longer used.

    Calls stay, so this changes no meaning. What was unused `before` may be the very failure.
    """
    origins, is_kept = file.source.origins, covered_by(pinned_spans(file))
    old = {before.source.origins[binding.start] for binding in before.fact(_refused)}
    refused = [
        binding
        for binding in file.fact(_refused)
        if origins[binding.start] not in old and not is_kept(binding.start)
    ]
    edits: list[Edit] = []
    for binder in dict.fromkeys(binding.binder for binding in refused):
        idle = [binding for binding in refused if binding.binder == binder]
        edits += _without(file, binder, idle)
    return edits


def _refused(file: ParsedFile) -> list[Binding]:
    """The imports and local variables that nothing reads."""
    names = names_of(file)
    read = {use.variable for use in names.references if not _is_assigned(use)}
    return [
        binding
        for binding in names.bindings
        if binding.text not in (b"_", b".", b"C") and binding.variable not in read
        if binding.role is Role.IMPORT
        or (
            binding.role is Role.VALUE
            and binding.scope != file.root
            and binding.binder.type != "const_spec"
        )
    ]


def _is_assigned(use: Reference) -> bool:
    targets = use.node.parent
    statement = targets.parent if targets else None
    if not statement or statement.type != "assignment_statement":
        return False
    return statement.child_by_field_name("left") == targets and statement.children[1].type == "="


def _without(file: ParsedFile, binder: Node, idle: list[Binding]) -> Iterator[Edit]:
    names = names_of(file)
    variables = {binding.variable for binding in idle}
    for use in (use for use in names.references if use.variable in variables):
        yield file.rewrite("blank", [Patch(*use.node.byte_range, (b"_",))], nature=Nature.SAME)
    rest = [b for b in names.bound_in(binder.byte_range) if b.binder == binder and b not in idle]
    rest = [binding for binding in rest if binding.text != b"_"]
    value = binder.child_by_field_name("right") or binder.child_by_field_name("value")
    statement = file.statement_of(binder)
    is_statement = statement == binder or statement.type.endswith("_declaration")
    is_function = (
        value is not None
        and file.text_of(value).startswith(b"func(")
        and file.text_of(value).endswith(b"}")
    )
    if not rest and is_statement and (is_function or not has_effects(file, binder)):
        yield file.removal(statement, nature=Nature.SAME)
        return
    patches = [Patch(*binding.node.byte_range, (b"_",)) for binding in idle]
    operator = next((child for child in binder.children if child.type == ":="), None)
    if not rest and value and binder.type != "var_spec" and _stands_alone(file, binder, value):
        start = value.prev_sibling if binder.type == "range_clause" else value
        left = binder.child_by_field_name("left") or idle[0].node
        patches = [Patch(left.start_byte, (start or value).start_byte)]
    elif operator and not any(_is_new(file, binding) for binding in rest):
        patches.append(Patch(operator.start_byte, operator.start_byte + 1))
    yield file.rewrite("unused", patches, nature=Nature.SAME)


def _stands_alone(file: ParsedFile, binder: Node, value: Node) -> bool:
    """Whether the right side is valid without the left."""
    if binder.type != "short_var_declaration":
        return True
    only = value.named_children[0]
    calls = tokens_of(file).calls(only.byte_range)
    is_call = value.named_child_count == 1 and only.type == "call_expression"
    return is_call and not semantics_of(file).inert.fullmatch(calls[0].path)


def _is_new(file: ParsedFile, binding: Binding) -> bool:
    variable = binding.variable
    return next(b for b in names_of(file).bindings if b.variable == variable) == binding


_NEW_OF_A_VALUE = re.compile(rb"\bnew\((?!\s*(?:[\[*<]|(?:map|chan|func|struct|interface)\b))")
GO = replace(
    CODE,
    grammar="go",
    disguise=lambda text: _NEW_OF_A_VALUE.sub(b"neW(", text),
    suffixes=(".go",),
    aliases=("golang",),
    blocks=kinds(
        "source_file statement_list import_spec_list var_spec_list field_declaration_list"
    ),
    heads=kinds("package_clause"),
    shells=kinds("block if_statement"),
    clauses=kinds("expression_case type_case communication_case default_case"),
    optional=kinds("if_statement.alternative field_declaration.tag method_elem"),
    collections=kinds("literal_value"),
    sequences=kinds("literal_value"),
    lists=lists("argument_list parameter_list expression_list const_declaration type_declaration"),
    vanish_when_empty=kinds(
        "import_spec_list import_declaration var_spec_list var_declaration const_declaration"
        " type_declaration"
    ),
    wrappers=kinds(
        "if_statement for_statement expression_switch_statement type_switch_statement"
        " select_statement"
    ),
    operations=kinds("binary_expression"),
    calls=kinds(
        "call_expression selector_expression index_expression slice_expression unary_expression"
        " parenthesized_expression type_assertion_expression"
    ),
    strings=kinds("interpreted_string_literal raw_string_literal"),
    directive=rb"(?s)//go:build|// ?\+build|//export |//line |.*#(?:include|cgo)\b",
    semantics=Go(),
)
