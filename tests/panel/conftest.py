import pytest

from tabletop.session import GameSession
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tests.panel.bench import Bench


@pytest.fixture
def bare(places, caplog):
    """The panel before any game, on a session that shares its clock."""
    bench = None
    session = GameSession(Journal(places.journal), Evidence(places.evidence), clock=lambda: bench.now if bench else 0)
    bench = Bench(session)
    yield bench
    bench.panel.close()
    session.close()
    assert not caplog.get_records("call"), "the panel's thread failed"


@pytest.fixture
def bench(bare):
    """Ana, Ben and Cy with five dice each, and Ana to open."""
    bare.start()
    return bare
