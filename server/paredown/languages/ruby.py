"""Ruby."""

from dataclasses import replace

from paredown.analysis.patterns import Pattern
from paredown.analysis.semantics import Semantics
from paredown.languages.common import CODE, lists, quoted
from paredown.syntax.language import kinds


class Ruby(Semantics):
    gives_last_value = True
    mark = '::File.write(PATH, "");'
    marked_functions = kinds("method singleton_method")
    has_braces = False
    links = Pattern(rb"require(?:_relative)?\b")
    unnamed_links = links

    loads_by_path = r"""\b(?:require|load)[ (]+["'](\.\.?/[^"'\n]+|[^"'\n]+\.rb)"""
    interpreters = ("ruby",)
    script_suffixes = (".rb",)
    signs = r"^\s*(?:end$|puts\b|require ['\"]|raise (?:\w+,|['\"]))|\bdo(?: \||$)|\bnil\b|#\{"


RUBY = replace(
    CODE,
    grammar="ruby",
    line_comment="#",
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
    semantics=Ruby(),
)
