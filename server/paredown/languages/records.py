"""Files of records: CSV and its kin, and JSON Lines."""

from paredown.syntax.language import Language

RECORDS = (
    Language(suffixes=(".csv",), is_rows=True, separator=b","),
    Language(suffixes=(".tsv", ".tab"), is_rows=True, separator=b"\t"),
    Language(suffixes=(".psv",), is_rows=True, separator=b"|"),
    Language(suffixes=(".jsonl", ".ndjson"), is_rows=True),
)
