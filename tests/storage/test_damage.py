"""Backups, damaged files, and restoring."""

import random
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from tabletop.referee import moves
from tabletop.session.current_game import CurrentGame
from tabletop.storage.archive import Archive, JournalError
from tabletop.storage.backups import KEPT, Backups, back_up, backups_in, verify
from tabletop.storage.journal import Journal, open_journal
from tabletop.storage.places import Places
from tabletop.storage.restore import restore
from tests.rules.tables import worded
from tests.storage.games import OPENING, WINNING, Table, contents, full_disk, play, scribble, sql, stored

DAMAGE = {
    "header": lambda path: scribble(path, 0, 50),
    "pages": lambda path: scribble(path, 4096, 4 * 4096),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:5000]),
    "emptied": lambda path: path.write_bytes(b""),
    "no table": lambda path: sql(path, "DROP TABLE events"),
    "garbled event": lambda path: sql(path, "UPDATE events SET body = '{}' WHERE game = 'Cy' AND kind = 'bid'"),
    "lost event": lambda path: sql(path, "DELETE FROM events WHERE game = 'Cy' AND kind = 'start'"),
    "garbled preference": lambda path: sql(path, "INSERT INTO preferences VALUES ('language', '{')"),
}


def test_a_finished_game_is_backed_up_and_a_few_backups_are_kept(places):
    for name in "ABCDE":
        play(places, name)
    play(places)
    assert ["".join(stored(path)) for path in backups_in(places.backups)] == ["ABCDE", "ABCD", "ABC"]
    assert len(list(places.backups.iterdir())) == KEPT


def test_start_up_backs_up_an_unfinished_game(places):
    with closing(Journal(places.journal)) as journal:
        table = Table(journal, "Ana", *OPENING)
    play(places)
    assert Archive(backups_in(places.backups)[0]).log("Ana") == table.referee.log


@pytest.mark.parametrize("obstacle", ["no room", "failing disk", "cancelled"])
def test_a_backup_that_cannot_be_finished_leaves_the_others_and_nothing_else(places, monkeypatch, obstacle):
    play(places, "Ana")
    with closing(Journal(places.journal)) as journal:
        Table(journal, "Ben")
        before = contents(places.backups)
        if obstacle == "no room":
            monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
        if obstacle == "failing disk":
            with full_disk():
                back_up(places.journal, places.backups)
        else:
            back_up(places.journal, places.backups, lambda: obstacle == "cancelled")
    assert contents(places.backups) == before


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_set_aside_and_its_backup_comes_back_before_newer_games(places, damage):
    play(places, "Ana", "Ben", "Cy")
    DAMAGE[damage](places.journal)
    damaged = places.journal.read_bytes()
    with open_journal(places) as journal:
        assert "tabletop restore" in worded(journal.notice)
        assert CurrentGame(journal, lambda: 0).notices == [journal.notice]
        assert Table(journal, "Dee", *WINNING).is_stored
        assert journal.notice is None
    for name in ("Eve", "Flo", "Gus"):
        play(places, name)
    with open_journal(places) as journal:
        assert "tabletop restore" in worded(journal.notice)

    restore(places)
    assert stored(places.journal) == ["Ana", "Ben", "Cy", "Dee", "Eve", "Flo", "Gus"]
    assert all(Archive(places.journal).log(name).game.winner == name for name in stored(places.journal))
    assert (places.root / "damaged-1" / "games.sqlite3").read_bytes() == damaged
    with open_journal(places) as journal:
        assert journal.notice is None


def test_the_write_ahead_log_goes_with_the_damaged_file_and_earlier_damage_stays(places, tmp_path):
    with closing(Journal(places.journal)) as journal:
        Table(journal, "Ana")
        sql(places.journal, "UPDATE events SET kind = 'unheard-of'")
        cut = Places(shutil.copytree(places.root, tmp_path / "power-cut"))
    before = contents(cut.root)
    with closing(Journal(cut.journal)) as journal:
        assert worded(journal.notice) == "The stored games were damaged and have been set aside."
    scribble(cut.journal, 0, 50)
    Journal(cut.journal).close()
    assert all(
        contents(cut.root / "damaged-1")[name] == before[name] for name in (cut.journal.name, "games.sqlite3-wal")
    )
    assert (cut.root / "damaged-2" / "games.sqlite3").exists()


@pytest.mark.parametrize("damage", [DAMAGE["no table"], lambda path: path.unlink()], ids=["no table", "deleted"])
def test_damage_during_play_carries_the_game_into_a_fresh_file(places, damage):
    with closing(Journal(places.journal)) as journal:
        table = Table(journal, "Ana", OPENING[0])
        journal.prefer("language", '"es"')
    with closing(Journal(places.journal)) as table.journal:
        damage(places.journal)
        table.do(OPENING[1])
        assert (table.is_stored, table.journal.trouble, bool(table.journal.notice)) == (True, None, True)
    assert Archive(places.journal).preferences() == {"language": '"es"'}


