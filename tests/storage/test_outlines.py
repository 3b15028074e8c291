import shutil
from pathlib import Path

from tabletop.referee import commands, moves
from tabletop.storage.archive import Archive
from tabletop.storage.outlines import outlines
from tests.history.games import game_commands


def agree(archive):
    found = list(outlines(archive, archive.games(), counted=True))
    for stored, outline in found:
        log = archive.log(stored.id)
        assert (outline.game, outline.rounds) == (log.game, len(log.verdicts))
    return len(found)


def test_an_outline_is_what_reading_the_whole_game_gives(session):
    for number, command in enumerate(game_commands(["Ana", "Ben"], seed=2)):
        session.do(command)
        if number % 3 == 1:
            session.do(commands.Undo())
            assert agree(session.archive) == 1
            session.do(command)
    session.do(moves.Start(("Cy", "Dee")))
    assert agree(session.archive) == 2


def test_of_every_kind_of_event_in_version_one(tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "fixtures/v1/games.sqlite3", tmp_path / "games.sqlite3")
    assert agree(Archive(path)) == 2
