"""The texts of a report: each file that is worth reading, and each long sentence only once."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from paredown.core.encoding import for_display
from paredown.results.folder import PATCH, UNVERIFIED
from paredown.results.report import Needed, Report
from paredown.results.summary import Read, summarize

_MOST_BYTES, _LONGEST_REPEATED = 2**16, 40


def with_texts(report: Report, read: Read, conceal: Callable[[str], str]) -> Report:
    def text(data: bytes | None) -> str | None:
        return None if data is None or len(data) > _MOST_BYTES else conceal(for_display(data))

    files = summarize(report, read).files
    shown = {file.path: file.data for file in files if not (file.is_binary or file.is_too_long)}
    return replace(
        report,
        files=[replace(file, text=text(shown.get(file.path))) for file in report.files],
        unverified=[
            replace(f, text=text(read(f"{UNVERIFIED}/{f.path}"))) for f in report.unverified
        ],
        patch=text(read(PATCH) or None),
        needed=list(_said_once(report.needed)),
    )


def _said_once(needed: Sequence[Needed]) -> Iterator[Needed]:
    firsts: dict[str, int] = {}
    for index, entry in enumerate(needed):
        first = firsts.setdefault(entry.without, index)
        if first == index or entry.same_as is not None or len(entry.without) <= _LONGEST_REPEATED:
            yield entry
        else:
            where = "line " if needed[first].path == entry.path else f"{needed[first].path}:"
            yield replace(entry, without=f"as for {where}{needed[first].line}", same_as=first)
