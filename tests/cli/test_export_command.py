"""`tabletop export`: its list, and a file that cannot be written."""

import re
import sys

from typer.testing import CliRunner

from tabletop.cli import app
from tabletop.history.summary_cache import SummaryCache
from tabletop.referee import moves
from tests.history.games import quick_game
from tests.storage.games import full_disk, play


def export(output):
    return CliRunner().invoke(app, ["export", "-o", str(output)], catch_exceptions=False)


def test_a_failed_export_leaves_no_file_and_can_be_tried_again(places, tmp_path):
    play(places, "Ana")
    output = tmp_path / "game.txt"
    with full_disk():
        failed = export(output)
    assert (failed.exit_code, output.exists()) == (1, False)
    assert "game.txt cannot be written" in failed.stderr
    assert export(output).exit_code == 0
    assert "players Ana, Rival" in output.read_text()


def test_an_empty_file_is_written_over_and_no_other(places, tmp_path):
    play(places, "Ana")
    (output := tmp_path / "game.txt").touch()
    assert export(output).exit_code == 0
    output.write_text("mine")
    assert (export(output).exit_code, output.read_text()) == (1, "mine")


def test_the_list_counts_recent_games_and_takes_older_ones_from_the_history_or_their_rolls(session, monkeypatch):
    def rounds():
        return re.findall(r"Ana, Ben: (\d) rounds?, Ana won", CliRunner().invoke(app, ["export", "--list"]).stdout)

    monkeypatch.setattr(sys.modules["tabletop.cli.export"], "_COUNTED_GAMES", 1)
    start, *rest = quick_game("Ana", "Ben")
    for command in [start, *rest, *[start, moves.Reroll(), *rest] * 2]:
        session.do(command)
    assert rounds() == ["1", "2", "1"]
    SummaryCache(session.archive).listing()
    assert rounds() == ["1", "1", "1"]
