"""Two people at once, names that cannot be seen, and the undo of a new game."""

import pytest

from tabletop.referee import moves
from tabletop.referee.commands import Arrange, Redo, Undo
from tabletop.rules import Bid
from tabletop.session import GUARD_S, GameSession
from tabletop.session.guards import UNDO_GUARD_S
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tests.rules.tables import refusal, worded
from tests.session.test_game_session import call, show

INVISIBLE = "\u3164"


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def session(places, clock):
    session = GameSession(Journal(places.journal), Evidence(places.evidence), clock=clock)
    session.do(moves.Start(("Ana", "Ben", "Cy")))
    clock.now = 10
    yield session
    session.close()


def bids(session):
    return [said.bid.quantity for said in session.snapshot.view.game.bids]


def log(session, quantity, source):
    session.do(moves.PlaceBid(Bid(quantity, 5)), session.snapshot.view.revision, source=source)


def test_one_bid_logged_on_a_phone_and_on_the_panel_is_one_bid(session, clock):
    log(session, 4, "page-1")
    clock.now += 0.1
    assert refusal(log, session, 5, "panel") == "The game has just changed. Look again."
    clock.now += GUARD_S - 0.09
    log(session, 6, "panel")
    assert bids(session) == [4, 6]


def test_neither_ones_own_presses_nor_a_scripts_are_held_up(session):
    for quantity, source in enumerate(["panel", "panel", None, None], 1):
        log(session, quantity, source)
    assert bids(session) == [1, 2, 3, 4]


def test_a_press_made_as_the_cameras_verdict_falls_is_dropped(session, clock):
    call(session)
    clock.now += 5
    show(session, [4])
    session.do(moves.SetHand("Ana", 2), source="panel")
    show(session, [4, 4, 2, 3])
    assert "just changed" in refusal(session.do, Undo(), source="panel")
    assert session.snapshot.view.ruling


def test_two_people_undoing_one_slip_undo_it_once(session, clock):
    for quantity in (1, 2, 3, 4):
        log(session, quantity, "page-1")
    session.do(Undo(), source="page-1")
    clock.now += UNDO_GUARD_S - 0.1
    assert refusal(session.do, Undo(), source="page-2") == "Somebody else has just undone that."
    session.do(Undo(), source="page-1")
    clock.now += UNDO_GUARD_S
    session.do(Undo(), source="page-2")
    assert bids(session) == [1]


def test_a_new_game_is_discarded_only_after_a_warning_and_redo_brings_it_back(session, places):
    log(session, 1, "panel")
    assert session.snapshot.view.undo_warning is None
    session.do(moves.Start(("Dee", "Eve")), source="panel")
    log(session, 2, "panel")
    session.do(Undo(), source="panel")
    warning = worded(session.snapshot.view.undo_warning)
    assert refusal(session.do, Undo(), source="panel") == warning
    session.do(Undo(sure=True), source="panel")
    assert (bids(session), worded(session.snapshot.view.undone)) == ([1], "Took back the new game.")
    session.do(Redo(), source="panel")
    session.do(Redo(), source="panel")
    stored = [session.archive.log(game.id).game for game in session.archive.games()]
    assert (bids(session), [game.standing.bidder for game in stored]) == ([2], ["Dee", "Ana"])
    assert stored[0] == session.snapshot.view.game


def test_a_change_of_rules_in_a_new_game_is_undone_before_the_game_is(session):
    session.do(moves.Start(("Dee", "Eve")))
    session.do(Arrange((moves.ChangeRules((("calza", "off"),)),)))
    session.do(Undo())
    game = session.snapshot.view.game
    assert (game.turn, game.rules.calza, len(session.archive.games())) == ("Dee", "anyone", 2)


@pytest.mark.parametrize(
    "command",
    [
        moves.Start(("Dee", INVISIBLE)),
        moves.Join(INVISIBLE, 2, "Ana"),
        Arrange((moves.SetHand("Ana", 2), moves.Rename("Ben", INVISIBLE))),
    ],
)
def test_an_invisible_name_is_refused(session, command):
    assert "can be seen" in refusal(session.do, command)


def test_a_name_set_free_may_be_taken_in_the_same_change(session):
    session.do(Arrange((moves.Rename("Ana", "ANA"), moves.Leave("Cy"), moves.Join("Cy", 2, "Ana"))))
    assert [player.name for player in session.snapshot.view.game.players] == ["ANA", "Cy", "Ben"]


def test_a_rename_and_calls_only_are_there_after_a_restart(session, places):
    call(session)
    session.do(moves.GiveCount(0))
    session.do(Arrange((moves.Rename("Ana", "Anna"),)))
    session.prefer(calls_only=True)
    reopened = GameSession(Journal(places.journal), Evidence(places.evidence))
    assert (reopened.snapshot.view.ruling.verdict.player, reopened.snapshot.preferences.calls_only) == ("Anna", True)
    reopened.close()
