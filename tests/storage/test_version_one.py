"""What the first version stored. Every later one must open these files, so they are never written again."""

import shutil
from pathlib import Path

from tabletop.referee import moves
from tabletop.referee.commands import AddDie, Undo
from tabletop.referee.referee import Referee
from tabletop.replay.output import facts
from tabletop.replay.replayer import Replayer
from tabletop.storage.journal import open_journal
from tabletop.storage.restore import restore
from tests.rules.tables import hands
from tests.storage.games import play, sql, stored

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
        assert (won.number, unfinished.number, journal.archive.log(won.id).game.winner) == (1, 3, "Ana")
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
    assert restore(places, Path(shutil.copy(FIXTURES / "games.sqlite3", tmp_path)))[0].games == 2
    assert stored(places.journal)[2:] == ["Later"]
