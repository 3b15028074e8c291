import pytest

from tests.panel.bench import Bench


@pytest.fixture
def bare(session, caplog):
    """The panel before any game."""
    bench = Bench(session)
    yield bench
    bench.panel.close()
    assert not caplog.get_records("call"), "the panel's thread failed"


@pytest.fixture
def bench(bare):
    """Ana, Ben and Cy with five dice each, and Ana to open."""
    bare.start()
    return bare
