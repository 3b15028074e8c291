"""Damaged files are noticed, announced and made whole."""

import random
import shutil
from contextlib import closing

import pytest

from tabletop.session.current_game import CurrentGame
from tabletop.storage.archive import Archive, JournalError
from tabletop.storage.checking import verify
from tabletop.storage.database import beside
from tabletop.storage.journal import Journal, open_journal
from tabletop.storage.places import Places
from tests.rules.tables import worded
from tests.storage.games import OPENING, WINNING, Table, contents, play, scribble, settle, sql, stored

DAMAGE = {
    "header": lambda path: scribble(path, 0, 50),
    "version": lambda path: scribble(path, 60, 4),
    "pages": lambda path: scribble(path, 4096, 4 * 4096),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "emptied": lambda path: path.write_bytes(b""),
    "no table": lambda path: sql(path, "DROP TABLE events"),
    "garbled event": lambda path: sql(path, "UPDATE events SET body = '{}' WHERE game = 'Cy' AND kind = 'bid'"),
    "lost event": lambda path: sql(path, "DELETE FROM events WHERE game = 'Cy' AND kind = 'start'"),
    "changed digit": lambda path: sql(path, "UPDATE events SET body = replace(body, ':4', ':5') WHERE game = 'Cy'"),
    "changed old game": lambda path: sql(path, "UPDATE events SET body = replace(body, ':4', ':5') WHERE game = 'Ana'"),
    "changed time": lambda path: sql(path, "UPDATE games SET started = 5 WHERE id = 'Ana'"),
    "voided game": lambda path: sql(path, "UPDATE games SET void = 1 WHERE id = 'Ana'"),
    "changed preference": lambda path: sql(path, "UPDATE preferences SET value = '\"en\"'"),
}


@pytest.fixture(scope="module")
def three_games(tmp_path_factory):
    played = Places(tmp_path_factory.mktemp("three games"))
    with closing(Journal(played.journal)) as journal:
        journal.prefer("language", '"es"')
    play(played, "Ana", "Ben", "Cy")
    return played


def everything(places):
    archive = Archive(places.journal)
    return [(game, archive.rows(game.id)) for game in archive.games()], archive.preferences()


def unplugged(places, tmp_path):
    """The folder as a power cut would leave it."""
    return Places(shutil.copytree(places.root, tmp_path / "power-cut"))


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_set_aside_announced_and_made_whole(places, three_games, damage):
    shutil.copytree(three_games.root, places.root)
    DAMAGE[damage](places.journal)
    damaged = places.journal.read_bytes()
    with open_journal(places) as journal:
        settle(journal)
        assert worded(journal.notice).startswith("The stored games were damaged, and have been mended.")
        assert CurrentGame(journal, lambda: 0).notices == [journal.notice]
        assert everything(places) == everything(three_games)
        assert Table(journal, "Dee", *WINNING).is_stored
        assert journal.notice is None
    assert (places.root / "damaged-1" / "games.sqlite3").read_bytes() == damaged
    with closing(Journal(places.journal)) as journal:
        assert (journal.notice, stored(places.journal)) == (None, ["Ana", "Ben", "Cy", "Dee"])


LOG_DAMAGE = {
    "emptied": lambda log: log.write_bytes(b""),
    "deleted": lambda log: log.unlink(),
    "cut short": lambda log: log.write_bytes(log.read_bytes()[:5000]),
    "garbled": lambda log: scribble(log, 100, 50),
}


@pytest.mark.parametrize("damage", LOG_DAMAGE)
def test_a_damaged_log_loses_no_finished_game_and_lost_moves_are_announced(places, tmp_path, damage):
    with open_journal(places) as journal:
        for name in ("Ana", "Ben"):
            Table(journal, name, *WINNING)
        settle(journal)
        Table(journal, "Cy", *OPENING)
        cut = unplugged(places, tmp_path)
    LOG_DAMAGE[damage](beside(cut.journal, "-wal"))
    for _ in range(2):  # until somebody has seen it and played on
        with open_journal(cut) as journal:
            assert (stored(cut.journal), journal.notice.key) == (["Ana", "Ben"], "games-moves-lost")
    with open_journal(cut) as journal:
        Table(journal, "Dee")
    with open_journal(cut) as journal:
        assert journal.notice is None


def test_a_journal_that_holds_less_than_its_backup_is_made_whole_before_play_resumes(places):
    with closing(Journal(places.journal)) as journal:
        table = Table(journal, "Ana", OPENING[0])
        journal.prefer("language", '"en"')
    older = places.journal.read_bytes()
    with open_journal(places) as table.journal:
        table.do(*WINNING[1:])
        table.journal.prefer("language", '"es"')
        last = Table(table.journal, "Ben", *OPENING)
        settle(table.journal)
    places.journal.write_bytes(older)
    with open_journal(places) as journal:
        resumed = CurrentGame(journal, lambda: 0)
        assert (resumed.opening_log, resumed.preferences.language, table.is_stored) == (last.referee.log, "es", True)
        assert worded(journal.notice).endswith("Games brought back: 2.")


