import pytest

from tests.app.page import Page, new_server


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A private folder that no other test has saved notes in."""
    monkeypatch.setenv("DENSITY_EXPLORER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def page(home, tmp_path):
    """On the first demo."""
    page = Page(new_server(), tmp_path)
    page.open_demo("Call log")
    return page
