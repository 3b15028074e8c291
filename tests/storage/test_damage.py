"""Damaged files are noticed, announced and made whole."""

import random
import shutil
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from tabletop.referee import commands, moves
from tabletop.referee.events import Undone
from tabletop.session.current_game import CurrentGame
from tabletop.storage import arrivals
from tabletop.storage.archive import Archive, JournalError
from tabletop.storage.database import beside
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
    scribble,
    settle,
    sql,
    stored,
    unplugged,
    verify,
)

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
    "changed kind": lambda path: sql(path, "UPDATE events SET kind = 'bit' WHERE game = 'Ana' AND kind = 'bid'"),
    "changed time": lambda path: sql(path, "UPDATE games SET started = 5 WHERE id = 'Ana'"),
    "voided game": lambda path: sql(path, "UPDATE games SET void = 1 WHERE id = 'Ana'"),
    "changed preference": lambda path: sql(path, "UPDATE preferences SET value = '\"en\"'"),
}


@pytest.fixture(scope="module")
def three_games(tmp_path_factory):
    played = Places(tmp_path_factory.mktemp("three games"))
    with closing(Journal(played.journal)) as journal:
        journal.keep({"language": '"es"'})
    play(played, "Ana", "Ben", "Cy")
    return played


def everything(places):
    archive = Archive(places.journal)
    return [(game, archive.game_rows(game.id).rows) for game in archive.games()], archive.preferences()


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
def test_moves_that_only_a_damaged_log_held_are_announced_until_a_game_is_won(places, tmp_path, damage):
    with closing(Journal(places.journal)) as journal:
        Table(journal, "Ana", *WINNING)
        table = Table(journal, "Ben")
    with closing(Journal(places.journal)) as table.journal:
        table.do(*OPENING)
        cut = unplugged(places, tmp_path)
    LOG_DAMAGE[damage](beside(cut.journal, "-wal"))
    for _ in range(2):
        with open_journal(cut) as journal:
            assert (stored(cut.journal), journal.notice.key) == (["Ana", "Ben"], "games-moves-lost")
    with open_journal(cut) as journal:
        Table(journal, "Dee", *WINNING)
    with open_journal(cut) as journal:
        assert journal.notice is None


@pytest.mark.parametrize("gone", ["games.sqlite3-wal", "games.sqlite3"])
def test_a_win_that_was_undone_stays_undone(places, tmp_path, gone):
    with open_journal(places) as journal:
        table = Table(journal, "Ana", *WINNING)
        settle(journal)
        table.do(commands.Undo())
        settle(journal)
        cut = unplugged(places, tmp_path)
    (cut.root / gone).write_bytes(b"")
    with open_journal(cut) as journal:
        assert journal.archive.log("Ana") == table.referee.log


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: scribble(path, 0, 100), lambda path: scribble(path, 9000)])
def test_any_one_file_can_go_and_nothing_is_lost(places, tmp_path, harm):
    with open_journal(places) as journal:
        for name in ("Ana", "Ben", "Cy"):
            Table(journal, name, *WINNING)
            settle(journal)
        journal.keep({"person:1": "{}", "language": '"es"'})
        settle(journal)
        cut = unplugged(places, tmp_path)
    for trial, file in enumerate(path.relative_to(cut.root) for path in cut.root.rglob("*") if path.is_file()):
        harmed = Places(shutil.copytree(cut.root, tmp_path / str(trial)))
        harm(harmed.root / file)
        with open_journal(harmed) as journal:
            settle(journal)
            assert everything(harmed) == everything(places), file
            assert journal.notice is None or journal.notice.key == "games-mended"
        verify(harmed.backup_files()[0])


