import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tabletop.referee import moves
from tabletop.referee.events import Undone
from tabletop.storage import codec
from tabletop.storage.archive import Archive, JournalError
from tabletop.storage.contents import read_game, save_game
from tabletop.storage.database import VERSION, cause_of
from tabletop.storage.journal import Journal, open_journal
from tabletop.storage.places import Places
from tests.rules.tables import worded
from tests.storage.games import (
    OPENING,
    WINNING,
    Table,
    contents,
    full_disk,
    play,
    read_only,
    settle,
    sql,
    stored,
    verify,
)


@pytest.fixture
def open_places():
    """Where any user can reach, which pytest's own folder is not."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Places(Path(folder))


def test_every_command_is_on_disk_when_append_returns(places):
    with open_journal(places) as journal:
        table = Table(journal, "Ana")
        for move in WINNING:
            table.do(move)
            assert table.is_stored
        assert (journal.trouble, journal.notice) == (None, None)


ENDLESS_PLAY = """
import itertools, os
from tabletop.storage.journal import open_journal
from tabletop.storage.places import Places
from tests.storage.games import WINNING, Table

with open_journal(Places.find()) as journal:
    for number in itertools.count():
        table = Table(journal, f"{os.getpid()}-{number}")
        for move in WINNING:
            table.do(move)
            print(table.name, len(table.referee.log.steps), flush=True)