def test_a_backup_finds_damage_to_an_old_game_and_does_not_copy_it(places):
    play(places, "Ana", "Ben", "Cy")
    sql(places.journal, "UPDATE events SET body = '{' WHERE game = 'Ana' AND kind = 'bid'")
    with (
        closing(Backups(places.journal, places.backups)) as backups,
        closing(Journal(places.journal, backups)) as journal,
    ):
        assert backups.wait(60)
        table = Table(journal, "Dee", *WINNING)
        assert backups.wait(60)
        journal.flush()
        assert (stored(places.journal), table.is_stored, bool(journal.notice)) == (["Cy", "Dee"], True, True)
    restore(places)
    assert stored(places.journal) == ["Ana", "Ben", "Cy", "Dee"]
    verify(places.journal)


def test_a_damaged_file_that_cannot_be_moved_is_left_alone_until_it_can(places):
    play(places, "Ana")
    DAMAGE["header"](places.journal)
    damaged = places.journal.read_bytes()
    (obstacle := places.root / "damaged-1").symlink_to("nowhere")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tabletop.storage.damage.numbered", lambda *_: [])
        journal = Journal(places.journal)
        table = Table(journal, "Ben")
    assert (CurrentGame(journal, lambda: 0).game_id, bool(journal.trouble), places.journal.read_bytes()) == (
        None,
        True,
        damaged,
    )
    obstacle.unlink()
    journal.flush()
    assert (table.is_stored, journal.archive.games()[0].id) == (True, "Ben")
    journal.close()


def test_wherever_the_file_is_scribbled_on_the_table_opens_and_saves(places, tmp_path):
    play(places, "Ana", "Ben", "Cy")
    sound, draw = places.journal.read_bytes(), random.Random(7)
    for trial in range(40):
        (root := tmp_path / str(trial)).mkdir()
        (path := Places(root).journal).write_bytes(sound)
        scribble(path, max(100, 4096 * draw.randrange(len(sound) // 4096) + draw.choice([0, 8, 3000, 4000])), 40)
        with closing(Journal(path)) as journal:
            CurrentGame(journal, lambda: 0)
            assert (Table(journal, "Dee", *OPENING).is_stored, journal.trouble) == (True, None)


def test_restore_passes_over_a_damaged_backup_and_sets_a_damaged_file_aside_itself(places):
    play(places, "Ana")
    play(places, "Ben")
    for path in (places.journal, backups_in(places.backups)[0]):
        DAMAGE["pages"](path)
    assert [restored.games for restored in restore(places)] == [1]
    assert stored(places.journal) == ["Ana"]


def test_restore_finds_a_named_backup_that_was_set_aside_with_the_file(places):
    play(places, "Ana")
    places.journal.unlink()
    restore(places, backups_in(places.backups)[0])
    assert stored(places.journal) == ["Ana"]


def test_restore_completes_a_game_but_never_shortens_or_rewrites_one(places, tmp_path):
    with closing(Journal(elsewhere := tmp_path / "copy.sqlite3")) as journal:
        longer = Table(journal, "Ana", *WINNING)
        Table(journal, "Missing")
        Table(journal, "Ben")
        Table(journal, "Cy", *WINNING)
    with closing(Journal(places.journal)) as longer.journal:
        Table(longer.journal, "Ana", *OPENING)
        kept = [Table(longer.journal, "Ben", *OPENING), Table(longer.journal, "Cy", moves.Reroll())]
    assert [restore(places, elsewhere)[0].games for _ in range(2)] == [2, 0]
    assert all(table.is_stored for table in (longer, *kept))
    assert stored(places.journal) == ["Ana", "Missing", "Ben", "Cy"]


def test_restore_refuses_what_it_cannot_use(places, tmp_path):
    with pytest.raises(JournalError, match="no good backup"):
        restore(places)
    play(places, "Ana")
    (text := tmp_path / "game.txt").write_text("players Ana, Ben\n" * 20)
    with closing(sqlite3.connect(newer := tmp_path / "newer.sqlite3")) as database:
        database.execute("PRAGMA user_version = 2")
    for path, cause in [(text, "is damaged"), (newer, "newer Tabletop"), (tmp_path, "is not a file")]:
        with pytest.raises(JournalError, match=cause):
            restore(places, path)
    with open_journal(places), pytest.raises(JournalError, match="Stop it first"):
        restore(places)
    assert stored(places.journal) == ["Ana"]
