"""Bringing back a backup's games by hand."""

import sqlite3
from contextlib import closing

import pytest

from tabletop.referee import moves
from tabletop.storage.archive import Archive, JournalError
from tabletop.storage.journal import Journal, open_journal
from tabletop.storage.restore import restore
from tests.storage.games import OPENING, WINNING, Table, play, scribble, stored


def test_restore_passes_over_a_damaged_backup_and_sets_a_damaged_file_aside_itself(places):
    play(places, "Ana", "Ben")
    for path in (places.journal, places.backup_files()[0]):
        scribble(path, 4096, 4 * 4096)
    done, lost = restore(places)
    assert (sum(restored.games for restored in done), lost, stored(places.journal)) == (2, 0, ["Ana", "Ben"])


def test_restore_completes_a_game_but_never_shortens_or_rewrites_one(places, tmp_path):
    with closing(Journal(elsewhere := tmp_path / "copy.sqlite3")) as journal:
        longer = Table(journal, "Ana", *WINNING)
        Table(journal, "Missing")
        Table(journal, "Ben")
        Table(journal, "Cy", *WINNING)
        journal.keep({"language": '"en"', "person:1": "{}"})
        journal.prefer("language", '"en"')
    with closing(Journal(places.journal)) as longer.journal:
        Table(longer.journal, "Ana", *OPENING)
        kept = [Table(longer.journal, "Ben", *OPENING), Table(longer.journal, "Cy", moves.Reroll())]
        longer.journal.prefer("language", '"es"')
    assert [restore(places, elsewhere)[0][-1].games for _ in range(2)] == [2, 0]
    assert all(table.is_stored for table in (longer, *kept))
    assert stored(places.journal) == ["Ana", "Missing", "Ben", "Cy"]
    assert Archive(places.journal).preferences() == {"language": '"es"', "person:1": "{}"}


def test_restore_refuses_what_it_cannot_use(places, tmp_path):
    with pytest.raises(JournalError, match="no good backup"):
        restore(places)
    play(places, "Ana")
    (text := tmp_path / "game.txt").write_text("players Ana, Ben\n" * 20)
    with closing(sqlite3.connect(newer := tmp_path / "newer.sqlite3")) as database:
        database.execute("PRAGMA user_version = 3")
    for path, cause in [(text, "is damaged"), (newer, "newer Tabletop"), (tmp_path, "is not a file")]:
        with pytest.raises(JournalError, match=cause):
            restore(places, path)
    with open_journal(places), pytest.raises(JournalError, match="Stop it first"):
        restore(places)
    assert stored(places.journal) == ["Ana"]