@pytest.mark.parametrize(
    ("also_gone", "said"),
    [
        ("backups/games-*", "14 games are gone"),
        ("backups/games-[2-9]*", "13 games are gone"),
        ("*.last-write", "Games kept: 14. Any that were played after those are gone"),
    ],
)
def test_after_worse_the_notice_says_how_many_games_are_gone(places, also_gone, said):
    with closing(Journal(places.journal)) as journal:
        Table(journal, "First", *WINNING)
    play(places)
    with closing(Journal(places.journal)) as journal:
        for number in range(13):
            Table(journal, str(number), *WINNING)
    first = places.backup_files()[0].read_bytes()
    play(places)
    (places.backups / "games-1.sqlite3").write_bytes(first)
    for file in (places.journal, *places.root.glob(also_gone)):
        file.unlink()
    with open_journal(places) as journal:
        assert said in worded(journal.notice)


def test_the_note_is_written_afresh_when_it_grows_and_still_names_every_game(places, monkeypatch):
    monkeypatch.setattr("tabletop.storage.last_writes._MOST_LINES", 5)
    with closing(Journal(places.journal)) as journal:
        for name in "ABC":
            Table(journal, name, *WINNING)
    assert len(places.journal.with_suffix(".last-write").read_bytes().splitlines()) <= 5
    places.journal.unlink()
    with closing(Journal(places.journal)) as journal:
        assert "3 games are gone" in worded(journal.notice)


def test_a_loss_that_cannot_be_counted_is_told_at_every_start_until_a_game_is_won(places):
    play(places, "Ana")
    for file in (places.journal, places.journal.with_suffix(".last-write")):
        scribble(file, 0, 50)
    for won in (False, True):
        with open_journal(places) as journal:
            assert journal.notice.key == "games-uncounted"
            Table(journal, str(won), *(WINNING if won else OPENING))
    with open_journal(places) as journal:
        assert journal.notice is None


def test_a_second_mending_does_not_make_light_of_a_loss(places):
    play(places, "Ana", "Ben", "Cy")
    with closing(Journal(places.journal)) as journal:
        older = places.journal.read_bytes()
        Table(journal, "Dee", *WINNING)
    places.journal.write_bytes(older)
    DAMAGE["changed old game"](places.journal)
    with open_journal(places) as journal:
        settle(journal)
        assert (journal.archive.log("Ana").game.winner, "1 game is gone" in worded(journal.notice)) == ("Ana", True)


def test_a_finished_game_that_comes_back_unfinished_and_a_lost_edit_are_named(places):
    with closing(Journal(places.journal)) as journal:
        table = Table(journal, "Ana", *OPENING)
    older = places.journal.read_bytes()
    for change, said in (
        (lambda: table.journal.keep({"language": '"es"'}), "No game is lost, but the last changes to the roster"),
        (lambda: table.do(moves.GiveCount(2)), "1 game is gone, wholly or in part"),
    ):
        with closing(Journal(places.journal)) as table.journal:
            change()
        places.journal.write_bytes(older)
        with closing(Journal(places.journal)) as journal:
            assert said in worded(journal.notice)


@pytest.mark.parametrize("lost", ["a second win", "a win and a start that was undone"])
def test_a_lost_ending_is_counted_also_after_the_note_was_once_garbled(places, lost):
    with closing(Journal(places.journal)) as journal:
        table = Table(journal, "Ana", *(WINNING if lost == "a second win" else OPENING))
    older = places.journal.read_bytes()
    scribble(places.journal.with_suffix(".last-write"), 100)
    with closing(Journal(places.journal)) as table.journal:
        if lost == "a second win":
            table.do(commands.Undo(), moves.GiveCount(3))
        else:
            table.do(moves.GiveCount(2))
            Table(table.journal, "Ben").journal.append("Ben", [Undone()], 0, void=True)
    places.journal.write_bytes(older)
    with closing(Journal(places.journal)) as journal:
        assert "1 game is gone" in worded(journal.notice)


