"""Runs a result again, in fresh copies, and says whether it does what is expected."""

import dataclasses
import os
import re
import shlex
from pathlib import Path

import msgspec

from paredown.adapters.python.interpreter import has_an_environment
from paredown.core.errors import bad_input, not_confirmed
from paredown.core.outcome import Kind, Outcome, Side
from paredown.core.phrases import listed
from paredown.core.plan import RunPlan
from paredown.core.version import Source, Version
from paredown.gate.gate import objection_to_baseline
from paredown.gate.sampling import patience
from paredown.jobs.baseline import broken_code
from paredown.jobs.configuration import can_be_passed, load_options, problem_with_regex
from paredown.jobs.control import Control
from paredown.jobs.events import Notice, Replayed
from paredown.jobs.linking import links_to
from paredown.jobs.privacy.files import secrets_to_reveal
from paredown.jobs.privacy.secrets import check_revealed
from paredown.jobs.progress import Emit
from paredown.jobs.project import Project
from paredown.jobs.recognition import is_the_reported_failure
from paredown.jobs.requests import Aimed, Replay
from paredown.jobs.session import Session, open_session
from paredown.jobs.storing.reporting import revealed
from paredown.results.checking import problems_of
from paredown.results.folder import CAUSES, ResultFolder, is_inside
from paredown.results.report import Report
from paredown.results.tree import MODES


def replay(request: Replay, emit: Emit, control: Control) -> Replayed:
    folder = ResultFolder(Path(request.directory, request.result).resolve())
    if folder.report().kind == "triage":
        return _replay_each_cause(folder, request, emit, control)
    report, files = _checked(folder, request)
    project = _project(request, folder, report, files)
    report = revealed(report, secrets_to_reveal(_to_run(report), project))
    _check_runnable(folder, report)
    project = dataclasses.replace(project, command=[] if report.test else report.command)
    if "runner-arg" not in request.options:
        options = msgspec.structs.replace(project.options, runner_arg=report.runner_args)
        project = dataclasses.replace(project, options=options)
    modes = {file.path: MODES[file.type] for file in report.files if report.kind == "change"}
    sources = {path: Source.original(text, modes.get(path)) for path, text in files.items()}
    version = Version({**sources, **dict.fromkeys(report.deleted)}, report.tests)

    with open_session(project, control.stop.is_set) as session:
        seeds = (int(s) for s in report.pinned.values() if re.fullmatch("[0-9]{1,20}", s))
        plan = dataclasses.replace(session.first_plan(version), seed=next(seeds, 0))
        if report.kind == "project":
            at_hand = Path(request.directory, request.project or ".").resolve()
            plan = dataclasses.replace(plan, base=links_to(at_hand, report, session.local.scratch))
        if report.broken and request.expect == "failure":
            choice = project.options.broken if "broken" in request.options else None
            plan = dataclasses.replace(plan, broken=broken_code(session, choice or report.broken))
        plan = dataclasses.replace(plan, undoes_changes=report.kind == "change")
        _check_directory(session, plan)
        secrets = session.privacy.secrets
        command = secrets.conceal(session.adapter.command(plan))
        emit(Notice(f"Running, in a fresh copy: {shlex.join(command)}"))
        # Of a flaky result, one failure in enough runs is all that can be expected.
        one_will_do = report.sampling is not None and request.expect == "failure"
        outcomes, matched = list[Outcome](), list[bool]()
        for _ in range(request.runs or _runs_needed(report)):
            outcomes.append(_run(session, plan))
            matched.append(_is_expected(session, request, report, plan, outcomes[-1]))
            if matched[-1] and plan.broken.name:
                today = _run(session, plan.of(version, Side.BASELINE))
                if objection_to_baseline(today):
                    outcomes[-1], matched[-1], one_will_do = today, False, False
            if matched[-1] == one_will_do and not request.runs:
                break
    ok = any(matched) if one_will_do else all(matched)
    summaries = secrets.conceal([outcome.summary for outcome in outcomes])
    broken = secrets.conceal(plan.broken.name) or None
    return Replayed(ok, request.expect, len(outcomes), sum(matched), command, summaries, broken)


def _replay_each_cause(
    folder: ResultFolder, request: Replay, emit: Emit, control: Control
) -> Replayed:
    _check_whole(folder)
    if not (places := [cause.result for cause in folder.report().causes if cause.result]):
        message = f"{folder.path} has no reduced test yet. If it is yours, `paredown resume` it."
        raise bad_input("no-result", message)
    if not request.yes:
        commands = (shlex.join(ResultFolder(folder.path / p).report().command) for p in places)
        raise bad_input(
            "needs-yes",
            "This would run the code of each cause's result, as you.",
            f"Read the files in {folder.path / CAUSES}. If you trust them, pass --yes.",
            details="\n".join(f"  {command}" for command in commands),
        )
    requests = (msgspec.structs.replace(request, result=str(folder.path / p)) for p in places)
    each = [replay(own, emit, control) for own in requests]
    return Replayed(
        ok=all(one.ok for one in each),
        expect=request.expect,
        runs=sum(one.runs for one in each),
        matched=sum(one.matched for one in each),
        command=each[0].command,
        outcomes=[f"{p}: {o}" for p, one in zip(places, each, strict=True) for o in one.outcomes],
    )


