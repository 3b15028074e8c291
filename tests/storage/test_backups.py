"""What reaches the main file and the backups, and when."""

import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

from tabletop.storage import contents
from tabletop.storage.archive import Archive
from tabletop.storage.backups import KEPT
from tabletop.storage.journal import Journal, open_journal
from tests.storage.games import OPENING, WINNING, Table, play, scribble, settle, sql, stored, verify


def test_a_finished_game_and_an_entry_reach_a_backup_during_play(places):
    with open_journal(places) as journal:
        table = Table(journal, "Ana", *WINNING)
        journal.keep({"person:1": '"Ana"', "person:2": '"Ben"'})
        settle(journal)
        backup = Archive(places.backup_files()[0])
        assert (backup.log("Ana"), backup.preferences()) == (table.referee.log, journal.kept("person:"))


def test_a_few_backups_are_kept_and_each_is_one_file(places):
    play(places, *"ABCDE")
    assert ["".join(stored(path)) for path in places.backup_files()] == ["ABCDE", "ABCDE", "ABCD"]
    assert len(list(places.backups.iterdir())) == KEPT


def test_following_reads_no_older_game(places, monkeypatch):
    play(places, *"FGH")
    read, read_game = set(), contents.read_game
    with open_journal(places) as journal:
        settle(journal)
        monkeypatch.setattr(contents, "read_game", lambda database, key: read.add(key) or read_game(database, key))
        Table(journal, "I", *OPENING)
        settle(journal)
    assert (read, stored(places.backup_files()[0])) == ({"I"}, list("FGHI"))


def test_a_game_that_ends_during_a_long_copy_is_backed_up_before_that_copy_is(places, monkeypatch):
    play(places, "Ana")
    seen, verify_copy, playing = [], contents.verify, []

    def slowly(copy, pause):
        if playing:
            Table(playing.pop(), "Ben", *WINNING)
            pause()
            seen.append(stored(places.backup_files()[0]))
        verify_copy(copy, pause)

    monkeypatch.setattr(contents, "verify", slowly)
    with open_journal(places) as journal:
        settle(journal)
        playing.append(journal)
        Table(journal, "Cy", *WINNING)
        settle(journal)
    assert seen == [["Ana", "Cy", "Ben"]] == [stored(places.backup_files()[0])]


def test_start_up_backs_up_an_unfinished_game(places):
    with closing(Journal(places.journal)) as journal:
        table = Table(journal, "Ana", *OPENING)
    play(places)
    assert Archive(places.backup_files()[0]).log("Ana") == table.referee.log


def test_a_nearly_full_disk_gets_no_new_copy_but_the_backup_is_kept_up(places, monkeypatch):
    with closing(Journal(places.journal)) as journal:
        Table(journal, "Ana")
    play(places)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    play(places, "Ben")
    assert [stored(path) for path in places.backups.iterdir()] == [["Ana", "Ben"]]


def test_games_that_the_journal_lacks_are_never_rotated_away(places):
    play(places, "Ana", "Ben", "Cy")
    with open_journal(places) as journal:
        settle(journal)
        sql(places.journal, "DELETE FROM events WHERE game = 'Ana'")
        sql(places.journal, "DELETE FROM games WHERE id = 'Ana'")
        for name in "DEFGH":
            Table(journal, name, *WINNING)
            settle(journal)
    play(places)
    assert [stored(path)[0] for path in (places.journal, places.backup_files()[0])] == ["Ana", "Ana"]
    assert len(places.backup_files()) == KEPT


def test_damaged_backups_are_replaced_without_alarming_the_table(places):
    play(places, "Ana", "Ben", "Cy")
    newest, _, oldest = places.backup_files()
    sql(newest, "UPDATE events SET body = replace(body, 'Rival', 'Rivel') WHERE game = 'Ana'")
    scribble(oldest, 0, 50)
    with open_journal(places) as journal:
        settle(journal)
        assert journal.notice is None
    verify(places.backup_files()[0])
    assert stored(places.backup_files()[0]) == ["Ana", "Ben", "Cy"]


def test_a_backup_whose_update_was_cut_off_is_rolled_back(places, tmp_path):
    play(places, "Ana")
    with closing(sqlite3.connect(places.backup_files()[0])) as updating:
        updating.execute("PRAGMA cache_size = 1")
        updating.execute("UPDATE events SET body = zeroblob(99999)")
        cut = shutil.copytree(places.backups, tmp_path / "cut")
    shutil.rmtree(places.root)
    shutil.copytree(cut, places.backups)
    for older in places.backup_files()[1:]:
        older.unlink()
    assert list(places.backups.glob("*-journal"))
    play(places)
    assert Archive(places.journal).log("Ana").game.winner == "Ana"