def test_a_lost_ending_is_counted_although_the_next_game_is_whole(places):
    with open_journal(places) as journal:
        table = Table(journal, "Ana", *OPENING)
        settle(journal)
    with closing(Journal(places.journal)) as table.journal:
        table.do(moves.GiveCount(2))
        ben = Table(table.journal, "Ben")
        noted = (note := places.journal.with_suffix(".last-write")).read_bytes()
        ben.do(OPENING[0])
    note.write_bytes(noted)  # the plug was pulled before that move was noted, so the totals agree
    DAMAGE["changed old game"](places.journal)
    with open_journal(places) as journal:
        assert (stored(places.journal), "1 game is gone" in worded(journal.notice)) == (["Ana", "Ben"], True)
        Table(journal, "Cy", *WINNING)
    with open_journal(places) as journal:
        assert journal.notice is None


@pytest.mark.parametrize("fault", [lambda _: full_disk(), read_only], ids=["full", "read-only"])
def test_on_a_bad_disk_the_table_opens_on_a_backup_and_later_edits_stand(fault):
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        Path(folder).chmod(0o755)
        with open_journal(places := Places(Path(folder))) as journal:
            for filming in ("false", "true", "true"):
                journal.keep({"recording": filming, "person:1": '"merged"', "language": '"es"'})
            table = Table(journal, "Ana", *OPENING)
            settle(journal)
        DAMAGE["header"](places.journal)
        with fault(places.root):
            table.journal = journal = stack.enter_context(open_journal(places))
            resumed, at_start = CurrentGame(journal, lambda: 0), journal.kept()
            assert (resumed.opening_log, at_start["person:1"]) == (table.referee.log, '"merged"')
            journal.keep({"recording": "false"})
            table.do(moves.GiveCount(2))
            settle(journal)
            assert journal.trouble
        settle(journal)
        assert (journal.trouble, journal.notice.key, table.is_stored) == (None, "games-mended", True)
        stack.close()
        DAMAGE["header"](places.journal)
        with open_journal(places) as journal:
            assert journal.kept() == at_start | {"recording": "false"}


def test_little_free_space_brings_every_game_back(places, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=46_000_000))
    with open_journal(places) as journal:
        for number in range(13):
            Table(journal, str(number), *WINNING)
        settle(journal)
    DAMAGE["header"](places.journal)
    with open_journal(places) as journal:
        assert worded(journal.notice).endswith("Games kept: 13.")


def test_a_journal_that_holds_less_than_its_backup_is_made_whole_before_play_resumes(places):
    with closing(Journal(places.journal)) as journal:
        table = Table(journal, "Ana", OPENING[0])
        journal.keep({"language": '"en"'})
    older = places.journal.read_bytes()
    with open_journal(places) as table.journal:
        table.do(*WINNING[1:])
        table.journal.keep({"language": '"es"'})
        last = Table(table.journal, "Ben", *OPENING)
        settle(table.journal)
    places.journal.write_bytes(older)
    with open_journal(places) as journal:
        resumed = CurrentGame(journal, lambda: 0)
        assert (resumed.opening_log, resumed.preferences.language, table.is_stored) == (last.referee.log, "es", True)
        assert worded(journal.notice).endswith("Games kept: 2.")


def test_a_backup_becomes_the_journal_with_no_game_copied(places, monkeypatch):
    play(places, *"ABC")
    DAMAGE["header"](places.journal)
    monkeypatch.delattr(arrivals, "_sound")
    with closing(Journal(places.journal)) as journal:
        assert (stored(places.journal), journal.notice.key, journal.trouble) == (list("ABC"), "games-mended", None)


def test_a_game_that_comes_back_is_the_one_on_the_table_whatever_its_clock_said(places):
    play(places, "Ana")
    older = places.journal.read_bytes()
    with open_journal(places) as journal:
        Table(journal, "Ben", *OPENING, at=5.0)
    places.journal.write_bytes(older)
    with open_journal(places) as journal:
        assert CurrentGame(journal, lambda: 0).game_id == "Ben"


def _garble_the_listed_id(path):
    """In the list of games alone, so that its index still finds the game."""
    data, ((page,),) = path.read_bytes(), sql(path, "SELECT rootpage FROM sqlite_master WHERE name = 'games'")
    scribble(path, data.index(b"Ana", 4096 * (page - 1)), 1)


