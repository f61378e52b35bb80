"""SQL."""

from dataclasses import replace

from paredown.languages.common import CODE, lists, quoted
from paredown.syntax.language import kinds

SQL = replace(
    CODE,
    grammar="sql",
    suffixes=(".sql",),
    blocks=kinds("program"),
    optional=kinds("from join cross_join where group_by having order_by limit cte term.alias"),
    collections=kinds("list"),
    sequences=kinds("list"),
    lists=lists("select_expression column_definitions", invocation="parameter"),
    token_lists=kinds("insert update group_by order_by"),
    operations=kinds("binary_expression"),
    calls=kinds("invocation cast case unary_expression parenthesized_expression"),
    strings=kinds("literal"),
    string_parts=quoted,
    comments=kinds("comment marginalia"),
)
