"""What the pieces of a project's file define."""

import pytest

from paredown.analysis.project.outline import outline
from paredown.core.version import Source
from paredown.languages.registry import parse


@pytest.mark.parametrize(
    ("path", "text", "names"),
    [
        ("a.go", b'package a\nimport x "a/b"\n', {b"x"}),
        ("a.go", b'package a\nimport "a/go-cmp"\n', {b"go", b"cmp"}),
        ("a.rs", b"use a::{self, b as c};\n", {b"a", b"c"}),
        ("a.rs", b"extern crate a as b;\n", {b"b"}),
        ("a.php", b"<?php\nuse A\\{B, C as D};\n", {b"B", b"D"}),
        ("a.rb", b"require 'json'\n", {b"json"}),
    ],
)
def test_an_import_defines_the_names_that_it_binds(path, text, names):
    assert outline(parse(path, Source.original(text)), ())[-1].defines == names
