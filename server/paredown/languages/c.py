"""C."""

from dataclasses import replace

from paredown.analysis.patterns import Pattern
from paredown.analysis.semantics import Semantics
from paredown.languages.common import CODE, lists, quoted
from paredown.syntax.language import kinds

_TYPES = kinds(
    "type_identifier sized_type_specifier struct_specifier union_specifier enum_specifier"
)


class CSemantics(Semantics):
    compiled = True
    mark = '{ FILE *paredown = fopen(PATH, "w"); if (paredown) fclose(paredown); }'
    mark_prelude = "\n#include <stdio.h>\n"
    marked_functions = kinds("function_definition")
    heading = Pattern(rb"#\s*define\s+_\w+_SOURCE")
    links = Pattern(rb"#\s*(?:include|pragma)|using\s+namespace")
    unnamed_links = links


C = replace(
    CODE,
    grammar="c",
    suffixes=(".c", ".h", ".i"),
    blocks=kinds(
        "translation_unit compound_statement field_declaration_list declaration_list case_statement"
        " preproc_if preproc_ifdef preproc_elif preproc_elifdef preproc_else"
    ),
    heads=kinds("name condition value"),
    shells=kinds("if_statement"),
    clauses=kinds("else_clause"),
    optional=kinds(
        "storage_class_specifier type_qualifier attribute_specifier attribute_declaration"
        " ms_declspec_modifier gnu_asm_expression bitfield_clause init_declarator.value"
        " enumerator.value preproc_def.value preproc_function_def.value"
    ),
    collections=kinds("initializer_list concatenated_string"),
    sequences=kinds("initializer_list"),
    lists=lists(
        "argument_list parameter_list enumerator_list preproc_params",
        declaration="declarator",
        field_declaration="declarator",
        type_definition="declarator",
    ),
    wrappers=kinds(
        "if_statement for_statement while_statement do_statement switch_statement labeled_statement"
    ),
    operations=kinds("binary_expression conditional_expression comma_expression"),
    calls=kinds(
        "call_expression field_expression subscript_expression cast_expression unary_expression"
        " pointer_expression update_expression sizeof_expression parenthesized_expression"
    ),
    stand_ins={
        "function_definition.body": b";",
        **dict.fromkeys(_TYPES, b"int"),
    },
    terminator=b";",
    strings=kinds("string_literal"),
    string_parts=quoted,
    semantics=CSemantics(),
)
