"""R."""

from dataclasses import replace

from paredown.syntax.language import kinds
from paredown.syntax.tables.common import CODE, lists, quoted

R = replace(
    CODE,
    grammar="r",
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
)
