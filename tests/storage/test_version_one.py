"""What the first version stored. Every later one must open these files, so they are never written again."""

import shutil
from pathlib import Path

from tabletop.referee import moves
from tabletop.referee.commands import AddDie, Undo
from tabletop.referee.referee import Referee
from tabletop.replay.output import facts
from tabletop.replay.replayer import Replayer
from tabletop.storage.archive import Archive
from tabletop.storage.database import VERSION
from tabletop.storage.journal import open_journal
from tests.rules.tables import hands
from tests.storage.games import play, restore, settle, sql, stored

FIXTURES = Path(__file__).parents[1] / "fixtures" / "v1"


def test_its_record_replays():
    after = facts("", Replayer().replay_file(FIXTURES / "game.txt"))
    assert (after["error"], after["players"], after["dice"]) == (None, ["Ana", "Benito", "Zoë"], [4, 1, 1])
    assert (after["turn"], after["bid"], after["palifico"]) == ("Benito", [2, 6], False)
    outcomes = [(each["call"], each["count"], each["player"], each["change"]) for each in after["rounds"]]
    assert outcomes == [("dudo", 4, "Ben", -1), ("calza", 2, "Ana", 1)]


def test_its_database_opens_and_the_game_in_it_goes_on(places):
    places.root.mkdir()
    shutil.copy(FIXTURES / "games.sqlite3", places.journal)
    assert len(sql(places.journal, "SELECT DISTINCT kind FROM events")) == 16
    recorded = Replayer().replay_file(FIXTURES / "game.txt").log.steps
    with open_journal(places) as journal:
        unfinished, won = journal.archive.games()
        assert (journal.notice, journal.archive.preferences()) == (None, {"language": '"es"'})
        assert (won.number, unfinished.number, journal.archive.log(won.id).game.winner) == (1, 2, "Ana")
        referee = Referee(journal.archive.log(unfinished.id))
        for was, now in zip(referee.log.steps, recorded, strict=False):
            # That version renumbered the seats when somebody joined.
            assert was == now or (isinstance(was.move, moves.Join) and hands(was.game) == hands(now.game))
        assert len(referee.log.steps) > len(recorded)
        assert [(kept.die.face, kept.owner) for kept in referee.log.kept[-2:]] == [(4, "Benito"), (5, "Zoë")]
        for command in (Undo(), Undo(), moves.MakeCall("dudo"), AddDie(2)):
            journal.append(unfinished.id, referee.do(command), 0)
        assert hands(journal.archive.log(unfinished.id).game) == "311"


def test_its_database_can_be_restored(places, tmp_path):
    play(places, "Later")
    assert restore(places, shutil.copy(FIXTURES / "games.sqlite3", tmp_path)) == "2 games were brought in.\n"
    assert len(stored(places.journal)) == 3


def copied(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(FIXTURES / "games.sqlite3", path))


def test_the_migration_changes_no_row_and_gives_each_a_checksum(places):
    tables = (
        "number, id, started, updated, events, void FROM games",
        "game, at, kind, body FROM events ORDER BY game, number",
        "name, value FROM preferences",
    )
    before = [sql(copied(places.journal), f"SELECT {table}") for table in tables]
    copied(places.backups / "games-4.sqlite3")
    with open_journal(places) as journal:
        settle(journal)
        assert journal.notice is None
    for path in (places.journal, places.backup_files()[0]):
        assert [sql(path, f"SELECT {table}") for table in tables] == before
        assert sql(path, "PRAGMA user_version") == [(VERSION,)]
        assert (None,) not in sql(path, "SELECT checksum FROM games UNION SELECT checksum FROM preferences")


def test_reading_it_does_not_migrate_it(places):
    assert len(Archive(copied(places.journal)).games()) == 2
    assert places.journal.read_bytes() == (FIXTURES / "games.sqlite3").read_bytes()


def test_a_game_that_it_garbled_is_not_given_a_checksum_but_mended(places):
    copied(places.backups / "games-1.sqlite3")
    whole = sql(copied(places.journal), "SELECT game, body FROM events ORDER BY game, number")
    sql(places.journal, "UPDATE events SET body = '{}' WHERE game = (SELECT id FROM games WHERE number = 1)")
    play(places)
    assert sql(places.journal, "SELECT game, body FROM events ORDER BY game, number") == whole


def test_its_whole_folder_opens_with_the_games_that_it_had_set_aside(places):
    shutil.copytree(FIXTURES.with_name("state-v1"), places.root)
    for notice in ("games-mended", None):
        with open_journal(places) as journal:
            settle(journal)
            winners = [journal.archive.log(game).game.winner for game in stored(places.journal)]
            assert (journal.notice and journal.notice.key, winners) == (notice, ["Ana", "Ben", "Cy", None])
            assert journal.kept() == {"language": '"es"'}