def _runs_needed(report: Report) -> int:
    if not report.sampling or not report.sampling.tallies:
        return 1
    last = report.sampling.tallies[-1]
    return patience(max(1, last.failures) / (last.runs + 1) / 2)


def _check_whole(folder: ResultFolder) -> None:
    if folder.is_moving:  # then what would be run is not what there is to read in `files/`
        message = f"{folder.path} was left half written. If it is yours, `paredown resume` it."
        raise not_confirmed("mismatch", message)
    if problems := problems_of(folder):
        message = f"{folder.path} is not as it was made: {listed(problems, 1)}."
        raise not_confirmed("mismatch", f"{message} See `paredown check`.")


def _checked(folder: ResultFolder, request: Replay) -> tuple[Report, dict[str, bytes]]:
    _check_whole(folder)
    report, files = folder.read()
    if "broken" in request.options and not report.broken:
        raise bad_input("usage", "This result was made without --broken. Leave that option out.")
    if not request.yes:
        also = f"It also runs the code of {report.broken}.\n" if report.broken else ""
        words = [*report.command, *(w for w in report.runner_args if w not in report.command)]
        also += f"It also runs: {report.baseline}\n" if report.outputs_differ else ""
        raise bad_input(
            "needs-yes",
            f"This would run the result's code, as you, with: {shlex.join(words)}\n"
            f"{also}Read its files. If you trust them, pass --yes.",
        )
    return report, files


def _to_run(report: Report) -> list[str]:
    words = [*report.after, report.reduced_test] if report.test else report.command
    return [*words, *report.runner_args, report.match or ""]


def _check_runnable(folder: ResultFolder, report: Report) -> None:
    check_revealed(_to_run(report))
    words = [*report.command, *report.after, report.reduced_test, report.broken or ""]
    if not report.command or not all(map(can_be_passed, [*words, *report.runner_args])):
        raise folder.unreadable("it has no command that could be run")
    if problem := problem_with_regex(report.match or ""):
        raise folder.unreadable(f"its `match` is not a regular expression: {problem}")


def _check_directory(session: Session, plan: RunPlan) -> None:
    """Behind a link it is outside the copy, where nothing may be made or run."""
    links = {*session.snapshot.links, *session.snapshot.shared}
    links |= {path for path, content in plan.base.files.items() if isinstance(content, Path)}
    directory = session.project.directory
    if link := next((link for link in links if f"{directory}/".startswith(f"{link}/")), None):
        message = f"The result would run in {link}, which is outside its copy. Make it again."
        raise bad_input("bad-result", message)


def _project(
    request: Replay, folder: ResultFolder, report: Report, files: dict[str, bytes]
) -> Project:
    directory = Path(request.directory, request.project or ".").resolve()
    if not directory.is_dir():
        raise bad_input("no-such-project", f"{directory} is no folder. Correct --project.")
    runner = report.runner if report.test or report.kind == "file" else None
    given = {"runner": runner, "hang": report.hang, "cold": True, **request.options}
    if report.outputs_differ:
        given |= {"outputs-differ": True, "baseline-command": report.baseline}
    if report.kind == "project":
        root = folder.home_of("files") / "files"
        options = load_options(given, Path(request.directory), Path(request.directory))
        project = Project(root, ".", options, None, {})
    else:
        project = Project.of(Aimed(directory=str(directory), options=given))
    known = {**os.environ, **project.options.variables}
    if missing := [name for name in report.env if name not in known]:
        message = f"The result was made with {missing[0]} set. Pass --env {missing[0]}=VALUE."
        raise bad_input("missing-env", message)

    file = report.tests[-1].file if report.test else ""
    if report.test and not (
        is_inside(file) and (file in files or os.path.isfile(project.root / file))
    ):
        message = (
            f"{project.root} has no {file}. Run this in the result's project, or pass --project."
        )
        raise bad_input("no-such-file", message)
    env = [f"{name}={known[name]}" for name in (*report.env, *project.options.variables)]
    options, python = msgspec.structs.replace(project.options, env=env), Path(*report.command[:1])
    uses_python = (
        report.runner in ("pytest", "doctest", "unittest", "django") and python.is_absolute()
    )
    if (
        uses_python
        and os.path.isfile(python)
        and not has_an_environment((project.root / file).parent, project.root)
    ):
        options = msgspec.structs.replace(options, default_python=str(python))
    return dataclasses.replace(
        project,
        directory=report.directory,
        options=options,
        unsaved=files,
        file=file,
        inputs=list(files) if report.kind == "file" else (),
    )


def _run(session: Session, plan: RunPlan) -> Outcome:
    return session.run_checked(plan.as_the_user_would()).outcome()


def _is_expected(
    session: Session, request: Replay, report: Report, plan: RunPlan, outcome: Outcome
) -> bool:
    fails = is_the_reported_failure(report, plan.version, outcome, lambda: _run(session, plan))
    if request.expect == "failure":
        return fails
    if report.exit_code == 0:  # a script that succeeds where it sees the bug
        return not fails and outcome.kind is not Kind.KILLED
    return not fails and objection_to_baseline(outcome) is None
