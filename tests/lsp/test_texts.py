"""Texts without an editor: positions, edits, excerpts and outlines."""

import ast
import random

from hypothesis import given
from hypothesis import strategies as st
from pygls.workspace import PositionCodec

from paredown.lsp.documents import Document, is_saved
from paredown.lsp.excerpt import excerpt, lines_gone
from paredown.lsp.outline import Outliner
from paredown.lsp.positions import edits_between
from tests.editor.shop import TESTS
from tests.lsp.client import Client

TEXTS = st.text(alphabet="ab é🎉\f\u2028\r\n")
READERS = [Client(encoding) for encoding in ("utf-8", "utf-16", "utf-32")]


@given(TEXTS, TEXTS, st.sampled_from(READERS))
def test_edits_turn_the_old_text_into_the_new(old, new, reader):
    text = old
    for edit in reversed(edits_between(old, new, PositionCodec(reader.encoding))):
        span = reader.span(old, edit.range)
        text = text[: span.start] + edit.new_text + text[span.stop :]
    assert text == new


def test_an_excerpt_folds_long_cuts_and_shows_short_ones():
    long, short = "    a\r\n\r\n    b\r\n    c\r\n", "    d\r\n"
    original = f"def f():\r\n{long}    kept(1, 2)\r\n{short}"
    cut = [
        (original.index(part), original.index(part) + len(part)) for part in (long, ", 2", short)
    ]
    assert excerpt(original, cut) == f"def f():\r\n    # ⋯ 4 lines cut\r\n    kept(1, 2)\r\n{short}"
    assert excerpt(original, []) == original


def test_without_a_record_of_its_cuts_a_result_is_traced_to_its_own_test():
    body = TESTS[TESTS.index("def test_quantity") : TESTS.index("\n\n\ndef test_notes")]
    reduced = "from shop import Cart\n\n\n" + body.replace("(quantity):", "():\n    quantity = 10")
    shown = excerpt(TESTS, lines_gone(TESTS, reduced))
    assert body in shown and shown.count("def ") == 1


def test_how_an_editor_reads_a_file_is_not_an_edit(tmp_path):
    (file := tmp_path / "rows.csv").write_bytes(b"caf\xe9\r\ntea\n")
    texts = ["café\r\ntea\n", "caf\ufffd\ntea\n", "café\ncocoa\n"]
    assert [is_saved(Document("", file, text)) for text in texts] == [True, True, False]


async def test_an_outline_does_not_depend_on_the_text_before():
    outliner, chance = Outliner(), random.Random(0)
    lines = TESTS.splitlines(keepends=True)
    for _ in range(200):
        kept = [
            line
            for line in lines
            if line.startswith(("def", "    cart =")) or chance.random() < 0.9
        ]
        text = "".join(kept)
        await outliner.outline(
            text[: chance.randrange(len(text))] + chance.choice(['"""', "(", ""]), ".py"
        )
        found = [
            (each.name, each.name_line) for each in (await outliner.outline(text, ".py")).functions
        ]
        functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
        assert found == [(node.name, node.lineno - 1) for node in functions]
