import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.projects", "tests.oracle")

from tests.projects import Project  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
