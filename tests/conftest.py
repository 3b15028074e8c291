import pytest
from hypothesis import settings

from tabletop.session import GameSession
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.storage.places import Places

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def places(tmp_path, monkeypatch):
    """No test touches the owner's data."""
    monkeypatch.setenv("TABLETOP_STATE_DIR", str(tmp_path / "state"))
    return Places.find()


@pytest.fixture
def session(places):
    session = GameSession(Journal(places.journal), Evidence(places.evidence))
    yield session
    session.close()


@pytest.fixture(scope="session")
def reader():
    from tabletop.vision.reader import Reader

    return Reader()
