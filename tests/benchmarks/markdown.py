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
    """Blocks that are not given stay as they are."""

    def filled(at: re.Match[str]) -> str:
        return f"{at[1]}{blocks[at[2]]}\n{at[3]}" if at[2] in blocks else at[0]

    page.write_text(BLOCK.sub(filled, page.read_text()))
