"""What the doctor says of the stored games."""

import shutil
from contextlib import closing

import pytest

from tabletop.doctor.games import games
from tabletop.storage.journal import Journal
from tests.storage.games import WINNING, Table, play, restore, scribble, sql


def findings(places):
    return [f"{finding.level} {finding.said} {finding.remedy}" for finding in games(places)]


def test_games_are_counted_while_they_are_played_and_one_in_no_backup_is_named(places):
    assert [finding.level for finding in games(places)] == ["ok", "skip"]
    play(places, "Ana")
    with closing(Journal(places.journal)) as journal:
        table = Table(journal, "Ben")
        assert [finding[:3] for finding in findings(places)] == ["ok ", "ok "]
        assert findings(places)[0].startswith("ok 2 stored")
        table.do(*WINNING)
        assert findings(places)[1].startswith("warn Game 2 is finished, but in no backup. Start Tabletop")
    shutil.rmtree(places.backups)
    assert findings(places)[1].startswith("warn There is none.")


def shortened(path):
    for statement in ("DELETE FROM events WHERE game = 'Ana'", "DELETE FROM games WHERE id = 'Ana'"):
        sql(path, statement)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.write_bytes(b"no database" * 500), "is damaged"),
        (lambda path: path.write_bytes(b""), "is missing or empty"),
        (lambda path: sql(path, "UPDATE events SET body = replace(body, ':4', ':5')"), "does not match its checksum"),
        (shortened, "holds more than the journal, of 1 of its games"),
    ],
)
def test_damage_is_named_and_left_as_it_is_and_the_remedy_works(places, damage, cause):
    play(places, "Ana", "Ben")
    damage(places.journal)
    damaged, said = places.journal.read_bytes(), findings(places)[-1]
    assert (said[:4], cause in said, "tabletop restore" in said) == ("fail", True, True)
    assert places.journal.read_bytes() == damaged
    restore(places)
    assert [finding.level for finding in games(places)] == ["ok", "ok"]


def test_lost_moves_and_a_damaged_backup_are_named(places):
    play(places, "Ana")
    before = places.journal.read_bytes()
    with closing(Journal(places.journal)) as journal:
        Table(journal, "Ben")
    places.journal.write_bytes(before)
    scribble(places.backup_files()[0], 0, 50)
    moves, backup = findings(places)
    assert moves.startswith("warn The stored games were damaged. 1 game is gone")
    assert backup.startswith(f"warn {places.backup_files()[0]} is damaged")
