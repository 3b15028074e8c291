"""What the second version stored. Every later one must open these files, so they are never written again."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from tabletop.network.hotspot import load_hotspot
from tabletop.referee import moves
from tabletop.referee.referee import Referee
from tabletop.storage.journal import open_journal
from tests.history.club import Club
from tests.rules.tables import hands
from tests.storage.games import play, settle, sql, stored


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
        assert journal.notice.key == "games-uncounted"


@pytest.mark.parametrize("gone", [None, "games.sqlite3", "games.last-write", "backups/games-4.sqlite3"])
def test_its_whole_folder_opens_also_without_any_one_file(places, gone):
    shutil.rmtree(places.root)
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "state-v2", places.root)
    if gone:
        (places.root / gone).unlink()
    with open_journal(places) as journal:
        settle(journal)
        assert (journal.notice and journal.notice.key) == ("games-mended" if gone == "games.sqlite3" else None)
    with closing((club := Club(places)).session):
        assert club.tallies() == {"Ana": (2, 2), "Benito": (3, 1), "Cy": (2, 1), "Dee": (1, 0)}
        assert [game["in_league"] for game in club.export("games")] == [True, True, True, False]
        snapshot = club.session.snapshot
        assert (len(snapshot.view.game.bids), snapshot.preferences.language, snapshot.preferences.muted) == (
            1,
            "es",
            True,
        )


def test_a_game_that_only_an_old_backup_of_it_holds_comes_back(places):
    places.backups.mkdir()
    backup = shutil.copy(places.journal, places.backups / "games-1.sqlite3")
    first, second = stored(places.journal)
    for path, game in ((places.journal, first), (backup, second)):
        sql(path, f"DELETE FROM events WHERE game = '{game}'")
        sql(path, f"DELETE FROM games WHERE id = '{game}'")
    play(places)
    assert stored(places.journal) == [first, second]


def test_its_hotspot_keeps_its_name_and_password(places):
    assert load_hotspot(places.hotspot).qr_text == "WIFI:T:WPA;S:Tabletop-7K3F;P:acdefhjkmn;;"
