import pytest

from paredown.core.version import Source
from paredown.languages.registry import parse


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", b"def f[T = int, U: list[str] = list[str]](x=1): pass\nclass A[T = int]: pass\n"),
        ("a.go", b"package a\n\nvar x, y, z = new(42), new([]int), new(T)\n"),
        ("a.ts", b"export type * from 'a';\nexport type * as b from 'b';\n"),
    ],
)
def test_syntax_that_is_newer_than_its_grammar_parses_and_keeps_its_text(path, text):
    file = parse(path, Source.original(text))
    assert file.parses
    assert file.text_of(file.root) == text
    assert not parse(path, Source.original(text + b"(")).parses
