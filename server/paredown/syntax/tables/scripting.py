"""Ruby, PHP and the shell."""

from dataclasses import replace

from paredown.syntax.language import kinds
from paredown.syntax.tables.common import CODE, lists, quoted

RUBY = replace(
    CODE,
    grammar="ruby",
    suffixes=(".rb", ".rake", ".gemspec", ".ru"),
    aliases=("gemfile", "rakefile"),
    blocks=kinds("program body_statement block_body then else do begin ensure"),
    shells=kinds("do_block block"),
    clauses=kinds("elsif else when in_clause rescue ensure"),
    optional=kinds("superclass exceptions exception_variable block_parameters call.block"),
    collections=kinds("array hash string_array symbol_array"),
    sequences=kinds("array"),
    lists=lists("argument_list method_parameters block_parameters lambda_parameters"),
    wrappers=kinds(
        "if unless while until for case begin module if_modifier unless_modifier while_modifier"
    ),
    operations=kinds("binary conditional"),
    calls=kinds("call element_reference unary parenthesized_statements"),
    strings=kinds("string"),
    string_parts=quoted,
    texts=kinds("heredoc_content"),
    directive=rb"#!|#.*(?:coding[:=]|frozen_string_literal)",
)
PHP = replace(
    CODE,
    grammar="php",
    suffixes=(".php", ".phtml"),
    blocks=kinds(
        "program compound_statement colon_block declaration_list enum_declaration_list switch_block"
        " case_statement default_statement"
    ),
    heads=kinds("php_tag value"),
    shells=kinds("if_statement"),
    clauses=kinds("else_if_clause else_clause catch_clause finally_clause"),
    optional=kinds(
        "attribute_group base_clause class_interface_clause final_modifier visibility_modifier"
        " simple_parameter.type simple_parameter.default_value function_definition.return_type"
        " method_declaration.return_type"
    ),
    collections=kinds("array_creation_expression"),
    sequences=kinds("array_creation_expression"),
    lists=lists("arguments formal_parameters namespace_use_group match_block"),
    wrappers=kinds(
        "if_statement for_statement foreach_statement while_statement do_statement try_statement"
    ),
    operations=kinds("binary_expression conditional_expression"),
    calls=kinds(
        "function_call_expression member_call_expression scoped_call_expression cast_expression"
        " member_access_expression subscript_expression unary_op_expression"
        " parenthesized_expression"
    ),
    terminator=b";",
    strings=kinds("string encapsed_string"),
    string_parts=quoted,
    texts=kinds("text"),
)
SHELL = replace(
    CODE,
    grammar="bash",
    suffixes=(".sh", ".bash", ".ksh", ".bats"),
    aliases=("shell", "dash", ".bashrc", ".profile"),
    blocks=kinds(
        "program compound_statement do_group subshell if_statement elif_clause else_clause"
        " case_item"
    ),
    heads=kinds("condition value"),
    clauses=kinds("elif_clause else_clause case_item"),
    optional=kinds("file_redirect"),
    collections=kinds("array"),
    lists=lists("pipeline", command="argument", for_statement="value"),
    wrappers=kinds(
        "if_statement for_statement c_style_for_statement while_statement case_statement subshell"
    ),
    operations=kinds("list"),
    simplest=b"",
    strings=kinds("string raw_string"),
    string_parts=quoted,
    texts=kinds("heredoc_body"),
    directive=rb"#!",
)
