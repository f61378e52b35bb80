"""Files of records, which are reduced by record and then by column. No value is altered."""

from functools import partial

from paredown.syntax.language import Language, Pass
from paredown.syntax.rows import delimited, json_lines


def _table(find: Pass, *suffixes: str) -> Language:
    return Language((find,), (find,), suffixes=suffixes, is_rows=True)


ROW_TABLES = (
    _table(partial(delimited.batches, usual=b","), ".csv"),
    _table(partial(delimited.batches, usual=b"\t"), ".tsv", ".tab"),
    _table(partial(delimited.batches, usual=b"|"), ".psv"),
    _table(json_lines.batches, ".jsonl", ".ndjson"),
)
