"""The tables of docs/dev/benchmarks.md, made from the stored rows."""

from collections.abc import Iterator
from typing import TypeVar, get_args

from tests.benchmarks import figures
from tests.benchmarks.cases import CASES, Group
from tests.benchmarks.figures import Figure, average, share
from tests.benchmarks.markdown import number, table, yes_or_no
from tests.benchmarks.peers import COMMANDS, FASTEST
from tests.benchmarks.rows import (
    PAREDOWN,
    PAREDOWN_ROWS,
    PEER_ROWS,
    RACE_ROWS,
    SCALING_ROWS,
    Row,
    ScalingRow,
)

R = TypeVar("R", bound=Row)
UNMEASURED = "Not measured yet."
# By row: what it is, its unit, and the target for the ratio of its two figures (or for its one).
SCALING = {
    "jobs": ("a test that sleeps 1 s: 1 job against 4", "s", "≥", 2),
    "long file": ("a test file of 500 other tests against one of 50", "candidates", "≤", 2),
    "set-up": ("50,000 files: setting up one private copy against `cp -r`", "s", "≤", 1.5),
    "reset": ("50,000 files: resetting the copy against a `stat` of each file", "s", "≤", 1.5),
    "large job, added": ("50,000 files: what they add to a job, against `cp -r`", "s", "≤", 3),
    "flood memory": ("peak memory, a candidate prints 1 GiB", "MB", "≤", 200),
    "flood memory, flat": ("peak memory, it prints 1 GiB against nothing", "MB", "≤", 1.2),
    "long file memory": ("peak memory, 500 other tests", "MB", "≤", 200),
    "large job memory": ("peak memory, 50,000 files", "MB", "≤", 200),
}


def blocks() -> dict[str, str]:
    made = {"peers": slower_peers(), "race": race(), "scaling": scaling()}
    for group in get_args(Group):
        made[f"targets-{group}"] = targets(group)
        made[f"cases-{group}"] = cases(group)
    return made


def targets(group: Group) -> str:
    ours = _select(PAREDOWN_ROWS.read(), group, PAREDOWN)
    if not ours or not _select(PEER_ROWS.read(), group, FASTEST):
        return UNMEASURED
    lines = (
        [measure, f"**{figure.text}**", peer, target, "" if met is None else yes_or_no(met)]
        for measure, figure, peer, target, met in _targets(group)
    )
    header = [f"{len(ours)} {group} cases", PAREDOWN, FASTEST, "target", "met"]
    return f"{table(header, lines)}\n\n{figures.conditions(ours)}"


def _targets(group: Group) -> Iterator[tuple[str, Figure, str, str, bool | None]]:
    ours = _select(PAREDOWN_ROWS.read(), group, PAREDOWN)
    ours_alone = _select(PAREDOWN_ROWS.read(), group, PAREDOWN, baseline=False)
    theirs = _select(PEER_ROWS.read(), group, FASTEST)
    theirs_alone = _select(PEER_ROWS.read(), group, FASTEST, baseline=False)
    raced = _select(RACE_ROWS.read(), group, FASTEST)

    it = figures.plain_runs(ours)
    peer = f"{figures.plain_runs(raced).text} (in {len(raced)})" if raced else ""
    yield "time to a confirmed result, in plain pytest runs", it, peer, "≤ 6", it.value <= 6

    worst = max(ours, key=lambda row: row.seconds / row.plain_seconds)
    it = figures.plain_runs([worst])
    yield f"the same for the worst case, {worst.case}", it, "", "≤ 15", it.value <= 15

    for measure, rows, field, most in (
        ("time to the first smaller version", ours, "first_cut_seconds", 3),
        ("without a baseline: time to the true result on disk", ours_alone, "confirmed_seconds", 4),
    ):
        if ratios := [s / row.plain_seconds for row in rows if (s := getattr(row, field))]:
            it = average(ratios)
            yield f"{measure}, in plain pytest runs", it, "", f"≤ {most}", it.value <= most

    if raced:
        seconds = {row.case: row.seconds for row in _select(RACE_ROWS.read(), group, PAREDOWN)}
        it = average(row.seconds / seconds[row.case] for row in raced)
        yield f"times faster, in {len(raced)} [races](#the-race)", it, "1", "≥ 30", it.value >= 30

    for measure, figure, most in (
        ("candidates run", figures.candidates, 60),
        ("candidates until 90% is gone", figures.candidates_to_90, 3),
    ):
        yield measure, figure(ours), figure(theirs).text, f"≤ {most}", figure(ours).value <= most

    it = figures.tokens(ours)
    rivals = filter(None, (_select(PEER_ROWS.read(), group, peer) for peer in COMMANDS))
    met = all(it.value < figures.tokens(rows).value for rows in rivals)
    yield "tokens left", it, figures.tokens(theirs).text, "below the peers", met

    it = figures.visible_bytes(ours)
    yield "visible bytes left", it, figures.visible_bytes(theirs).text, "", None

    it = _keep_the_bug(ours)
    yield "results that show the bug", it, _keep_the_bug(theirs).text, "all", it.value == 1

    it, peer = _keep_the_bug(ours_alone), _keep_the_bug(theirs_alone).text
    yield "without a baseline: results that show the bug", it, peer, "≥ 90%", it.value >= 0.9

    it, target, met = figures.tokens(ours_alone), "", None
    if all(ideals := [CASES[row.case].ideal_tokens for row in ours_alone]):
        ideal = average(ideals)
        target, met = f"≤ twice the model-made ideal of {ideal.text}", it.value <= 2 * ideal.value
    yield "without a baseline: tokens left", it, figures.tokens(theirs_alone).text, target, met

    it, peer = figures.visible_bytes(ours_alone), figures.visible_bytes(theirs_alone).text
    yield "without a baseline: visible bytes left", it, peer, "", None

    it = share(row.project_unchanged for row in ours + ours_alone)
    yield "runs that leave `git status` unchanged", it, "", "all", it.value == 1


