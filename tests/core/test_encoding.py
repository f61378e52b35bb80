import pytest
from hypothesis import given
from hypothesis import strategies as st

from paredown.core.encoding import encode_like, for_display, to_bytes, to_text


@given(st.binary())
def test_text_for_programs_keeps_every_byte(data):
    assert to_bytes(to_text(data)) == data


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(st.text("ab (){}=\n\r\"'%#é€漢😀→\x01"))
def test_unicode_is_never_taken_for_something_else(encoding, text):
    assert for_display(data := text.encode(encoding)) == text
    assert encode_like(text, data) == data


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("café ß", "latin-1"),
        ("# coding: shift_jis\nname = '日本'\n", "shift_jis"),
        ("# coding: koi8-r\nname = 'мир'\n", "koi8-r"),
        ("header = 'charset=latin-1 é'\n", "utf-8"),
    ],
)
def test_other_encodings_are_shown_as_saved(text, encoding):
    assert for_display(data := text.encode(encoding)) == text
    assert encode_like(text, data) == data
