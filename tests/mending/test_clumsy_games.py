"""Games full of slips, each of them mended, end up as the clean game in everything that anybody can look at."""

from collections import Counter
from dataclasses import replace

import pytest

from tabletop.history.exports import game_facts
from tabletop.history.screens import game_screen
from tabletop.history.statistics import summarise
from tabletop.record.export import export_record
from tabletop.referee.events import Log
from tabletop.session import GameSession
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tests.mending.scorers import PageScorer, PanelScorer
from tests.mending.slips import ClumsyGame
from tests.web.box import Box

GAMES = [(0, 2, False), (1, 3, False), (2, 4, False), (5, 10, False), (6, 4, True), (7, 9, True)]
"""The seed, how many play, and whether only the calls are logged."""
ON_BOTH = {"wrong quantity", "wrong bid, undone", "wrong bid, mended at the call", "wrong caller", "wrong count"}
ON_BOTH |= {"verdict on the wrong call", "hand", "rule", "reroll", "join", "stray call", "stray undo"}


def check_games(scorer, games=GAMES):
    """Returns how often each kind of slip was made."""
    session, slips = scorer.session, Counter()
    for seed, players, calls_only in games:
        game = ClumsyGame(scorer, players, seed, calls_only)
        game.play()
        slips += game.slips
        (stored,) = session.archive.games(1)
        without_pictures = (replace(step, evidence=None) for step in session.archive.log(stored.id).steps)
        mended, clean, roster = Log(tuple(without_pictures)), game.clean.log, session.roster_store.roster
        assert export_record(mended) == export_record(clean)
        assert (mended.game, session.snapshot.view.placings) == (clean.game, clean.placings)
        assert game_screen(stored, mended, roster, "en") == game_screen(stored, clean, roster, "en")
        assert game_facts(stored, mended, roster) == game_facts(stored, clean, roster)
        assert summarise(mended) == summarise(clean)
    return slips


@pytest.fixture
def page(session):
    return PageScorer(Box(session, None))


@pytest.fixture
def panel(places):
    clock = [0.0]
    session = GameSession(Journal(places.journal), Evidence(places.evidence), clock=lambda: clock[0])
    yield PanelScorer(session, clock)
    session.close()


def test_by_page(page):
    assert check_games(page).keys() == ON_BOTH | {"late direction", "name", "misread die"}


def test_by_panel(panel):
    assert check_games(panel).keys() == ON_BOTH
