"""C, C++ and C#."""

from dataclasses import replace

from paredown.syntax.language import kinds
from paredown.syntax.tables.common import CODE, lists, quoted

_TYPES = kinds(
    "type_identifier sized_type_specifier struct_specifier union_specifier enum_specifier"
)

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
)
CPP = replace(
    C,
    grammar="cpp",
    suffixes=(".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".ii"),
    aliases=("c++",),
    heads=C.heads | kinds("access_specifier"),
    clauses=kinds("else_clause catch_clause"),
    optional=C.optional
    | kinds(
        "base_class_clause field_initializer_list virtual_specifier noexcept requires_clause"
        " trailing_return_type"
    ),
    lists={
        **C.lists,
        **lists(
            "template_parameter_list template_argument_list field_initializer_list"
            " lambda_capture_specifier"
        ),
    },
    vanish_when_empty=kinds("field_initializer_list"),
    wrappers=C.wrappers
    | kinds("for_range_loop try_statement namespace_definition linkage_specification"),
    texts=kinds("raw_string_content"),
)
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
)
