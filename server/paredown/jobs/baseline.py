"""Looks for a version of the code on which today's test passes."""

import filecmp
import os
import shlex
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from paredown.adapters.python.interpreter import named_interpreter
from paredown.core.errors import ParedownError, bad_input, nothing_to_reduce
from paredown.core.outcome import Kind, Outcome, Side
from paredown.core.overlay import Layer, Overlay
from paredown.core.plan import RunPlan
from paredown.gate.gate import objection_to_baseline
from paredown.jobs.project import Project
from paredown.jobs.session import Session
from paredown.languages.tests import find_tests
from paredown.sandbox.git import Commit, Unavailable
from paredown.sandbox.snapshot import matcher, take_snapshot

BaselineCandidate = Commit | Path | Layer
"""As a layer, it is named by the commit's id, the folder or the command."""

TODAY = Layer(label="now")
"""The baseline of --broken."""
_SECONDS_TO_PASS, _MOST_WAITED_FOR = 30, 2


def baseline_candidates(project: Project, in_git: bool) -> list[BaselineCandidate]:
    """`in_git` says whether `auto` means git."""
    choice, repository = project.options.baseline, project.repository
    if project.baseline_command and project.command:
        command = shlex.join(project.baseline_command)
        return [Layer(command, label=f"with {command}")]
    if choice in ("auto", "none"):
        return (
            [*repository.likely_baselines()] if repository and in_git and choice == "auto" else []
        )
    if named := _named(project, choice):
        return [named]
    raise bad_input(
        "bad-baseline",
        f"The baseline {choice} is neither a commit nor a folder.",
        "Give --baseline one, or auto or none.",
    )


def broken_code(session: Session, choice: str) -> Layer:
    """The layer of --broken."""
    if not (named := _named(session.project, choice)):
        raise bad_input(
            "bad-broken",
            f"{choice} is neither a commit nor a folder here.",
            "Give --broken one with the bug.",
            in_editor="Name one that has the bug.",
        )
    try:
        return _layer(session, named)
    except Unavailable as why:
        assert isinstance(named, Commit)
        raise _unavailable(named, why, "--broken") from None


def other_environment(session: Session, plan: RunPlan, choice: str) -> Layer:
    """The layer of --baseline-python."""
    from paredown.jobs.installed import Installed  # start-up time counts

    project, adapter = session.project, session.adapter
    if project.file and not adapter.interpreter:
        raise bad_input(
            "usage",
            remedy=f"--baseline-python is of no use with {adapter.name}. Give --baseline a commit.",
        )
    if adapter.launch.in_image:
        return Layer(choice, label=f"with {choice}", python=Path(choice))
    python = named_interpreter(choice, "--baseline-python")
    roots = Installed(project, list(session.snapshot.files), adapter.command(plan)).roots
    return Layer(str(python), label=f"with {python}", python=python, import_roots=tuple(roots))


def fails_now(problem: str) -> ParedownError:
    return nothing_to_reduce(
        "fails-now",
        f"For a regression test it must pass on today's code, but it does not ({problem}).",
        "Finish the fix first; or, to minimize today's failure, leave --broken out.",
        in_editor='Finish the fix first, or use "Minimize failing test".',
    )


def find_baseline(
    session: Session,
    plan: RunPlan,
    choices: Sequence[BaselineCandidate],
    outcome_of: Callable[[RunPlan], Outcome],
    layers: Iterable[Layer] | None = None,
) -> Layer | None:
    """The first on which the test passes. `layers` are those of the choices, if at hand."""
    problem, killed = "its code is the same as yours", 0
    for baseline in layers or baseline_layers(session, plan, choices):
        run = replace(plan, side=Side.BASELINE, baseline=baseline)
        outcome = outcome_of(with_time_to_pass(session, run) if killed < _MOST_WAITED_FOR else run)
        if objection_to_baseline(outcome) is None:
            return baseline
        killed += outcome.kind is Kind.KILLED
        problem = next(iter(outcome.other_errors), None) or outcome.summary
    if plan.broken.name:
        raise fails_now(problem)
    if choices and isinstance(choices[0], Layer) and choices[0].python:
        raise nothing_to_reduce(
            "baseline-fails",
            f"It does not pass {choices[0].label} either ({problem}).",
            "Give --baseline-python an environment in which it does, with the test's runner and "
            "all that it imports.",
        )
    if choices and isinstance(choices[0], Layer):
        raise nothing_to_reduce(
            "baseline-fails",
            f"The baseline command does not succeed on the original ({problem}), so it cannot "
            "vouch for a result.",
            "Correct --baseline-command, or leave it out.",
            in_editor="Correct baseline-command in the configuration, or take it out.",
        )
    if (choice := session.project.options.baseline) not in ("auto", "none"):
        check_available(session, choices)
        raise nothing_to_reduce(
            "baseline-fails",
            f"It does not pass on the baseline {choice} ({problem}), so that cannot vouch for a "
            "result.",
            "Name a version on which it passes, or use --baseline auto.",
            in_editor="Set paredown.baseline to a version on which it passes, or to auto.",
        )
    return None


def with_time_to_pass(session: Session, plan: RunPlan) -> RunPlan:
    """A test that passes gets further than the failing run by which its time limit was set."""
    if session.given_timeout or not plan.timeout:
        return plan
    return replace(plan, timeout=max(plan.timeout, _SECONDS_TO_PASS))