GARBLED_LIST = {
    "more events": lambda path: sql(path, "UPDATE games SET events = 99 WHERE id = 'Ana'"),
    "fewer events": lambda path: sql(path, "UPDATE games SET events = 1 WHERE id = 'Ana'"),
    "another id": lambda path: sql(path, "UPDATE games SET id = 'Anna' WHERE id = 'Ana'"),
    "a void game on the table": lambda path: sql(path, "UPDATE games SET void = 1 WHERE id = 'Cy'"),
    "an id that the index disputes": _garble_the_listed_id,
}


@pytest.mark.parametrize("damage", GARBLED_LIST)
def test_a_garbled_list_of_games_never_passes_for_a_loss_or_changes_the_table(places, three_games, damage):
    shutil.copytree(three_games.root, places.root)
    GARBLED_LIST[damage](places.journal)
    with closing(Journal(places.journal)) as journal:  # stopped before any check
        assert journal.notice is None or journal.notice.key == "games-mended"
        assert CurrentGame(journal, lambda: 0).game_id == "Cy"
        journal.keep({"muted": "true"})
    with open_journal(places) as journal:
        settle(journal)
        assert journal.notice is None or journal.notice.key == "games-mended"
        assert everything(places)[0] == everything(three_games)[0]


@pytest.mark.parametrize("game", ["Ana", "Dee"], ids=["an old game", "the game on the table"])
def test_a_backup_that_only_seems_fuller_takes_no_move_away_and_raises_no_alarm(places, three_games, game):
    shutil.copytree(three_games.root, places.root)
    with open_journal(places) as journal:
        table = Table(journal, "Dee")
    with open_journal(places) as table.journal:
        settle(table.journal)
        table.do(*OPENING)
        settle(table.journal)
    sql(places.backup_files()[0], f"UPDATE games SET events = 99 WHERE id = '{game}'")
    with open_journal(places) as journal:
        assert CurrentGame(journal, lambda: 0).opening_log == table.referee.log
        settle(journal)
        assert (table.is_stored, journal.notice) == (True, None)


def test_files_that_are_damaged_in_different_places_make_a_whole(places, three_games):
    shutil.copytree(three_games.root, places.root)
    DAMAGE["changed old game"](places.journal)
    for backup in places.backup_files():
        DAMAGE["changed digit"](backup)
    with open_journal(places) as journal:
        settle(journal)
        assert everything(places) == everything(three_games)


def test_a_game_that_no_copy_holds_whole_is_counted_as_lost(places):
    with closing(Journal(places.journal)) as journal:
        for name in ("Ana", "Ben", "Cy"):
            Table(journal, name, *WINNING)
    DAMAGE["changed old game"](places.journal)
    with pytest.raises(JournalError, match="does not match its checksum"):
        Archive(places.journal).log("Ana")
    with open_journal(places) as journal:
        settle(journal)
        assert worded(journal.notice).startswith("The stored games were damaged. 1 game is gone")
    with open_journal(places) as journal:
        assert stored(places.journal) == ["Ben", "Cy"]


def test_the_write_ahead_log_goes_with_the_damaged_file_and_earlier_damage_stays(places, tmp_path):
    with closing(Journal(places.journal)) as journal:
        Table(journal, "Ana")
        sql(places.journal, "UPDATE events SET kind = 'unheard-of'")
        cut = unplugged(places, tmp_path)
    before = contents(cut.root)
    with closing(Journal(cut.journal)) as journal:
        assert journal.notice.key == "games-lost"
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
        settle(journal)
        assert (table.is_stored, journal.trouble, journal.notice.key) == (True, None, "games-mended")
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
        patch.setattr("tabletop.storage.recovery.next_numbered", lambda *_: obstacle)
        journal = Journal(places.journal)
        resumed, table = CurrentGame(journal, lambda: 0), Table(journal, "Ben")
    assert (resumed.game_id, bool(journal.trouble)) == ("Ana", True)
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
