"""What the second version stored. Every later one must open these files, so they are never written again."""

import shutil
from pathlib import Path

import pytest

from tabletop.network.hotspot import load_hotspot
from tabletop.referee import moves
from tabletop.referee.referee import Referee
from tabletop.storage.journal import open_journal
from tests.rules.tables import hands
from tests.storage.games import settle, sql


@pytest.fixture(autouse=True)
def _copied(places):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "v2", places.root)


def test_its_checksums_dates_and_ten_players_hold_and_the_game_goes_on(places):
    with open_journal(places) as journal:
        settle(journal)
        unfinished, won = journal.archive.games()
        assert (journal.notice, journal.kept("language")) == (None, {"language": '"es"'})
        assert (won.started, won.updated, journal.archive.log(won.id).game.winner) == (1800000010, 1800000040, "Ana")
        referee = Referee(journal.archive.log(unfinished.id))
        assert [step.move for step in referee.log.steps][1] == moves.SetDirection("right")
        journal.append(unfinished.id, referee.do(moves.GiveCount(3)), 0)
        assert hands(journal.archive.log(unfinished.id).game) == "1222222221"


def test_its_note_of_the_last_write_shows_up_a_loss(places):
    for statement in ("DELETE FROM events WHERE game LIKE '%e5'", "DELETE FROM games WHERE id LIKE '%e5'"):
        sql(places.journal, statement)
    with open_journal(places) as journal:
        assert journal.notice.key == "games-moves-lost"


def test_its_hotspot_keeps_its_name_and_password(places):
    assert load_hotspot(places.hotspot).qr_text == "WIFI:T:WPA;S:Tabletop-7K3F;P:acdefhjkmn;;"
