import re

import pytest

from tests.editor.harness import package
from tests.editor.tools import ROOT


@pytest.fixture(scope="session")
def vsix():
    return package()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """A failing test leaves a picture of its window in dist/screenshots."""
    try:
        return (yield)
    except Exception:
        if window := item.funcargs.get("window"):
            name = re.sub(r"\W", "_", item.name)
            window.page.screenshot(path=ROOT / "dist/screenshots" / f"{name}.png")
        raise
