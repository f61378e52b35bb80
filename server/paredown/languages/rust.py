"""Rust."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath

from tree_sitter import Node

from paredown.analysis.discovery import declarations
from paredown.analysis.model import Binding, CaseTable, Declaration, Reference, Role
from paredown.analysis.names import definitions_in, names_of
from paredown.analysis.patterns import Pattern, methods
from paredown.analysis.scopes import scopes_of
from paredown.analysis.semantics import Semantics, binders, fields
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import is_name, tokens_of
from paredown.core.encoding import to_bytes
from paredown.core.version import Span
from paredown.languages.common import CODE, lists, quoted
from paredown.syntax.edit import Edit, Nature
from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile, covered_by
from paredown.syntax.rewriting import leaving

_TESTS = r"""
(mod_item name: (_) @name body: (_)) @group
((attribute_item) @attribute . [(attribute_item) (line_comment) (block_comment)]* .
 (function_item name: (_) @name) @test
 (#match? @attribute "^#\\[\\s*(\\w+::)*(\\w*test|test_case|test_matrix|quickcheck)\\b"))
"""


_ALL_TESTS = re.compile(
    r"(?:^|/)(?:tests?|benches)/(?!(?:.*/)?src/)|[/_]tests?\.rs$|/test_\w+\.rs$"
)
_FOR_TESTS = Pattern(rb"#\[\s*cfg\s*\(\s*(?:all\s*\(.*)?\btest\b")
_AS_A_TYPE = Pattern(rb"::(?:<|new|with_|builder|from\b|default|[A-Z])| ?[{(]")
_BEFORE_A_TYPE = Pattern(rb"(?:&|&mut |<|-> |for )$")
_CASE_ATTRIBUTE = Pattern(rb"#\[\s*(?:\w+::)?(?:case|test_case)\b")


class Rust(Semantics):
    compiled = True
    binders = binders(
        value="let_declaration.pattern for_expression.pattern let_condition.pattern"
        " match_arm.pattern",
        parameter="parameter.pattern closure_parameters.",
        definition="function_item.name struct_item.name enum_item.name trait_item.name"
        " type_item.name mod_item.name macro_definition.name const_item.name static_item.name",
    )
    scopes = kinds(
        "block declaration_list function_item closure_expression for_expression if_expression"
        " while_expression match_arm"
    )
    member_scopes = kinds("declaration_list field_declaration_list")
    functions = kinds("function_item closure_expression")
    assignments = fields("assignment_expression.left compound_assignment_expr.left")
    variable_declarations = kinds("let_declaration")
    names_keep_alive = True
    imports = kinds("use_declaration")
    extensions = fields("impl_item.type")
    names_in_strings = Pattern(rb"(?<!\{)\{([A-Za-z_]\w*)[:}]")

    checks = Pattern(rb"(?:\w+\.)?(?:debug_)?assert(?![a-z]).*|panic|unreachable")
    inert = Pattern(
        rb"e?print(?:ln)?|dbg|format|matches|json|concat|include_(?:str|bytes)|Some|Ok|Err",
        rb"(?:String|Vec|VecDeque|Box|Rc|Arc|(?:Hash|BTree)(?:Map|Set)|PathBuf|Path|Duration)\..*",
    )
    prints = Pattern(rb"e?print(?:ln)?|dbg")
    queries = methods(
        r"len contains(?:_key)? cloned? copied unwrap\w* expect is_(?:empty|some|none|ok|err) iter"
        r" keys values first chars (?:start|end)s_with as_(?:str|ref|slice|bytes|deref) trim"
        r" to_(?:string|vec|owned) map filter collect sum borrow headers(?:\.get)?"
    )
    outside = Pattern(rb"(?:std\.)?(?:fs|env|thread|process|File)\.")
    look_ups = Pattern(rb"get|count|any|all|find|min|max|last|fold|into")
    checks_only_success = Pattern(rb".*\.is_ok\(\)")
    gives_last_value = True

    test_query = _TESTS
    test_suffixes = (".rs",)
    module_files = ("Cargo.toml",)
    loops = fields("for_expression.value while_expression. loop_expression.")
    framework_uses = Pattern(
        rb"fn main\b|(?:#[^\n]*\s+)*#\[[\w:]*(?:macro_use|allocator|ctor|fixture)"
    )
    counts_on_finishing = Pattern(rb"should_panic|\.times\(")
    literal_names = (b"vec", b"Some", b"Ok")
    changes_folder = Pattern(rb"set_current_dir")
    patches = Pattern(rb"set_var|mock")
    tripwire = b"if true { panic!() }"
    tests_share_files = True
    declaration = b"let %b = %b;"

    mark = "let _ = ::std::fs::create_dir(PATH);"
    marked_functions = kinds("function_item")
    heading = Pattern(rb"#!\[")
    links = Pattern(rb"(?:pub\S*\s+)?use\s|extern\s+crate")
    facades = ("mod", "lib")

    def added_suffix(self, name: bytes) -> bytes:
        return b"_minimal"

    def adjusted(self, file: ParsedFile, binding: Binding) -> Binding | None:
        """Inside a pattern, a capital names a variant."""
        is_inner = binding.role is not Role.IMPORT and binding.node.parent != binding.binder
        return None if is_inner and binding.text[:1].isupper() else binding

    def implied_references(self, file: ParsedFile) -> Iterator[Reference]:
        """`use helpers::x` and `use super::x` may name what this file declares."""
        tokens = tokens_of(file)
        for statement in file.nodes(self.imports):
            block = statement.parent or statement
            from_above = file.text.startswith(b"use super::", statement.start_byte)
            start = block.parent or block if from_above else block
            for at in range(*map(tokens.index, statement.byte_range)):
                if is_name(tokens.all[at]) and (from_above or tokens.text(at - 1) == b"use"):
                    use = scopes_of(file).resolve(tokens.all[at], tokens.text(at), start)
                    if all(binding.binder != statement for binding in use.bindings):
                        yield use

    def may_be_used_unnamed(
        self, file: ParsedFile, binding: Binding, uses: list[Reference]
    ) -> bool:
        """A trait is used by calling its methods. What is never written as a type may be one."""
        if not binding.text[:1].isupper() or binding.text.isupper():
            return not uses
        return not any(
            _AS_A_TYPE.match(file.text, use.node.end_byte)
            or _BEFORE_A_TYPE.search(file.text, max(0, use.start - 40), use.start)
            for use in uses
            if not file.text.endswith((b"dyn ", b"impl ", b": ", b"+ "), 0, use.start)
        )

    def fix_ups(self, before: ParsedFile, after: ParsedFile) -> list[Edit]:
        """`use a::{b}` loses its braces."""
        return [
            after.rewrite("braces", leaving(braces, items[0].byte_range), nature=Nature.SAME)
            for braces in after.nodes(["use_list"])
            if len(items := after.items(braces)) == 1 and items[0].type != "self"
            if after.source.as_it_was(braces.byte_range) != after.text_of(braces)
        ]

    def changes_operand(self, file: ParsedFile, token: Node) -> bool:
        only_lends = token.type == "&" and not file.text.startswith(b"mut", token.end_byte)
        return not only_lends and super().changes_operand(file, token)

    def case_tables(self, file: ParsedFile, node: Node) -> Iterator[CaseTable]:
        """The attributes of rstest and test-case."""
        attributes = _attributes(node) if node.type == "function_item" else []
        if rows := [row for row in attributes if _CASE_ATTRIBUTE.match(file.text_of(row))]:
            yield CaseTable.of(node, rows)

    def territory(self, subject: Subject, path: Sequence[Declaration]) -> list[Span]:
        """In a file of the code under test, only the module of tests."""
        file = subject.file
        if _ALL_TESTS.search(f"/{file.path}") or b"#![cfg(test)]" in file.text or not subject.tests:
            return [(0, len(file.text))]
        modules = [
            d for d in path if _FOR_TESTS.search(file.text, d.found.start, d.node.start_byte)
        ]
        named = [d for d in path if d.found.parts[-1] in ("test", "tests")]
        homes = (modules or named)[:1] or [d for d in declarations(file) if d.is_test]
        return [(home.found.start, home.found.end) for home in homes]

    def acts_only_on_names(self, file: ParsedFile, statement: Node) -> bool:
        """An import, or a macro outside any function."""
        if statement.type in self.imports:
            return True
        inner = (
            statement.named_children[0] if statement.type == "expression_statement" else statement
        )
        in_module = statement.parent is not None and statement.parent.type != "block"
        return in_module and (
            inner.type == "macro_invocation" or statement.type == "empty_statement"
        )

    def wanted_by_neighbours(
        self, file: ParsedFile, paths: Sequence[PurePosixPath], read: Callable[[str], bytes]
    ) -> set[bytes]:
        public = {b.text for b in definitions_in(file) if file.text_of(b.binder).startswith(b"pub")}
        through = re.compile(rb"\b%b::" % re.escape(_module_name(PurePosixPath(file.path))))
        texts = (read(str(path)) for path in paths if path.suffix == ".rs" and public)
        words = (re.findall(rb"[\w\x80-\xff]+", text) for text in texts if through.search(text))
        return public.intersection(chain.from_iterable(words))

    def infeasible(self, subject: Subject) -> Iterator[Node]:
        """Results, the parts of tuples and structs, and the one wildcard that may bring a type."""
        file, names = subject.file, names_of(subject.file)
        for function in file.nodes(["function_item"]):
            body = function.child_by_field_name("body")
            if body and function.child_by_field_name("return_type"):
                yield from file.items(body)[-1:]
        for items in map(file.items, file.nodes(["tuple_expression", "field_initializer_list"])):
            if not any(item.type == "base_field_initializer" for item in items):
                yield from items
        in_import = covered_by(node.byte_range for node in file.nodes(self.imports))
        undeclared = (use for use in names.references if not (use.bindings or in_import(use.start)))
        wildcards = [binding.binder for binding in names.bindings if binding.text == b"*"]
        if len(wildcards) == 1 and any(use.text[:1].isupper() for use in undeclared):
            yield wildcards[0]


def _attributes(item: Node) -> list[Node]:
    found, before = [], item.prev_named_sibling
    while before and (before.is_extra or before.type == "attribute_item"):
        found.append(before)
        before = before.prev_named_sibling
    return found[::-1]


def _module_name(path: PurePosixPath) -> bytes:
    name = {"mod": path.parent.name, "lib": "crate", "main": "crate"}.get(path.stem, path.stem)
    return to_bytes(name)


RUST = replace(
    CODE,
    grammar="rust",
    suffixes=(".rs",),
    blocks=kinds("source_file block declaration_list match_block"),
    heads=kinds("label"),
    shells=kinds("if_expression unsafe_block"),
    prefixes=kinds("attribute_item"),
    clauses=kinds("else_clause"),
    optional=kinds(
        "attribute_item visibility_modifier where_clause mutable_specifier"
        " let_declaration.type function_item.return_type"
    ),
    collections=kinds("array_expression tuple_expression field_initializer_list"),
    sequences=kinds("array_expression"),
    lists=lists(
        "arguments parameters closure_parameters use_list field_declaration_list enum_variant_list"
        " type_parameters type_arguments"
    ),
    vanish_when_empty=kinds("type_parameters"),
    comma_when_single=kinds("tuple_expression"),
    wrappers=kinds("if_expression for_expression while_expression loop_expression unsafe_block"),
    operations=kinds("binary_expression"),
    calls=kinds(
        "call_expression field_expression index_expression unary_expression reference_expression"
        " try_expression await_expression type_cast_expression parenthesized_expression"
    ),
    token_lists=kinds("token_tree"),
    terminator=b";",
    strings=kinds("string_literal raw_string_literal"),
    string_parts=quoted,
    comments=kinds("line_comment block_comment"),
    semantics=Rust(),
)
