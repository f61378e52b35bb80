"""Where a language has one layout, a file that had it has it after the cuts too."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from paredown.core.version import Patch, Version
from paredown.jobs.job import Job
from paredown.jobs.session import Session
from paredown.jobs.state import R, State
from paredown.syntax.spacing import respacing


def mendings(
    session: Session, version: Version, paths: Iterable[str]
) -> Iterator[tuple[str, list[Patch]]]:
    for path in paths:
        source, format_ = version.sources.get(path), session.adapter.formatted
        if source is None or source.text == source.unreduced:
            continue
        patches = respacing(source.text, format_(path, source.text) or source.text)
        if patches and format_(path, source.unreduced) == source.unreduced:
            yield path, patches


def mended(version: Version, patches: dict[str, list[Patch]]) -> Version:
    files = {path: version.sources[path].patched(own) for path, own in patches.items()}
    return version.with_files(files) if files else version


def mend_layout(job: Job, state: State[R]) -> State[R]:
    version = state.best.version
    return with_best(state, mended(version, dict(mendings(job.session, version, version.sources))))


def with_best(state: State[R], version: Version) -> State[R]:
    """It means the same, and the plain run that ends the job will see that."""
    return state.amended(replace(state.best, version=version))
