"""JavaScript and TypeScript, with Jest, Vitest, node:test, Mocha and Playwright Test."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from paredown.analysis.cases import entries, lines_in, only, table_over, tables_of
from paredown.analysis.model import Binding, CaseTable, Role
from paredown.analysis.patterns import Pattern, methods
from paredown.analysis.safeguards import REAL_THINGS
from paredown.analysis.semantics import USUAL_CHECKS, Semantics, binders, fields
from paredown.analysis.stores import without_newly_dead
from paredown.analysis.subject import Subject
from paredown.languages.common import CODE, lists, quoted
from paredown.syntax.edit import Edit
from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile, enclosing, named_children

_MODIFIER = (
    r"only|skip|todo|each|for|concurrent|sequential|shuffle|failing|fails|skipIf|runIf"
    r"|serial|parallel|fixme|fail"
)
_MODIFIED = rf"($|\\s*\\.({_MODIFIER})\\b)"
_TESTS = rf"""
((call_expression function: (_) @callee arguments: (arguments . (_) @title (_))) @test
 (#match? @callee "^[fx]?(it|test|specify){_MODIFIED}"))
((call_expression
  function: (member_expression property: (_) @method)
  arguments: (arguments . (_) @title [(arrow_function) (function_expression)])) @test
 (#any-of? @method "test" "it"))
((call_expression function: (_) @callee arguments: (arguments . (_) @title (_))) @group
 (#match? @callee "^(\\w+\\.)?[fx]?(describe|suite){_MODIFIED}"))
((call_expression function: (_) @callee
  arguments: (arguments . (_) @title [(arrow_function) (function_expression)])) @group
 (#match? @callee "^x?context{_MODIFIED}"))
(expression_statement
 ((call_expression function: (identifier) @helper
   arguments: (arguments . (string) @title (_))) @test
  (#match? @helper "^(it|test)[A-Z]")))
"""


_REQUIRED = Pattern(rb"(?:require|await import)\s*\([^()]*\)(?:\.\w+)*$")
_HOOK = rb"\((?:async )?(?:function|\()"
_CONDITION = Pattern(rb"test\.(?:skip|fixme|fail)\(")
_EACH = Pattern(rb".*\.(?:each|for)\s*$")
_FOR_EACH = Pattern(rb".*\.(?:forEach|map)\s*$")


class JavaScript(Semantics):
    binders = binders(
        value="variable_declarator.name for_in_statement.left catch_clause.parameter",
        parameter="formal_parameters. arrow_function.parameter",
        definition="function_declaration.name generator_function_declaration.name"
        " class_declaration.name abstract_class_declaration.name interface_declaration.name"
        " type_alias_declaration.name enum_declaration.name",
    )
    functions = kinds(
        "arrow_function function_expression function_declaration method_definition"
        " generator_function generator_function_declaration"
    )
    scopes = functions | kinds("statement_block for_statement for_in_statement catch_clause")
    member_scopes = kinds("class_body interface_body enum_body")
    assignments = fields(
        "assignment_expression.left augmented_assignment_expression.left update_expression.argument"
    )
    variable_declarations = kinds("variable_declarator")
    imports = kinds("import_statement")
    hoists = True
    initializers = (b"constructor",)

    checks = Pattern(
        USUAL_CHECKS, rb".*\.should\b.*|(?:t\.)?(?:ok|fail|\w*[eE]qual|throws|rejects)"
    )
    inert = Pattern(
        rb"(?:console|JSON|Math|Number|String|Array|Buffer|Symbol|BigInt|path)(?:\.\w+)*",
        rb"Object\.(?:keys|values|entries|fromEntries|create)|Promise\.(?:resolve|reject)",
        rb"Map|Set|Date|RegExp|URL|\w*Error|Uint\d+Array|parse(?:Int|Float)|structuredClone",
        rb"(?:jest|vi|(?:t\.)?mock)\.fn.*|sinon\.fake|t\.(?:test|diagnostic)",
    )
    prints = Pattern(rb"console\.\w+|t\.diagnostic")
    queries = methods(
        r"has includes (?:lastI|i)ndexOf entries keys values at slice concat join split map filter"
        r" find\w* some every reduce forEach flat(?:Map)? trim\w* pad(?:Start|End) repeat match"
        r" replace(?:All)? (?:start|end)sWith substring char(?:Code)?At hasOwnProperty getTime"
        r" to(?:\w*String|JSON|Fixed|\w+Case|Sorted) (?:headers|searchParams)\.get\w*"
    )
    outside = Pattern(
        rb"(?:fetch|axios|request|supertest|fs|https?|net|process|\w+Storage|document|window)\b",
        rb"exec|spawn|set(?:Timeout|Interval)",
    )
    look_ups = Pattern(rb"get|test")
    checks_only_success = Pattern(rb".*(?:[dD]oesNot(?:Throw|Reject)|not\.toThrow)")

    test_query = _TESTS
    test_suffixes = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
    module_files = ("package.json",)
    formats_titles = Pattern(rb"[\w$.\s]*?(?:\(.*\)\s*)?\.(?:each|for)\b")
    loops = fields("for_in_statement.right for_statement. while_statement. do_statement.")
    listing = Pattern(rb"Object\.(?:entries|values|keys|freeze)")
    set_up = Pattern(
        rb"(?:await )?(?:\w+\.)?before(?:Each|All)?\s*\(", rb"(?:suiteS|s)etup" + _HOOK
    )
    tear_down = Pattern(
        rb"(?:await )?(?:\w+\.)?after(?:Each|All)?\s*\(", rb"(?:suiteT|t)eardown" + _HOOK
    )
    framework_uses = Pattern(rb"export\b|declare\b")
    counts_on_finishing = Pattern(
        rb"expect\.(?:assertions|hasAssertions)|\.(?:plan|times)\(|\.fail(?:s|ing)\b"
    )
    calls_back_at_once = Pattern(rb"(?:await )?\w+\.(?:test|step)\(|[^{]*\.forEach\s*\(")
    changes_folder = Pattern(rb"chdir|disableNetConnect")
    patches = Pattern(rb"(?:do)?[mM]ock|stub(?:Env|Global)|method")
    patches_member = Pattern(rb"spyOn|stub")
    tripwire = b"throw new Error();"
    declaration = b"%b = %b;"
    over_values = Pattern(rb"\s*(?P<variable>[^;]+?)\s+of\s")

    # `eval` hides it from type checkers and bundlers. An ES module has no `require`.
    mark = (
        """eval(`(globalThis.paredown??={})[PATH]??=[(process.getBuiltinModule??require)"""
        """("fs").writeFileSync(PATH,"")]`);"""
    )
    marked_functions = functions
    marked_branches = kinds(
        "if_statement else_clause catch_clause for_statement for_in_statement while_statement"
    )
    heading = Pattern(rb"""["']use \w+["']""")
    links = Pattern(
        rb"import\b(?!\s*[(.])|export\s*(?:type\s*)?[{*]|module\.exports\s*=\s*\{[\w\s,:]*\};?$",
        rb"(?:const|let|var)\b[^=]*=\s*require\([^()]*\);?$",
    )
    unnamed_links = Pattern(rb"""import\s*["']|export\s*\*""")
    link_items = kinds(
        "import_specifier export_specifier namespace_import identifier pair pair_pattern"
        " shorthand_property_identifier shorthand_property_identifier_pattern"
    )
    imports_explicitly = True
    facades = ("index",)

    def adjusted(self, file: ParsedFile, binding: Binding) -> Binding | None:
        binder = binding.binder
        if binder.type == "for_in_statement" and not binder.child_by_field_name("kind"):
            return None  # `for (x of y)` only assigns
        if binder.parent and binder.parent.type == "variable_declaration":  # `var`
            binding = replace(binding, scope=enclosing(binder, *self.functions) or file.root)
        is_required = _REQUIRED.match(file.text_of(binder.child_by_field_name("value")))
        return replace(binding, role=Role.IMPORT) if is_required else binding

    def fix_ups(self, before: ParsedFile, after: ParsedFile) -> list[Edit]:
        """TypeScript may be set to refuse a variable that nothing reads."""
        return without_newly_dead(before, after)

    def is_visible_to_runner(self, declaration: Node) -> bool:
        """Playwright's `test.skip(condition, "why")` declares nothing."""
        given = named_children(declaration.child_by_field_name("arguments"))
        return not (given[-1].type.endswith("string") and _CONDITION.match(declaration.text or b""))

    def is_loop(self, file: ParsedFile, node: Node) -> bool:
        callee = node.child_by_field_name("function") if node.type == "call_expression" else None
        return node.type in self.loops or bool(_FOR_EACH.match(file.text_of(callee)))

    def case_tables(self, file: ParsedFile, node: Node) -> Iterator[CaseTable]:
        callee = node.child_by_field_name("function") if node.type == "call_expression" else None
        if callee and _EACH.match(file.text_of(callee.child_by_field_name("function"))):
            given = callee.child_by_field_name("arguments")
            if given and given.type == "template_string":
                lines = lines_in(file, (given.start_byte + 1, given.end_byte - 1))
                yield CaseTable(node, lines[1:], heading=lines[:1])
            else:
                yield table_over(file, node, only(named_children(given)))
        elif callee and _FOR_EACH.match(file.text_of(callee)):
            yield table_over(file, node, callee.child_by_field_name("object"))

    def other_safeguards(self, file: ParsedFile) -> Iterator[Node]:
        for node in file.nodes(["assignment_expression"]):
            target = file.text_of(node.child_by_field_name("left"))
            if target.startswith((b"process.env", b"global")) and REAL_THINGS.search(target):
                yield node

    def infeasible(self, subject: Subject) -> Iterator[Node]:
        """The cells of a row that are read by position or by name."""
        file = subject.file
        rows = (row for table in tables_of(subject) for row in table.items if row.type == "array")
        yield from (cell for row in rows for cell in file.items(row))
        yield from _read_cells(file)


class PlainJavaScript(JavaScript):
    """What Node runs as it is."""

    interpreters = ("node",)
    script_suffixes = (".js", ".mjs", ".cjs")
    signs = r"\b(?:const|let|var) |=>|console\.|\brequire\(|\bthrow |JSON\.|\bnull\b|===|;$"


def _read_cells(file: ParsedFile) -> Iterator[Node]:
    """The cells of `const row = {…}` that are read by name. A loop over one row ends up so."""
    for declarator in file.nodes(["variable_declarator"]):
        target, value = map(declarator.child_by_field_name, ("name", "value"))
        if not target or not value or value.type not in ("object", "array"):
            continue
        name = file.text_of(target)
        for key, cell in entries(file, value):
            is_unpacked = name.startswith(b"[") or (key and key in re.findall(rb"\w+", name))
            is_read = re.search(rb"\b%b\b" % re.escape(name + b"." + key), file.text)
            if (is_unpacked and target.type != "identifier") or (key and is_read):
                yield cell


JAVASCRIPT = replace(
    CODE,
    grammar="javascript",
    suffixes=(".js", ".mjs", ".cjs", ".jsx"),
    aliases=("node", "nodejs"),
    blocks=kinds(
        "program statement_block class_body switch_body switch_case switch_default jsx_element"
    ),
    heads=kinds("value source open_tag close_tag"),
    shells=kinds("if_statement"),
    prefixes=kinds("decorator"),
    clauses=kinds("else_clause catch_clause finally_clause"),
    optional=kinds(
        "decorator class_heritage jsx_attribute variable_declarator.value field_definition.value"
    ),
    collections=kinds("array object"),
    sequences=kinds("array"),
    lists=lists(
        "arguments formal_parameters import_clause named_imports export_clause object_pattern"
        " array_pattern lexical_declaration variable_declaration sequence_expression"
    ),
    vanish_when_empty=kinds(
        "named_imports import_clause import_statement lexical_declaration variable_declaration"
    ),
    wrappers=kinds(
        "if_statement for_statement for_in_statement while_statement do_statement try_statement"
        " with_statement labeled_statement"
    ),
    operations=kinds("binary_expression ternary_expression"),
    calls=kinds(
        "call_expression new_expression member_expression subscript_expression await_expression"
        " unary_expression parenthesized_expression"
    ),
    terminator=b";",
    strings=kinds("string template_string"),
    string_parts=quoted,
    texts=kinds("jsx_text regex_pattern"),
    comments=kinds("comment hash_bang_line"),
    directive=rb"(?s)#!|///\s*<|.*@(?:(?:jest|vitest)-environment|ts-(?:no)?check|jsx|flow)",
    semantics=PlainJavaScript(),
)


TYPESCRIPT = replace(
    JAVASCRIPT,
    grammar="typescript",
    disguise=lambda text: re.sub(rb"(?<=\bexport )type(?= *\*)", b"    ", text),
    suffixes=(".ts", ".mts", ".cts"),
    aliases=("ts-node", "deno", "bun"),
    optional=JAVASCRIPT.optional
    | kinds(
        "type_annotation type_arguments type_parameters accessibility_modifier implements_clause"
        " extends_type_clause public_field_definition.value"
    ),
    lists={
        **JAVASCRIPT.lists,
        **lists(
            "enum_body interface_body object_type tuple_type type_arguments type_parameters"
            " implements_clause"
        ),
    },
    vanish_when_empty=JAVASCRIPT.vanish_when_empty
    | kinds("type_parameters type_arguments implements_clause"),
    operations=JAVASCRIPT.operations | kinds("union_type intersection_type"),
    calls=JAVASCRIPT.calls | kinds("as_expression satisfies_expression non_null_expression"),
    semantics=JavaScript(),
)


TSX = replace(TYPESCRIPT, grammar="tsx", suffixes=(".tsx",), aliases=())
