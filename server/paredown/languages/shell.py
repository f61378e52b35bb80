"""The shell."""

from dataclasses import replace

from paredown.analysis.patterns import Pattern
from paredown.analysis.semantics import Semantics
from paredown.languages.common import CODE, lists, quoted
from paredown.syntax.language import kinds

_OPTIONS = Pattern(rb"(?m)^[ \t]*(set [-+][-+\w ]*\w)")


class Shell(Semantics):
    mark = ": >PATH;"
    marked_functions = kinds("function_definition")
    links = Pattern(rb"(?:source|\.)\s")
    unnamed_links = links

    loads_by_path = r"""(?m)^\s*(?:source|\.)\s+["']?([^\s"']+)"""
    interpreters = ("bash", "sh")
    other_interpreters = r"(?:da|z|k)sh"
    script_suffixes = (".sh", ".bash")
    signs = r"^\s*(?:echo|set -\w|export|exit \d|cd|fi$|done$|esac$)|\$[({]|\"\$\w|^\w+=[^\s(]*$"

    def is_faithful_script(self, original: bytes, reduced: bytes) -> bool:
        """Options go whole: `set -euo pipefail` must not become `set -euo`."""
        return {*_OPTIONS.findall(reduced)} <= {*_OPTIONS.findall(original)}


SHELL = replace(
    CODE,
    grammar="bash",
    line_comment="#",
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
    semantics=Shell(),
)