def baseline_layers(
    session: Session, plan: RunPlan, choices: Sequence[BaselineCandidate]
) -> Iterator[Layer]:
    """All that are worth a try, in order. Each is looked for only when it is asked for."""
    is_open = session.project.options.baseline == "auto" and any(
        isinstance(choice, Commit) for choice in choices
    )
    older = _older_candidates(session, plan, choices) if is_open else ()
    return _distinct(session, chain(choices, older))


def check_available(session: Session, choices: Sequence[BaselineCandidate]) -> None:
    """The search passes over a commit that cannot be read. Say so, where that may be the cause."""
    for choice in (choice for choice in choices if isinstance(choice, Commit)):
        try:
            _layer(session, choice)
        except Unavailable as why:
            raise _unavailable(choice, why, "--baseline") from None


def _unavailable(commit: Commit, why: Unavailable, option: str) -> ParedownError:
    what = "baseline" if option == "--baseline" else "commit"
    return bad_input(
        "unavailable-baseline",
        f"The {what} {commit.name} cannot be tried: {why}.",
        f"Check it out with `git worktree add --detach DIR {commit.id[:12]}`, and pass {option} "
        "DIR.",
        in_editor=f"Check it out with `git worktree add DIR {commit.id[:12]}`, and name that "
        f"folder as the {what}.",
    )


def _named(project: Project, choice: str) -> Commit | Path | None:
    if os.path.isabs(choice) and os.path.isdir(choice):
        return Path(choice)
    return next(iter(project.repository.commits([choice])), None) if project.repository else None


def _older_candidates(
    session: Session, plan: RunPlan, tried: Sequence[BaselineCandidate]
) -> Iterator[Commit]:
    """Looking for these takes time, so it waits until the recent commits have failed."""
    repository, file = session.project.repository, session.project.file
    assert repository
    known = {choice.id for choice in tried if isinstance(choice, Commit)}
    commits = repository.releases()
    if file and (text := repository.committed(file)):
        name = plan.tests[-1].name
        for test in [found for found in find_tests(file, text) if found.name == name][-1:]:
            first, last = (text.count(b"\n", 0, at) + 1 for at in (test.start, test.end - 1))
            commits += repository.last_change(file, first, last)
    yield from repository.newest_first([c for c in commits if c.id not in known])


def _distinct(session: Session, choices: Iterable[BaselineCandidate]) -> Iterator[Layer]:
    """Each candidate as its differences from the project, unless that code was tried already."""
    tried: list[Overlay] = [{}]
    for choice in choices:
        if isinstance(choice, Layer):
            yield choice
            continue
        try:
            files = (layer := _layer(session, choice)).files
        except Unavailable:
            continue
        if not any(
            files.keys() == other.keys() and all(_same(files[p], other[p]) for p in other)
            for other in tried
        ):
            tried.append(files)
            yield layer


def _layer(session: Session, choice: Commit | Path) -> Layer:
    if isinstance(choice, Path):
        label = identity = str(choice)
        folder, paths = choice, _paths_in_folder(session, choice)
    else:
        short = choice.id[:7]
        label = short if choice.id.startswith(choice.name) else f"{choice.name} ({short})"
        identity, folder = choice.id, Path(tempfile.mkdtemp("-commit", dir=session.local.scratch))
        paths = _export(session, choice, folder)
    ours, unsaved = session.original, session.project.unsaved
    files = {path: folder / path if _is_file(folder / path) else None for path in paths}
    overlay = {p: f for p, f in files.items() if p in unsaved or not _same(f, ours(p))}
    return Layer(identity, overlay, f"on {label}")


def _export(session: Session, commit: Commit, folder: Path) -> set[str]:
    project = session.project
    assert project.repository
    stamps = session.snapshot.files.items()
    # git sees today's files, and so misses a change that has been undone since the job began.
    edited = {
        path for path, stamp in stamps if not stamp.is_still_that_of(f"{project.root}/{path}")
    }
    edited -= project.repository.ignored(edited) if edited else set()
    changed = project.repository.paths_changed_since(commit)
    paths = _code_among(session, changed | edited | set(project.unsaved))
    if paths:
        project.repository.export(commit, paths, folder)
    return paths


def _paths_in_folder(session: Session, folder: Path) -> set[str]:
    theirs = take_snapshot(folder, session.project.options.ignore).files.keys()
    only_ours = session.snapshot.files.keys() - theirs
    repository = session.project.repository
    generated = repository.ignored(only_ours) if repository else set()
    return _code_among(session, theirs | only_ours - generated)


def _code_among(session: Session, paths: set[str]) -> set[str]:
    """Today's tests, and what they lean on, stay as they are; so do the dependency folders."""
    shared = tuple(f"{folder}/" for folder in session.snapshot.shared)
    is_ignored = matcher(session.project.options.ignore)
    return {
        path
        for path in paths
        if not (session.adapter.support.search(path) or is_ignored(path) or "__pycache__" in path)
        and not f"{path}/".startswith(shared)
    }


def _is_file(path: Path) -> bool:
    return path.is_symlink() or path.is_file()


def _same(*contents: object) -> bool:
    one, other = (path if isinstance(path, Path) and _is_file(path) else None for path in contents)
    if one is None or other is None:
        return one is other
    if one.is_symlink() or other.is_symlink():
        return one.is_symlink() and other.is_symlink() and one.readlink() == other.readlink()
    same_mode = not (one.stat().st_mode ^ other.stat().st_mode) & stat.S_IXUSR
    return same_mode and filecmp.cmp(one, other, shallow=False)
