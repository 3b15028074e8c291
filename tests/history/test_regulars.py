import pytest

from tabletop.history.roster import is_unnamed
from tabletop.history.roster_store import Regulars
from tabletop.referee import moves


@pytest.mark.parametrize("name", ["Player 1", "player  10", "JUGADOR 3"])
def test_a_numbered_player_is_nobody(name):
    assert is_unnamed(name)


@pytest.mark.parametrize("name", ["Player", "Player One", "Player 1b", "Ana 2", "Player {seat}"])
def test_anyone_else_is_somebody(name):
    assert not is_unnamed(name)


def test_the_most_recent_come_first_and_the_last_table_keeps_its_order(session):
    assert session.regulars() == Regulars()
    for names in (("ana", "Ben", "Cy"), ("Dee", "Player 2", "Ana")):
        session.do(moves.Start(names))
    assert session.regulars() == Regulars(("Dee", "Ana", "Ben", "Cy"), ("Dee", "Player 2", "Ana"))
