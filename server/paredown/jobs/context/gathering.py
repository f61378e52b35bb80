"""The stage that gathers it, once the result is confirmed."""

from dataclasses import replace

from paredown.core.encoding import for_display
from paredown.jobs.context.account import account_of
from paredown.jobs.context.code import leaned_on
from paredown.jobs.context.packages import versions_used
from paredown.jobs.context.view import RunView
from paredown.jobs.job import Job
from paredown.jobs.state import Context, R, State

_MOST_MODULES = 200


def gather_context(job: Job, state: State[R]) -> State[R]:
    if (record := state.plain_run) is None:
        return state
    session, version, uses = job.session, state.best.version, state.latest.record.uses
    plan, failure = state.plan.of(version), record.outcome().failure
    view, command = RunView(session, plan), session.adapter.command(plan)
    result = state.reproducer.files(version)
    has_all = not state.reproducer.leans_on_the_project
    support = {} if has_all else leaned_on(result, command, view, state.latest)

    frames = [frame.path for frame in failure.frames] if failure else []
    nearest = dict.fromkeys([*version.test_files, *support, *frames])
    paths = [*nearest, *[*result, *uses.modules][:_MOST_MODULES]]
    code = {path: support.get(path) or view.read(path) for path in paths}
    named = (n for path in nearest for n in view.named_in(for_display(code[path]), beside=path))
    output = account_of(record, view, [*uses.opened, *view.named_in(" ".join(command)), *named])
    return replace(state, context=Context(output, support, versions_used(code, command, view)))
