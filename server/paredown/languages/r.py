"""R, with testthat."""

import re
from dataclasses import replace
from functools import lru_cache

from tree_sitter import Node

from paredown.analysis.discovery import declarations
from paredown.analysis.model import Binding
from paredown.analysis.patterns import Pattern
from paredown.analysis.semantics import Semantics, binders, fields
from paredown.analysis.tokens import tokens_of
from paredown.languages.common import CODE, lists, quoted
from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile, descendants

_TESTS = r"""
((call function: (_) @callee arguments: (arguments . (argument value: (_) @title))) @test
 (#match? @callee "^(testthat::)?(test_that|it)$"))
((call function: (_) @callee
  arguments: (arguments . (argument value: (_) @title) (argument (braced_expression)))) @group
 (#match? @callee "^(testthat::)?describe$"))
"""


_NO_CODE = re.compile(rb""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*""")
_VALUE = re.compile(rb"(?<![\w.$@:])[A-Za-z.][\w.]*+(?!\s*(?:\(|=[^=]))")
_BINDING = re.compile(
    rb"(?m)(?<![\w.$@])([\w.]+)\s*<<?-|^\s*([\w.]+)\s*=[^=]|\bfor\s*\(([\w.]+)"
    rb"|(?:\bfunction|\\)\s*\(([^()]*)"
)
_RIGHTWARD = (b"->", b"->>")
_ASSIGNING = (b"=", b"<-", b"<<-", b":=", *_RIGHTWARD)
_COMPARING = Pattern(rb"expect_(?:equal|identical|true|false|match|length|null|named|s3_class)")


class RSemantics(Semantics):
    binders = binders(
        value="for_statement.variable binary_operator.lhs", parameter="parameter.name"
    )
    scopes = kinds("function_definition")
    functions = scopes
    assignments = fields("binary_operator.lhs")
    variable_declarations = kinds("binary_operator")
    labels = fields("argument.name")
    assigning_declares = True
    names_in_strings = Pattern(rb"\{([A-Za-z.][\w.]*)[}$\[]")

    checks = Pattern(rb"(?:testthat\.)?(?:expect_[\w.]+|expect|fail|stopifnot|verify_output)")
    inert = Pattern(
        rb"c|list|data\.frame|matrix|array|factor|(?:tibble\.)?tibble|structure|rep|seq\w*|print",
        rb"paste0?|sprintf|length|names|nrow|ncol|dim|class|sum|mean|min|max|abs|round|sort|rev",
        rb"(?:as|is)\.[\w.]+|all|any|identical|unlist|nchar|character|numeric|integer|logical",
        rb"cat|str|context|test_that|it|skip_on_(?:cran|ci|os)",
    )
    prints = Pattern(rb"print|cat|str")
    checks_only_success = Pattern(rb".*expect_(?:no_|silent|message|warning|invisible|output)")
    gives_last_value = True
    copies_arguments = True

    test_query = _TESTS
    test_suffixes = (".R", ".r")
    module_files = ("DESCRIPTION",)
    loops = fields("for_statement.sequence while_statement. repeat_statement.")
    listing = Pattern(rb"c|list")
    literal_names = (b"c", b"list")
    snapshots_hold_code = True
    changes_folder = Pattern(rb"setwd|local_dir")
    patches = Pattern(rb"setenv|local_(?:envvar|options|mocked_bindings)|mock|stub")
    tripwire = b"stop()"
    variadic = Pattern(rb"c|list|append")
    declaration = b"%b <- %b"

    mark = "base::file.create(PATH);"
    marked_functions = functions
    links = Pattern(rb"library\(")
    unnamed_links = links

    interpreters = ("Rscript",)
    loads_by_path = r"""\bsource\(\s*(?:file\s*=\s*)?["']([^"'\n]+)"""
    script_suffixes = (".R",)
    signs = r"\w <- |%>%|\b(?:library|c|stop|stopifnot|paste0?|cat|data\.frame)\(|\b(?:TRUE|NULL)\b"

    def scope_nodes(self, file: ParsedFile) -> list[Node]:
        """Only functions and tests have variables of their own."""
        return [*file.nodes(self.scopes), *(test.node for test in declarations(file))]

    def adjusted(self, file: ParsedFile, binding: Binding) -> Binding | None:
        binder = binding.binder
        if binder.type != "binary_operator":
            return binding
        operator = file.text_of(binder.child_by_field_name("operator"))
        if operator not in (b"<-", b"=") or binding.node.parent != binder:
            return None
        value = self.value_of(binding)
        is_function = value is not None and value.type in self.functions
        return replace(binding, visible_from=0) if is_function else binding

    def assigned(self, file: ParsedFile, assignment: Node) -> Node | None:
        operator = file.text_of(assignment.child_by_field_name("operator"))
        if operator not in _ASSIGNING:
            return None
        return assignment.child_by_field_name("rhs" if operator in _RIGHTWARD else "lhs")

    def can_stand_for(self, file: ParsedFile, value: Node, use: Node) -> bool | None:
        """An argument is evaluated inside its call, where a check may catch what it signals."""
        if not any("identifier" in node.type for node in descendants(value)):
            return None
        calls = tokens_of(file).calls(file.statement_of(use).byte_range)
        checks = (call for call in calls if self.checks.fullmatch(call.path))
        return None if all(_COMPARING.fullmatch(check.name) for check in checks) else False

    def is_faithful_script(self, original: bytes, reduced: bytes) -> bool:
        """With its definition gone, `df` or `table` would be R's own, and fail alike."""
        used = set(_VALUE.findall(_NO_CODE.sub(b"''", reduced)))
        return used & _bound(original) <= _bound(reduced)


@lru_cache(maxsize=2)
def _bound(text: bytes) -> set[bytes]:
    found = _BINDING.findall(_NO_CODE.sub(b"''", text))
    return {name for groups in found for name in re.findall(rb"[\w.]+", b" ".join(groups))}


R = replace(
    CODE,
    grammar="r",
    line_comment="#",
    suffixes=(".r",),
    aliases=("rscript",),
    blocks=kinds("program braced_expression"),
    shells=kinds("if_statement"),
    optional=kinds("if_statement.alternative parameter.default"),
    lists=lists("", arguments="argument", parameters="parameter"),
    wrappers=kinds("if_statement for_statement while_statement repeat_statement"),
    operations=kinds("binary_operator"),
    calls=kinds("call subset subset2 extract_operator unary_operator parenthesized_expression"),
    strings=kinds("string"),
    string_parts=quoted,
    directive=rb"#!",
    semantics=RSemantics(),
)
