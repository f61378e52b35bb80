"""The generic passes and their repair, in the languages of tests other than Python."""

import pytest

from paredown.analysis.subject import Subject
from paredown.core.version import Source
from paredown.languages.registry import parse
from paredown.passes.structure import (
    elements,
    hoisting,
    listed,
    optional_parts,
    statements,
    unwrapping,
)
from paredown.syntax.repair import apply_edits

ONE_EDIT = [
    ("a.js", listed, 'import a, { b } from "c";\n', 'import a from "c";\n'),
    ("a.js", listed, 'import { a } from "c";\nf();\n', "f();\n"),
    ("a.js", listed, "const a = 1, b = 2;\n", "const b = 2;\n"),
    ("a.js", statements, "if (a) { b(); } else { c(); }\n", "if (a) { b(); }\n"),
    ("a.js", statements, "switch (a) { case 1: b(); c(); }\n", "switch (a) { case 1: c(); }\n"),
    ("a.js", statements, "/**\n * Why.\n */\na();\nb();\n", "b();\n"),
    ("a.js", hoisting, "if (a) b();\n", "b();\n"),
    ("a.js", unwrapping, "x = await a.b(c);\n", "x = await a;\n"),
    ("a.ts", statements, "class A {\n  @b()\n  c() {}\n  d() {}\n}\n", "class A {\n  d() {}\n}\n"),
    ("a.ts", optional_parts, "let a: number = 1;\n", "let a = 1;\n"),
    (
        "a.go",
        statements,
        'package p\n\nimport (\n\t"a"\n)\n\nvar b = 1\n',
        "package p\n\nvar b = 1\n",
    ),
    ("a.go", optional_parts, "func f() { if a { } else { b() } }\n", "func f() { if a { } }\n"),
    ("a.go", elements, "var a = []int{\n\t1,\n\t2,\n}\n", "var a = []int{\n\t1,\n}\n"),
    ("a.rs", statements, "#[test]\n#[ignore]\nfn a() {}\nfn b() {}\n", "fn b() {}\n"),
    ("a.rs", optional_parts, "#[case(1)]\n#[case(2)]\nfn a() {}\n", "#[case(1)]\nfn a() {}\n"),
    ("a.rs", listed, "struct A { #[b] c: u8, d: u8 }\n", "struct A { d: u8 }\n"),
    ("a.rs", listed, "fn a() { b!(c + 1, d(2)); }\n", "fn a() { b!(d(2)); }\n"),
    ("a.rs", elements, "fn a() { (b, c); }\n", "fn a() { (b,); }\n"),
    ("A.java", optional_parts, "@B public class A {}\n", "public class A {}\n"),
    ("A.java", listed, "class A { void b() throws C {} }\n", "class A { void b() {} }\n"),
    ("A.java", hoisting, "try {\n  a();\n} finally {\n  b();\n}\n", "a();\n"),
    ("a.R", listed, "f(a = 1, b = 2)\n", "f(b = 2)\n"),
    ("a.R", optional_parts, "if (a) b() else c()\n", "if (a) b()\n"),
    ("a.c", optional_parts, "static inline int a();\n", "inline int a();\n"),
]


@pytest.mark.parametrize(("path", "find", "before", "after"), ONE_EDIT)
def test_one_edit_leads_there(path, find, before, after):
    file = parse(path, Source.original(before.encode()))
    edits = [edit for batch in find(Subject(file)) for edit in batch.edits]
    assert after in [apply_edits(file, [edit]).text.decode() for edit in edits]
