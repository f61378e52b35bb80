"""With --outputs-differ: both commands succeed, and the failure is in what they print."""

from paredown.core.errors import bad_input, nothing_to_reduce
from paredown.core.outcome import Side
from paredown.jobs.job import Job
from paredown.jobs.project import Project
from paredown.jobs.state import R, State


def check_options(project: Project) -> None:
    options = project.options
    if not options.baseline_command:
        raise bad_input(
            "usage",
            remedy="--outputs-differ needs a --baseline-command to compare with.",
            in_editor="In the configuration, outputs-differ needs a baseline-command to compare "
            "with.",
        )
    if options.hang or options.exit_code is not None:
        raise bad_input(
            "usage",
            remedy="With --outputs-differ both commands succeed. Leave out --hang and --exit-code.",
            in_editor="With outputs-differ both commands succeed. Leave out paredown.hang and "
            "exit-code.",
        )


def check_the_expected_output(job: Job, state: State[R]) -> State[R]:
    """One with a time or an address in it would differ for any input."""
    first = state.first.outcome.failure
    if job.options.outputs_differ and first:
        again = job.sampler(state.plan)(state.best.version, Side.CURRENT).failure
        if again and again.values != first.values:
            raise nothing_to_reduce(
                "unsteady",
                "The baseline command prints something else each time, so the outputs would "
                "always differ. Filter out what changes, as in `sh -c 'tool {} | grep -v took'`.",
            )
    return state
