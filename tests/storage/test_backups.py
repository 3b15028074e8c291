"""What reaches the main file and the backups, and when."""

import shutil
import sqlite3
from contextlib import closing
from itertools import islice
from types import SimpleNamespace

from tabletop.referee import moves
from tabletop.storage import contents
from tabletop.storage.archive import Archive
from tabletop.storage.backups import KEPT, back_up
from tabletop.storage.journal import Journal, open_journal
from tabletop.storage.restore import restore
from tests.storage.games import OPENING, WINNING, Table, play, scribble, settle, sql, stored


def main_file_alone(places, tmp_path):
    return Archive(shutil.copy(places.journal, tmp_path / "alone.sqlite3"))


def test_a_finished_game_and_an_entry_reach_the_main_file_and_a_backup_during_play(places, tmp_path):
    with open_journal(places) as journal:
        table = Table(journal, "Ana", *WINNING)
        journal.keep({"person:1": '"Ana"', "person:2": '"Ben"'})
        settle(journal)
        for copy in (main_file_alone(places, tmp_path), Archive(places.backup_files()[0])):
            assert (copy.log("Ana"), copy.preferences()) == (table.referee.log, journal.kept("person:"))


def test_a_reader_in_the_way_only_delays_the_main_file(places, tmp_path):
    with open_journal(places) as journal, closing(sqlite3.connect(places.journal)) as reader:
        settle(journal)
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM games").fetchall()
        Table(journal, "Ana", *WINNING)
        settle(journal)
        assert (stored(places.backup_files()[0]), main_file_alone(places, tmp_path).games()) == (["Ana"], [])
        reader.rollback()
        settle(journal)
        settle(journal)
        assert stored(main_file_alone(places, tmp_path).path) == ["Ana"]


def test_a_few_backups_are_kept_and_each_is_one_file(places):
    play(places, *"ABCDE")
    assert ["".join(stored(path)) for path in places.backup_files()] == ["ABCDE", "ABCDE", "ABCD"]
    assert len(list(places.backups.iterdir())) == KEPT


def test_backing_up_a_game_reads_no_older_ones(places, monkeypatch):
    play(places, *"FGH")
    with closing(Journal(places.journal)) as journal:
        Table(journal, "I", *WINNING)
    read, read_game = set(), contents.read_game
    monkeypatch.setattr(contents, "read_game", lambda database, key: read.add(key) or read_game(database, key))
    list(back_up(places))
    assert (read, stored(places.backup_files()[0])[-1]) == ({"H", "I"}, "I")


def test_a_verdict_lists_no_older_games_and_a_restored_game_keeps_its_place(places, tmp_path, monkeypatch):
    with closing(Journal(elsewhere := tmp_path / "copy.sqlite3")) as journal:
        for name in "GX":
            Table(journal, name, *WINNING)
    with open_journal(places) as journal:
        for name in "ABCDEFGH":
            Table(journal, name, *WINNING)
        settle(journal)
    play(places)
    play(places)
    restore(places, elsewhere)
    with closing(Journal(places.journal)) as journal:
        Table(journal, "I", *WINNING)
    with monkeypatch.context() as patch:
        listed, heading = set(), contents._heading
        patch.setattr(contents, "_heading", lambda row: listed.add(row[1]) or heading(row))
        list(back_up(places, rotate=False))
    assert (listed, stored(places.backup_files()[0])) == (set("GXHI"), list("ABCDEFGHI"))
    for _ in range(KEPT):
        list(back_up(places))
    assert [stored(path) for path in places.backup_files()] == [list("ABCDEFGXHI")] * KEPT


def test_the_first_backup_of_many_games_begins_with_the_newest_and_is_taken_up_again(places):
    with closing(Journal(places.journal)) as journal:
        for name in "ABCDEFGHI":
            Table(journal, name, *WINNING)
    list(islice(back_up(places), 2))
    assert (places.backup_files(), stored(places.unfinished_backup)) == ([], list("FGHI"))
    list(back_up(places))
    assert [stored(path) for path in places.backups.iterdir()] == [list("ABCDEFGHI")]


def test_start_up_backs_up_an_unfinished_game(places):
    with closing(Journal(places.journal)) as journal:
        table = Table(journal, "Ana", *OPENING)
    play(places)
    assert Archive(places.backup_files()[0]).log("Ana") == table.referee.log


def test_a_nearly_full_disk_gets_no_new_copy_but_the_backup_is_kept_up(places, monkeypatch):
    with closing(Journal(places.journal)) as journal:
        Table(journal, "Ana")
    list(back_up(places))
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
    assert all(stored(path)[0] == "Ana" for path in places.backup_files())


def test_a_backup_in_which_a_game_went_otherwise_is_kept_aside(places):
    with closing(Journal(elsewhere := places.backups / "games-7.sqlite3")) as journal:
        other = Table(journal, "Ana", moves.Reroll(), *WINNING)
    sql(elsewhere, "PRAGMA journal_mode = DELETE")
    elsewhere.rename(held_back := places.root / "held back")
    with closing(Journal(places.journal)) as journal:
        ours = Table(journal, "Ana", *WINNING)
    held_back.rename(elsewhere)
    play(places)
    assert Archive(places.root / "damaged-1" / "backups" / elsewhere.name).log("Ana") == other.referee.log
    assert (ours.is_stored, Archive(places.backup_files()[0]).log("Ana")) == (True, ours.referee.log)


def test_damaged_backups_are_replaced_without_alarming_the_table(places):
    play(places, "Ana", "Ben", "Cy")
    newest, _, oldest = places.backup_files()
    sql(newest, "UPDATE events SET body = replace(body, 'Rival', 'Rivel') WHERE game = 'Ana'")
    scribble(oldest, 0, 50)
    with open_journal(places) as journal:
        settle(journal)
        assert journal.notice is None
    play(places, "Dee")
    assert len(list(places.root.glob("damaged-*/backups/*.sqlite3"))) == 2
    assert [Archive(path).log("Ana").game.winner for path in places.backup_files()] == ["Ana"] * KEPT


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
