import pytest

from tests.systems import system_without
from tests.toolchains import need


@pytest.fixture
def home(project):
    """The user's, with a file that must survive."""
    (home := project.home / "user").mkdir()
    (home / "notes").write_text("ten years")
    project.env["HOME"] = str(home)
    project.env.pop("XDG_CACHE_HOME", None)
    return home


@pytest.fixture(params=["bubblewrap", "Landlock"])
def mechanism(request, project):
    if request.param == "Landlock":
        project.env |= system_without(project.home, "bubblewrap")
    else:
        need("bwrap")
    return request.param