def test_with_many_games_the_table_opens_on_the_newest_and_the_rest_follow(places, monkeypatch):
    with closing(Journal(places.journal)) as journal:
        for name in "ABCDEFGHIJ":
            Table(journal, name, *WINNING)
    play(places)
    places.journal.unlink()
    monkeypatch.setattr("tabletop.storage.journal._MENDING_AT_START_S", 0)
    with monkeypatch.context() as cut_short:
        cut_short.setattr("tabletop.storage.upkeep.Upkeep.mend", lambda *_: None)
        with open_journal(places) as journal:
            assert (stored(places.journal), journal.notice.key) == (list("GHIJ"), "games-mending")
    with open_journal(places) as journal:
        Table(journal, "K")
        settle(journal)
        assert (stored(places.journal), journal.notice.key) == (list("ABCDEFGHIJK"), "games-mended")


def test_a_game_that_no_copy_holds_whole_is_counted_as_lost_once(places):
    with closing(Journal(places.journal)) as journal:
        for name in ("Ana", "Ben", "Cy"):
            Table(journal, name, *WINNING)
    DAMAGE["changed old game"](places.journal)
    with pytest.raises(JournalError, match="does not match its checksum"):
        Archive(places.journal).log("Ana")
    with open_journal(places) as journal:
        settle(journal)
        assert worded(journal.notice).endswith("1 game could not be brought back whole.")
    with open_journal(places) as journal:
        assert (stored(places.journal), journal.notice) == (["Ben", "Cy"], None)


def test_the_write_ahead_log_goes_with_the_damaged_file_and_earlier_damage_stays(places, tmp_path):
    with closing(Journal(places.journal)) as journal:
        Table(journal, "Ana")
        sql(places.journal, "UPDATE events SET kind = 'unheard-of'")
        cut = unplugged(places, tmp_path)
    before = contents(cut.root)
    with closing(Journal(cut.journal)) as journal:
        assert journal.notice.key == "games-moves-lost"
    scribble(cut.journal, 0, 50)
    Journal(cut.journal).close()
    assert all(
        contents(cut.root / "damaged-1")[name] == before[name] for name in (cut.journal.name, "games.sqlite3-wal")
    )
    assert (cut.root / "damaged-2" / "games.sqlite3").exists()


@pytest.mark.parametrize("damage", [DAMAGE["no table"], lambda path: path.unlink()], ids=["no table", "deleted"])
def test_damage_during_play_carries_the_game_into_a_fresh_file(places, three_games, damage):
    shutil.copytree(three_games.root, places.root)
    with open_journal(places) as journal:
        settle(journal)
        table = Table(journal, "Dee", OPENING[0])
        damage(places.journal)
        table.do(OPENING[1])
        assert (table.is_stored, journal.trouble, bool(journal.notice)) == (True, None, True)
        settle(journal)
    assert stored(places.journal) == ["Ana", "Ben", "Cy", "Dee"]
    assert Archive(places.journal).preferences() == {"language": '"es"'}


def test_a_changed_game_that_the_history_meets_is_mended_at_once(places, three_games):
    shutil.copytree(three_games.root, places.root)
    with open_journal(places) as journal:
        settle(journal)
        DAMAGE["changed old game"](places.journal)
        with pytest.raises(JournalError):
            journal.archive.log("Ana")
        settle(journal)
        assert everything(places) == everything(three_games)


def test_a_damaged_file_that_cannot_be_moved_is_left_alone_until_it_can(places):
    play(places, "Ana")
    DAMAGE["header"](places.journal)
    damaged = places.journal.read_bytes()
    (obstacle := places.root / "damaged-1").symlink_to("nowhere")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tabletop.storage.damage.numbered", lambda *_: [])
        journal = Journal(places.journal)
        table = Table(journal, "Ben")
    assert (CurrentGame(journal, lambda: 0).game_id, bool(journal.trouble)) == (None, True)
    assert places.journal.read_bytes() == damaged
    obstacle.unlink()
    journal.flush()
    assert (table.is_stored, stored(places.journal)) == (True, ["Ana", "Ben"])
    journal.close()


def test_wherever_the_file_is_scribbled_on_nothing_is_lost(three_games, tmp_path):
    pages, draw, whole = three_games.journal.stat().st_size // 4096, random.Random(7), everything(three_games)
    for trial in range(12):
        places = Places(shutil.copytree(three_games.root, tmp_path / str(trial)))
        scribble(places.journal, max(100, 4096 * draw.randrange(pages) + draw.choice([0, 8, 3000, 4000, 4056])), 40)
        with open_journal(places) as journal:
            CurrentGame(journal, lambda: 0)
            settle(journal)
            assert everything(places) == whole
            assert (Table(journal, "Dee", *OPENING).is_stored, journal.trouble) == (True, None)
        verify(places.journal)