"""


def test_a_killed_process_loses_nothing_that_it_acknowledged_and_leaves_no_lock(places):
    for presses in (7, 30):
        command, root = [sys.executable, "-c", ENDLESS_PLAY], Path(__file__).parents[2]
        with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as player:
            heard = [player.stdout.readline() for _ in range(presses)]
            player.kill()
            name, steps = [line for line in (*heard, *player.stdout) if line.endswith("\n")][-1].split()
        assert len(Archive(places.journal).log(name).steps) >= int(steps)
    with open_journal(places) as journal:
        assert (journal.notice, journal.trouble) == (None, None)
    verify(places.journal)


def test_games_keep_their_order_whatever_the_clock_says_and_an_undone_start_is_not_listed(places):
    with open_journal(places) as journal:
        tables = [Table(journal, name) for name in ("Ana", "Ben", "Cy", "Dee")]
        journal.append("Dee", [Undone()], 0, void=True)
        journal.append("Ana", tables[0].referee.do(moves.Reroll()), 9e9)
        assert (stored(places.journal), tables[0].is_stored) == (["Ana", "Ben", "Cy"], True)
        Table(journal, "Eve")
        assert [game.number for game in journal.archive.games(2)] == [4, 3]


def test_start_up_reads_only_the_last_two_games(places, monkeypatch):
    play(places, *"ABCDEFGH")
    decoded, decode = [], codec.decode
    monkeypatch.setattr(codec, "decode", lambda *row: decoded.append(row) or decode(*row))
    Journal(places.journal).close()
    assert {json.loads(body)["game"]["players"][0]["name"] for _, body in decoded} == {"G", "H"}


def test_the_files_follow_the_umask_so_that_a_group_can_share_them(places):
    umask = os.umask(0o007)
    try:
        play(places, "Ana")
    finally:
        os.umask(umask)
    assert {path.stat().st_mode & 0o660 for path in places.root.rglob("*")} == {0o660}


def test_a_second_copy_is_refused_until_the_first_ends(places):
    with open_journal(places) as journal:
        with pytest.raises(JournalError, match="Another Tabletop is already using"), open_journal(places):
            pass
        assert Table(journal, "Ana").is_stored
    play(places, "Ben")
    assert stored(places.journal) == ["Ana", "Ben"]


def test_a_newer_format_is_refused_untouched(places):
    play(places, "Ana")
    sql(places.journal, f"PRAGMA user_version = {VERSION + 1}")
    before = contents(places.root)
    with pytest.raises(JournalError, match=r"from a newer Tabletop .* Upgrade"), open_journal(places):
        pass
    assert contents(places.root) == before


@pytest.mark.parametrize("game", ["Ana", "Dee"], ids=["an old game", "the game on the table"])
def test_an_event_of_an_unknown_kind_is_a_newer_releases_and_nothing_is_touched(places, game):
    play(places, "Ana", "Ben", "Cy", "Dee")
    with closing(sqlite3.connect(places.journal)) as database, database:
        save_game(database, read_game(database, game).then([(1000.0, "toast", "{}")]))
    before = {path: path.read_bytes() for path in places.root.rglob("*") if path.is_file()}
    with pytest.raises(JournalError, match=r"from a newer Tabletop .*'toast'.* Upgrade"), open_journal(places):
        pass
    assert {path: path.read_bytes() for path in places.root.rglob("*") if path.is_file()} == before


def test_a_newer_format_that_is_only_in_the_log_is_refused_too(places, tmp_path):
    play(places, "Ana")
    with closing(sqlite3.connect(places.journal)) as database:
        database.execute(f"PRAGMA user_version = {VERSION + 1}")
        cut = Places(shutil.copytree(places.root, tmp_path / "power-cut"))
    before = contents(cut.root)
    with pytest.raises(JournalError, match="from a newer Tabletop"), open_journal(cut):
        pass
    assert all(contents(cut.root)[name] == before[name] for name in ("games.sqlite3", "games.sqlite3-wal"))


def test_a_full_disk_delays_the_events_and_loses_none(places):
    with open_journal(places) as journal:
        first = Table(journal, "Ana", *OPENING)
        with full_disk():
            first.do(moves.GiveCount(2))
            later = [Table(journal, name, *WINNING) for name in ("Ben", "Cy", "Dee")]
            journal.keep({"language": '"es"'})
            journal.flush()
            trouble = journal.trouble
        assert "disk" in worded(trouble)
        journal.flush()
        assert (journal.trouble, journal.notice, journal.archive.preferences()) == (None, None, {"language": '"es"'})
        assert all(table.is_stored for table in (first, *later))
    assert stored(places.journal) == ["Ana", "Ben", "Cy", "Dee"]


def test_a_disk_that_is_full_at_start_up_still_gives_the_games(places):
    play(places, "Ana")
    with ExitStack() as stack:
        with full_disk():
            journal = stack.enter_context(open_journal(places))
            games, trouble = journal.archive.games(), journal.trouble
        assert ([game.id for game in games], bool(trouble)) == (["Ana"], True)
        table = Table(journal, "Ben")
        settle(journal)
        assert table.is_stored


def test_the_cause_of_a_full_disk_is_named():
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("PRAGMA max_page_count = 1")
        with pytest.raises(sqlite3.Error) as fault:
            database.execute("CREATE TABLE games (id)")
    assert worded(cause_of(fault.value)) == "the disk is full"


@pytest.mark.parametrize("left_behind", [(), ("-wal",), ("-wal", "-shm")])
def test_a_read_only_disk_resumes_the_game_and_catches_up_when_it_can(places, open_places, left_behind):
    with open_journal(places) as journal:
        table = Table(journal, "Ana", *OPENING)
        for suffix in left_behind:
            shutil.copy(f"{places.journal}{suffix}", open_places.root)
        shutil.copy(places.journal, open_places.root)
    if not left_behind:
        shutil.copy(places.journal, open_places.root)
    with ExitStack() as stack:
        with read_only(open_places.root):
            table.journal = journal = stack.enter_context(open_journal(open_places))
            resumed, expected = journal.archive.log("Ana"), table.referee.log
            table.do(moves.GiveCount(2))
            trouble = journal.trouble
        assert (resumed, worded(trouble)) == (expected, "this user may not write to the state folder")
        settle(journal)
        assert (journal.trouble, table.is_stored) == (None, True)


def test_a_state_folder_that_cannot_be_made_does_not_stop_play(tmp_path):
    (obstacle := tmp_path / "file").touch()
    with open_journal(Places(obstacle / "state")) as journal:
        table = Table(journal, "Ana", *OPENING)
        assert (journal.archive.games(), journal.archive.preferences(), bool(journal.trouble)) == ([], {}, True)
        obstacle.unlink()
    assert table.is_stored


def test_a_program_that_holds_the_file_delays_the_events(places):
    with open_journal(places) as journal, closing(sqlite3.connect(places.journal)) as other:
        other.execute("BEGIN IMMEDIATE")
        table = Table(journal, "Ana")
        assert worded(journal.trouble) == "another program is using the stored games"
        other.rollback()
        journal.flush()
        assert table.is_stored


def test_a_power_cut_while_the_file_was_being_made_leaves_no_games_and_no_alarm(places):
    places.root.mkdir()
    sql(places.journal, "PRAGMA journal_mode = WAL")
    assert Archive(places.journal).games() == []
    with open_journal(places) as journal:
        assert (journal.notice, Table(journal, "Ana").is_stored) == (None, True)
