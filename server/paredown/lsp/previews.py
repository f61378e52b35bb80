"""The lenses and hovers in a reduced file: the likely actions, the evidence and the failure."""

from lsprotocol import types
from pygls.workspace import PositionCodec

from paredown.lsp import offers, protocol, wording
from paredown.lsp.editor import as_text
from paredown.lsp.minimization import Minimization, ShrinkingFile
from paredown.lsp.offers import Offer
from paredown.lsp.outline import Outline
from paredown.lsp.positions import Positions, split_lines, start_of
from paredown.results.reasons import why_it_stays
from paredown.results.summary import SPARE


def lenses(
    job: Minimization, file: ShrinkingFile, outline: Outline, *, copies: bool
) -> list[types.CodeLens]:
    rows = {0: [offer.as_command() for offer in offers.likely(job, copies=copies)]}
    if job.report and file is job.files[0]:
        end = len(split_lines(file.text))
        function = outline.defining(job.test) or next(reversed(outline.functions), None)
        evidence = Offer(wording.evidence(job), protocol.Show(job.id)).as_command()
        evidence.tooltip = job.report.explanation
        rows.setdefault((function and function.first_line) or end, []).append(evidence)
        sign = "✓" if job.is_fixed else "✗"
        standing = types.Command(as_text(f"{sign} {wording.standing(job)}"), command="")
        rows.setdefault(end, []).append(standing)
        if job.report.unverified:
            line = min(job.spare_lines(file), default=0)
            words = "Fails alike without these; the fix may need them" if line else ""
            rows.setdefault(line, []).append(offers.short_version(job).as_command())
            rows[line] += [types.Command(words, command="", tooltip=f"{SPARE}.")] * bool(words)
    return [types.CodeLens(start_of(line), each) for line, row in rows.items() for each in row]


def hover(
    job: Minimization, file: ShrinkingFile, line: int, codec: PositionCodec
) -> types.Hover | None:
    if job.report is None or job.is_short:
        return None
    positions = Positions(file.text, codec)
    if line in job.spare_lines(file):
        words = "The failure is the same without this line, but the fixed code may need it."
        return types.Hover(_plain(words), positions.of_line(line))
    around = [
        needed
        for needed in job.report.needed
        if job.root / needed.path == file.original.path
        and needed.line <= line + 1 <= needed.end_line
    ]
    if not around:
        return None
    innermost = min(around, key=lambda needed: needed.end_line - needed.line)
    first, last = map(positions.of_line, (innermost.line - 1, innermost.end_line - 1))
    words = why_it_stays(job.report.without(innermost))
    return types.Hover(_plain(words), types.Range(first.start, last.end))


def _plain(words: str) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.PlainText, words)
