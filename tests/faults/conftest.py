import functools

import pytest

from tests.faults.subjects import Subject


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    """The result of each kind of job, when nothing goes wrong."""
    return functools.cache(lambda kind: Subject(tmp_path_factory.mktemp(kind), kind).finish())