def slower_peers() -> str:
    columns = {
        "finished": lambda rows: share(row.finished for row in rows),
        "calls": figures.candidates,
        "calls until 90% is gone": figures.candidates_to_90,
        "tokens left": figures.tokens,
        "visible bytes left": figures.visible_bytes,
    }
    lines = [
        [peer, *(column(rows).text for column in columns.values())]
        for peer in COMMANDS
        if peer != FASTEST and (rows := _select(PEER_ROWS.read(), "original", peer))
    ]
    if not lines:
        return UNMEASURED
    measured = sorted({row.case for row in PEER_ROWS.read() if row.reducer != FASTEST})
    return f"{table(['peer', *columns], lines)}\n\nMeasured on {', '.join(measured)}."


def cases(group: Group) -> str:
    alone = {row.case: row for row in PAREDOWN_ROWS.read() if not row.baseline}
    theirs = {row.case: row for row in _select(PEER_ROWS.read(), group, FASTEST)}
    lines = [
        [
            row.case,
            number(row.original_tokens),
            _tokens(row),
            _tokens(alone.get(row.case)),
            _tokens(theirs.get(row.case)),
            row.candidates,
            f"{row.seconds:.2f}",
            f"{row.seconds / row.plain_seconds:.1f}",
        ]
        for row in _select(PAREDOWN_ROWS.read(), group, PAREDOWN)
    ]
    header = [f"{group} case", "tokens", "left", "left without a baseline", f"left by {FASTEST}"]
    return table([*header, "candidates", "seconds", "plain runs"], lines) if lines else UNMEASURED


def race() -> str:
    rows = sorted(RACE_ROWS.read(), key=lambda row: (row.case, row.seconds))
    if not rows:
        return UNMEASURED
    lines = (
        [
            row.case,
            row.reducer,
            ("" if row.finished else "≥ ") + number(row.seconds),
            figures.plain_runs([row]).text,
            ("" if row.finished else "≤ ") + number(row.visible_bytes),
        ]
        for row in rows
    )
    header = ["case", "reducer", "seconds", "plain runs", "visible bytes left"]
    plot = "![The size of the best version against time, for each reducer](performance.svg)"
    return f"{plot}\n\n{table(header, lines)}\n\n{figures.conditions(rows)}"


def scaling() -> str:
    rows = {row.name: row for row in SCALING_ROWS.read()}
    lines = [_scaling_line(rows[name]) for name in SCALING if name in rows]
    if not lines:
        return UNMEASURED
    header = ["measure", "measured", "ratio", "target", "met"]
    return f"{table(header, lines)}\n\n{figures.conditions(rows.values())}"


def _scaling_line(row: ScalingRow) -> list[str]:
    measure, unit, sign, target = SCALING[row.name]
    if row.reference is None:
        value, scale, cells = row.measured, f" {unit}", [f"{number(row.measured)} {unit}", ""]
    else:
        value, scale = row.measured / row.reference, "x"
        cells = [f"{number(row.measured)} against {number(row.reference)} {unit}", f"{value:.2f}x"]
    if target is None:
        return [measure, *cells, "", ""]
    met = value >= target if sign == "≥" else value <= target
    return [measure, *cells, f"{sign} {target}{scale}", yes_or_no(met)]


def _select(rows: list[R], group: Group, reducer: str, *, baseline: bool = True) -> list[R]:
    wanted = (group, reducer, baseline)
    return [row for row in rows if (CASES[row.case].group, row.reducer, row.baseline) == wanted]


def _keep_the_bug(rows: list[Row]) -> Figure:
    """Where paredown gives up, the original is all there is, and that earns nothing."""
    return share(row.shows_bug and (row.finished or row.reducer != PAREDOWN) for row in rows)


def _tokens(row: Row | None) -> str:
    if row is None:
        return ""
    return f"{'' if row.finished else '≤ '}{row.tokens:,}{'' if row.shows_bug else ' (bug lost)'}"
