import pytest

from tests.editor.shop import Shop
from tests.lsp.client import connect


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(autouse=True)
def no_plugins(monkeypatch):
    """Those installed here would triple each run's time."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


@pytest.fixture
def shop(tmp_path):
    shop = Shop(tmp_path / "shop")
    yield shop
    shop.release()


@pytest.fixture
async def client(tmp_path):
    async with connect(tmp_path) as client:
        yield client


@pytest.fixture
async def window(tmp_path):
    """An editor with lists, boxes and a view, as VS Code has."""
    async with connect(tmp_path, window=True) as client:
        yield client
