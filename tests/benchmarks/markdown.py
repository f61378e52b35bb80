"""Tables, and the generated blocks of a page."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

BLOCK = re.compile(r"(<!-- generated: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def number(value: float) -> str:
    decimals = 0 if value >= 100 or isinstance(value, int) else 1 if value >= 2 else 2
    return f"{value:,.{decimals}f}"


def yes_or_no(truth: bool) -> str:
    return "yes" if truth else "**no**"


def fill(page: Path, blocks: dict[str, str]) -> None:
    page.write_text(BLOCK.sub(lambda at: f"{at[1]}{blocks[at[2]]}\n{at[3]}", page.read_text()))
