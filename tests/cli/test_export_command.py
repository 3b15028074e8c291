"""`tabletop export`: its list, and a file that cannot be written."""

import re

from typer.testing import CliRunner

from tabletop.cli import app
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


def test_the_list_counts_no_voided_round_in_any_game(session):
    start, *rest = quick_game("Ana", "Ben")
    for command in [start, moves.Reroll(), *rest] * 3:
        session.do(command)
    listed = CliRunner().invoke(app, ["export", "--list"]).stdout
    assert re.findall(r"Ana, Ben: (\d) rounds?, Ana won", listed) == ["1"] * 3
