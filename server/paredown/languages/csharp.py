"""C#."""

from dataclasses import replace

from paredown.analysis.patterns import Pattern
from paredown.analysis.semantics import Semantics
from paredown.languages.common import CODE, lists, quoted
from paredown.syntax.language import kinds


class CSharp(Semantics):
    compiled = True
    mark = "System.IO.Directory.CreateDirectory(PATH);"
    marked_functions = kinds("method_declaration constructor_declaration accessor_declaration")
    heading = Pattern(rb"namespace\s[\w.]+;")
    links = Pattern(rb"(?:global\s+)?using\s[^(]*$")
    unnamed_links = links


CSHARP = replace(
    CODE,
    grammar="csharp",
    suffixes=(".cs", ".csx"),
    aliases=("c#",),
    blocks=kinds(
        "compilation_unit declaration_list block accessor_list switch_body switch_section"
    ),
    heads=kinds("constant_pattern declaration_pattern when_clause"),
    shells=kinds("if_statement"),
    clauses=kinds("catch_clause finally_clause"),
    optional=kinds(
        "attribute_list modifier base_list type_parameter_constraints_clause"
        " if_statement.alternative"
    ),
    collections=kinds("initializer_expression collection_expression"),
    sequences=kinds("initializer_expression collection_expression"),
    lists=lists(
        "argument_list bracketed_argument_list attribute_argument_list attribute_list base_list"
        " parameter_list type_parameter_list type_argument_list enum_member_declaration_list"
    ),
    vanish_when_empty=kinds("attribute_list base_list type_parameter_list"),
    wrappers=kinds(
        "if_statement for_statement foreach_statement while_statement do_statement try_statement"
        " using_statement lock_statement checked_statement namespace_declaration"
    ),
    operations=kinds("binary_expression conditional_expression"),
    calls=kinds(
        "invocation_expression object_creation_expression member_access_expression await_expression"
        " element_access_expression cast_expression prefix_unary_expression"
        " parenthesized_expression"
    ),
    terminator=b";",
    strings=kinds(
        "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression"
    ),
    string_parts=quoted,
    semantics=CSharp(),
)
