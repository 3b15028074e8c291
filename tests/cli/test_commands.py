"""What the command line tells somebody who is new to it."""

import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from tabletop.cli import app
from tabletop.cli.common import simulated
from tests.storage.games import play


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_the_help_lists_each_command_in_full_and_shows_how_to_begin():
    listing = run("--help").stdout.split("Commands:")[1]
    assert "..." not in listing
    assert "tabletop play --camera sim --opponents --port 8080 --open" in listing
    assert run("--version").stdout.startswith("tabletop 0.")


@pytest.mark.parametrize(
    ("arguments", "status", "step"),
    [
        (("play", "--camera", "none", "--opponents"), 2, "Add --camera sim"),
        (("play", "--state-dir", __file__), 2, "is a file"),
        (("play", "--settings", "absent.toml"), 1, "Leave out --settings"),
        (("calibrate", "--camera", "none"), 1, "Name one with --camera"),
    ],
)
def test_a_wrong_call_names_the_next_step(places, arguments, status, step):
    result = run(*arguments)
    assert (result.exit_code, step in result.stderr) == (status, True)


def test_export_points_to_the_simulated_games(places):
    play(simulated(places), "Ana")
    assert "For the simulated ones, add --state-dir" in run("export").stderr


def test_ctrl_c_while_the_command_loads_ends_it_quietly(tmp_path):
    (tmp_path / "typer.py").write_text("raise KeyboardInterrupt")
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    ended = subprocess.run([sys.executable, "-m", "tabletop", "--help"], env=env, capture_output=True, check=False)
    assert (ended.returncode, ended.stderr) == (130, b"")
