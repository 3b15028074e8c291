import pytest

from tests.history.club import Club


@pytest.fixture
def club(places):
    club = Club(places)
    yield club
    club.session.close()
