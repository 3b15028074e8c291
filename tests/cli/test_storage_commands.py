"""`tabletop replay`, `export` and `restore`."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tabletop.cli import app
from tabletop.record.export import export_record
from tabletop.referee.commands import Judge
from tabletop.replay.output import facts
from tabletop.replay.replayer import Replayer
from tabletop.reveal.report import Report
from tabletop.storage.journal import open_journal
from tests.referee.bench import Bench, readings
from tests.storage.games import OPENING, Table, play, scribble, sql

GAME = "players Ana, Ben, Cy\ndice 2 2 2\nbid 3x4\ndudo\n"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_replay_prints_an_object_for_each_file_and_goes_on_after_a_bad_one(places):
    Path("good.txt").write_text(GAME + "reveal 1 2 3 4 5 6\nbid 1x1")
    result = run("replay", "--json", "missing.txt", "good.txt")
    missing, good = map(json.loads, result.stdout.splitlines())
    verdict = {"bid": [3, 4], "bidder": "Ana", "call": "dudo", "caller": "Ben", "palifico": False}
    verdict |= {"count": 2, "unseen": 0}
    assert good == {
        "record": "good.txt",
        "players": ["Ana", "Ben", "Cy"],
        "dice": [1, 2, 2],
        "turn": "Ben",
        "bid": [1, 1],
        "palifico": True,
        "winner": None,
        "placings": None,
        "question": None,
        "error": None,
        "rounds": [{**verdict, "player": "Ana", "change": -1, "decided_s": None, "camera": None, "asked_s": None}],
        "reveals": [],
    }
    assert (missing.keys(), missing["error"]) == (
        good.keys(),
        {"line": None, "message": "missing.txt does not exist; check its name and folder."},
    )
    assert [result.exit_code, run("replay", "good.txt").exit_code, run("replay").exit_code] == [1, 0, 2]
    assert not places.root.exists()


def test_replay_tells_the_game_in_words():
    Path("game.txt").write_text(GAME + "count 3\nbid 2x2\nbid 1x2")
    result = run("replay", "game.txt")
    assert result.stdout.splitlines() == [
        "  1. Ben calls dudo on Ana's three fours. Three fours. The bid holds. Ben loses a die. Palifico! Ben opens.",
        "Dice: Ana 2, Ben 1, Cy 2.",
        "Palifico. Ben: two twos. Cy to bid or call.",
    ]
    assert result.stderr == "game.txt, line 7: 1×2 does not beat 2×2. The least is 3×2.\n"


def test_a_picture_that_cannot_be_read_is_an_error_on_its_line():
    after = facts("", Replayer().replay(GAME + "photo sub\\no such.jpg die-px=30", Path("records")))
    assert after["error"] == {
        "line": 5,
        "message": "records/sub/no such.jpg does not exist; check its name and folder.",
    }


class Captions:
    """Footage whose pictures show the dice that their names spell."""

    def photo(self, path, die_px, emblem):
        return readings(path.stem)

    def video(self, path, video, referee):
        referee.see(Report(referee.context, readings(path.name), waited=True), video.at + 0.5)


@pytest.mark.parametrize(
    ("statements", "dice", "question", "decided"),
    [
        ("photo 4 4 4 2 2 2", [2, 1, 2], None, [None]),
        ("video 4 4 4 2 2 at=2", [2, 1, 2], None, [2.5]),
        ("photo 4 4 2 2 2", [2, 2, 2], "5 of 6", []),
        ("photo 4 4 4 4 4 4 4", [2, 2, 2], "7 dice", []),
        ("photo 4 4 2 2 2;nonsense", [2, 2, 2], "5 of 6", []),
        ("photo 4 4 2 2 2;undo", [2, 2, 2], None, []),
        ("photo 4 4 2 2 2;photo 4 2 2 2;undo", [2, 2, 2], "5 of 6", []),
        ("photo 4 4 2 2 2;photo 4 4 2 2 2 2", [1, 2, 2], None, [None]),
        ("photo 4 4 2 2 2;set Cy 1", [2, 2, 1], None, []),
        ("photo 4 4 2 2 2;photo /", [2, 2, 2], "No dic", []),
        ("photo 4 4 2 2 2;photo /;undo", [2, 2, 2], "5 of 6", []),
        ("photo 4 4 seat=1;photo 2 2 seat=3", [2, 2, 2], "4 of 6", []),
        ("photo 4 4 seat=1;photo 4 2 seat=3", [2, 1, 2], None, [None]),
        ("photo 4 4 seat=1;photo 4 2 seat=1", [2, 2, 2], "2 of 6", []),
        ("photo 4 4 seat=1;photo 4 2 seat=3;undo;photo 2 2 seat=2", [2, 2, 2], "4 of 6", []),
        ("photo 4 4 2 2;photo 4 2 seat=3", [2, 2, 2], "2 of 6", []),
        ("photo 4 4 4 seat=1", [2, 2, 2], "Ana: 3", []),
        ("photo 4 4 4 2 2 2;undo", [2, 2, 2], None, []),
        ("photo 4 4 4 2 2 2;undo;undo;dudo", [2, 2, 2], None, []),
    ],
)
def test_each_picture_is_judged_alone_and_is_one_step(statements, dice, question, decided):
    replayer = Replayer()
    replayer._footage = Captions()
    after = facts("", replayer.replay(GAME + statements.replace(";", "\n")))
    assert (after["dice"], after["question"] and after["question"][:6]) == (dice, question)
    assert ([each["decided_s"] for each in after["rounds"]], after["bid"]) == (decided, None if decided else [3, 4])


@pytest.mark.parametrize(
    ("faces", "statement"),
    [
        ("4 6 4 1 2 3", "reveal 1 2 3 4 4 6"),
        ("4 4 1 2 3", "count 3 unseen=1  # at least 3"),
        ("4 4 1 2 3 5/6", "count 3"),
    ],
)
def test_export_writes_the_faces_only_if_all_are_known(faces, statement):
    bench = Bench().dudo()
    bench.do(Judge(readings("4")), Judge(readings(faces)))
    assert (
        export_record(bench.referee.log)
        == f"players A, B, C\nrules perudo\ndice 2 2 2\nstarter A\n\nbid 3x4\ndudo\n{statement}\n"
    )


def test_export_lists_and_writes_games_while_one_is_being_played(places):
    play(places, "Zoë")
    with open_journal(places) as journal:
        Table(journal, "Ben", *OPENING)
        listing = run("export", "--list").stdout.splitlines()
        assert [(line.split()[0], line.split("  ")[-1]) for line in listing] == [
            ("2", "Ben, Rival: 0 rounds, unfinished"),
            ("1", "Zoë, Rival: 1 round, Zoë won"),
        ]
        assert run("export").stdout.startswith("players Ben, Rival\n")
    assert run("export", 1, "-o", "first.txt", "--state-dir", places.root).exit_code == 0
    assert Replayer().replay_file(Path("first.txt")).log.game.winner == "Zoë"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("9", "There is no game 9"),
        ("-o taken.txt", "taken.txt exists already"),
        ("-o no/such/folder.txt", "cannot be written"),
        ("--state-dir elsewhere", "No games are stored"),
    ],
)
def test_export_says_what_is_wrong_and_overwrites_nothing(places, arguments, cause):
    play(places, "Ana")
    Path("taken.txt").write_text("notes")
    result = run("export", *arguments.split())
    assert (result.exit_code, cause in result.stderr, Path("taken.txt").read_text()) == (1, True, "notes")


def test_one_damaged_game_does_not_hide_the_others(places):
    play(places, "Ana", "Ben")
    sql(places.journal, "DELETE FROM events WHERE game = 'Ben'")
    assert [line.split()[-1] for line in run("export", "--list").stdout.splitlines()] == ["damaged", "won"]
    assert "game 2 has lost its moves" in run("export").stderr


def test_export_points_to_restore_which_brings_the_games_back(places):
    play(places, "Ana", "Ben")
    scribble(places.journal, 0, 50)
    assert "tabletop restore" in run("export").stderr
    assert run("restore").stdout.endswith("have been mended. Games kept: 2.\n")
    assert run("export").stdout.startswith("players Ben")
    assert run("restore", "no.sqlite3").exit_code == 1
