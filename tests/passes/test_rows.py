"""Files of records, as people and spreadsheets save them."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paredown import reduce_text


def reduced(text, *parts, language="csv"):
    return reduce_text(text, lambda now: all(part in now for part in parts), language)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("id,n,x\n1,2,a\n2,BAD,b\n3,4,c\n", "n\nBAD\n"),
        ("id,n\r\n1,2\r\n2,BAD", "n\r\nBAD"),
        ("id,n\r1,2\r2,BAD\r3,4\r", "n\rBAD\r"),
        ("\ufeffid;n\n1,5;2,5\n2,5;1,BAD\n", "\ufeffn\n1,BAD\n"),
        ("id\tn\n1,2\t2\n2,3\tBAD\n", "n\nBAD\n"),
        ('id,n\n1,"a\nb"\n2,"c,""d""\nBAD"\n3,e\n', 'n\n"c,""d""\nBAD"\n'),
        ('id,n\n1,"a"\n2,"c\\"d,BAD"\n3,"e"\n', 'n\n"c\\"d,BAD"\n'),
        ('id, n\n1, "a,b"\n2, "c,BAD"\n', ' n\n "c,BAD"\n'),
        ('id,n\n1,"open\n2,BAD\n3,"e"\n', "n\nBAD\n"),
        ("Sales, May\n\nid,n,x\n1,2,a\n2,BAD,b\n", "Sales, May\n\nn\nBAD\n"),
        ("Sales;;\n;;\nid;n;x\n1;2;a\n2;BAD;b\n", "Sales;;\n;;\nn\nBAD\n"),
        ("By:,Ann,,\nid,n,x,y\n1,2,a,b\n2,BAD,b,c\n", "By:,Ann,,\nn\nBAD\n"),
        ("sep=;\nid;n\n1;2\n2;BAD\n", "sep=;\nn\nBAD\n"),
        (",n\n0,2\n1,BAD\n", "n\nBAD\n"),
        ("id,n,\n1,2,3\n2,BAD,4\n3,4,5\n", "n\nBAD\n"),
        ("id,n\n\n1,2\n\n2,BAD\n\n", "n\nBAD\n"),
        ("n\n1\nBAD\n3\n", "n\nBAD\n"),
        ("1,2\n3,BAD\n5,6\n", "BAD\n"),
    ],
)
def test_the_header_and_the_dialect_stay(before, after):
    assert reduced(before, "BAD") == after


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-16-le", "utf-16-be"])
def test_the_encoding_stays(encoding):
    start = "" if encoding == "latin-1" else "\ufeff"
    odd = "é" if encoding == "latin-1" else "\u0a3b\u3b0a😀"  # these hold the bytes of ; and LF
    before = f"{start}id;größe\r\n1;{odd}\r\n2;{odd}BAD\r\n3;x\r\n".encode(encoding)
    after = f"{start}größe\r\n{odd}BAD\r\n".encode(encoding)
    assert reduced(before, "BAD".encode(encoding)) == after


def test_json_lines_go_by_key_at_any_depth():
    before = (
        '{"id": 1, "tags": []}\n'
        '{"id": 2, "user": {"name": "é", "roles": ["x", "ONE", "y"]}, "z": null}\n'
        "\n"
        '{"user": {"roles": ["TWO"], "age": 3}, "id": 3}\n'
        '{"id": 4, "cut off": THREE\n'
    )
    assert reduced(before, "ONE", "TWO", "THREE", language="jsonl") == (
        '{"user": {"roles": ["x", "ONE"]}}\n{"user": {"roles": ["TWO"]}}\n'
        '{"id": 4, "cut off": THREE\n'
    )


cells = st.text(st.sampled_from('a1,;"\n é'), max_size=4)


@given(st.lists(st.lists(cells, min_size=3, max_size=3), min_size=1, max_size=5), st.data())
def test_every_candidate_is_a_part_of_the_table(rows, data):
    separator = data.draw(st.sampled_from(",;\t"))
    data.draw(st.sampled_from(rows))[1] = "BAD"
    file, seen = io.StringIO(), []
    csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL).writerows([["a", "b", "c"], *rows])

    def fails(text):
        seen.append(list(csv.DictReader(io.StringIO(text, newline=""), delimiter=separator)))
        return "BAD" in text

    assert reduce_text(file.getvalue(), fails, "csv") == '"b"\r\n"BAD"\r\n'
    for record in (record for table in seen for record in table):
        assert any(record.items() <= dict(zip("abc", row, strict=True)).items() for row in rows)


@pytest.mark.parametrize(("language", "bad"), [("csv", 0), ("csv", 99_999), ("jsonl", 61_803)])
def test_100_000_rows_take_at_most_40_candidates(language, bad):
    names, asked = ["id", "day", "shop", "item", "amount", "unit", "tax", "note"], []
    rows = (
        [n, "2024-05-01", "north", "tea", "BAD" if n == bad else 5, "kg", 7, ""]
        for n in range(100_000)
    )
    if language == "csv":
        lines, after = (",".join(map(str, row)) for row in [names, *rows]), "amount\nBAD\n"
    else:
        lines = (json.dumps(dict(zip(names, row, strict=True))) for row in rows)
        after = '{"amount": "BAD"}\n'

    def fails(text):
        asked.append(len(text))
        return "BAD" in text

    assert reduce_text("\n".join(lines) + "\n", fails, language) == after
    assert len(asked) <= 40
