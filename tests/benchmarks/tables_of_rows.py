"""Candidates and CPU time to find one bad row in 100,000, wherever it stands.

Run it with `python -m tests.benchmarks.tables_of_rows`. The predicate is a search for a word.
"""

import json
import random
import time

from paredown import reduce_text

ROWS, PLACES = 100_000, 20
NAMES = ["id", "day", "shop", "item", "amount", "unit", "tax", "note"]


def table(language, bad):
    rows = (
        [n, "2024-05-01", "north", "tea", "BAD" if n == bad else n % 97, "kg", 7, "by post"]
        for n in range(ROWS)
    )
    if language == "csv":
        return "".join(",".join(map(str, row)) + "\n" for row in [NAMES, *rows])
    return "".join(json.dumps(dict(zip(NAMES, row, strict=True))) + "\n" for row in rows)


def measure(language, text):
    calls, started = [], time.process_time()
    reduce_text(text, lambda now: calls.append(None) or "BAD" in now, language)
    return len(calls) - 1, time.process_time() - started


if __name__ == "__main__":
    print("| format | MB | candidates | most CPU seconds |\n| --- | --- | --- | --- |")
    for language in "csv", "jsonl":
        places = [0, ROWS - 1, *random.Random(0).sample(range(ROWS), PLACES - 2)]
        counts, seconds = zip(*(measure(language, table(language, p)) for p in places), strict=True)
        size = len(table(language, 0)) / 1e6
        print(f"| {language} | {size:.1f} | {min(counts)} to {max(counts)} | {max(seconds):.1f} |")
