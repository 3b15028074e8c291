"""Rounds with no call, passes, spares, bounds, ended games, computer players, and what the table overruled."""

import pytest

from tabletop.referee import commands, moves
from tabletop.rules import PRESETS, Bid
from tests.history.games import play, readings
from tests.history.test_league import rows_of, table

CALLED = [moves.PlaceBid(Bid(3, 5)), moves.MakeCall("dudo")]
START = moves.Start(("Ana", "Ben"), dice=(3, 3))


def test_a_game_in_which_nobody_logged_a_call_counts_and_has_no_invented_bids(club):
    endings = [moves.EndRound("Ben", -1), moves.EndRound("Ben", 1), *[moves.EndRound("Ana", -1)] * 2]
    game = play(club.session, [moves.Start(("Ana", "Ben"), dice=(2, 2)), moves.PlaceBid(Bid(1, 4)), *endings])
    assert table(club.data("tonight")) == [(1, "Ben", 1, 1, 1), (2, "Ana", 1, 0, 0)]
    assert [(each["name"], each["bids"], each["dudos"], each["calzas"]) for each in club.export("players")] == [
        ("Ben", 0, 0, 0),
        ("Ana", 1, 0, 0),
    ]
    assert [
        [row[key] for key in ("round", "bidder", "call", "player", "change")] for row in rows_of(club, "games")
    ] == [
        ["1", "Ana", "", "", ""],
        ["1", "", "", "Ben", "-1"],
        ["2", "", "", "Ben", "1"],
        ["3", "", "", "Ana", "-1"],
        ["4", "", "", "Ana", "-1"],
    ]
    second = club.data(f"games/{game}")["rounds"][1]
    assert (second["bids"], second["count"], second["counted"], second["face"]) == ([], "", None, None)


@pytest.mark.parametrize(
    ("count", "unseen", "bound", "announced"), [(2, 0, "exactly", 2), (3, 2, "at least", 3), (0, 1, "at most", 1)]
)
def test_a_count_is_exported_as_it_was_announced(club, count, unseen, bound, announced):
    game = play(club.session, [START, *CALLED, moves.GiveCount(count, unseen)])
    (row,), (shown,) = rows_of(club, "games"), club.data(f"games/{game}")["rounds"]
    assert [row[key] for key in ("count", "unseen", "bound", "announced")] == [
        *map(str, (count, unseen, bound, announced))
    ]
    assert (shown["bound"], shown["counted"]) == (bound, announced)


def test_a_doubted_pass_has_a_row_of_its_own_and_a_spare_is_no_die(club):
    doubted = [moves.PlaceBid(Bid(2, 5)), moves.Pass(), moves.MakeCall("dudo"), moves.JudgePass(true=True)]
    earned = [moves.PlaceBid(Bid(2, 5)), moves.MakeCall("calza", "Ben"), moves.GiveCount(2)]
    rules = PRESETS["dudo"].switched([("calza-spare", "on")])
    game = play(club.session, [moves.Start(("Ana", "Ben"), rules), *doubted, *earned, moves.EndRound("Ben", -1)])
    passed, gained, lost = club.export("games")[0]["rounds"]
    assert [passed[key] for key in ("passes", "passer", "caller", "player", "count")] == [
        ["Ben"],
        "Ben",
        "Ana",
        "Ana",
        None,
    ]
    assert (gained["spare"], lost["spare"], lost["spares"], lost["dice"]) == (
        True,
        True,
        {"Ben": 1},
        {"Ana": 4, "Ben": 5},
    )
    assert [(row["bidder"], row["passer"]) for row in rows_of(club, "games")[:2]] == [("Ana", ""), ("", "Ben")]
    assert club.data(f"games/{game}")["rounds"][2]["result"] == "Ben loses a spare."


def test_an_ended_game_is_placed_by_the_dice_held_and_equal_hands_share(club):
    play(club.session, [moves.Start(("Ana", "Ben")), moves.EndNow()])
    assert club.data("games")["games"] == []
    play(club.session, [moves.Start(("Ana", "Ben", "Cy")), moves.EndRound("Ana", -1), moves.EndNow()])
    assert table(club.data("tonight")) == [(1, "Ben", 1, 1, 1), (1, "Cy", 1, 1, 1), (3, "Ana", 1, 0, 0)]
    ben, cy, _ = rows_of(club, "results")
    assert (ben["placing"], ben["how"], ben["rating"]) == (cy["placing"], "ended", cy["rating"])


def test_a_game_with_a_computer_counts_only_if_the_table_says_so_and_it_has_its_own_record(club):
    club.play("Ada", "Ben")
    start = moves.Start(("Ben", "Ada"), dice=(1, 1), computers=(None, "expert"))
    game = play(club.session, [start, moves.EndRound("Ben", -1)])
    assert (club.data("tonight")["games"], club.data(f"games/{game}")["left_out"]) == (1, True)
    club.edit("leave-out", game=game, left_out=False)
    rows = club.data("tonight")["rows"]
    assert sorted((row["name"], row["computer"], row["wins"]) for row in rows) == [
        ("Ada", False, 1),
        ("Ada", True, 1),
        ("Ben", False, 0),
    ]
    assert len(club.data("people")["people"]) == 2


SEEN = commands.Judge(readings({"Ana": [5, 5, 2], "Ben": [3, 4, 6]}))


@pytest.mark.parametrize(
    ("script", "marks"),
    [
        (
            [*CALLED, moves.GiveCount(2), commands.Undo(), moves.GiveCount(3)],
            ["The verdict was changed. Before: the count was 2, and Ana lost a die."],
        ),
        (
            [*CALLED, SEEN, commands.CorrectDie(3, 5)],
            [
                "A die that was read as 3 was changed to 5.",
                "The verdict was changed. Before: the count was 2, and Ana lost a die.",
            ],
        ),
        ([moves.SetHand("Ben", 5), *CALLED, moves.GiveCount(2)], ["Ben's hand was set from 3 to 5."]),
        (
            [moves.EndRound("Ana", -1), commands.Undo(), moves.EndRound("Ben", -1)],
            ["The verdict was changed. Before: Ana lost a die."],
        ),
        (
            [*CALLED, moves.GiveCount(2), commands.Undo(), moves.Reroll(), *CALLED, moves.GiveCount(3)],
            ["A verdict was taken back, and no other replaced it. Before: the count was 2, and Ana lost a die."],
        ),
        ([*CALLED, moves.GiveCount(2), moves.SetHand("Ana", 3)], ["Ana's hand was set from 2 to 3."]),
        (
            [moves.EndRound("Ben", -1), *CALLED, moves.GiveCount(2), commands.Undo(), moves.EndNow()],
            ["A verdict was taken back, and no other replaced it. Before: the count was 2, and Ben lost a die."],
        ),
        ([*CALLED, moves.GiveCount(2), commands.Undo(), commands.Redo()], []),
        ([moves.SetHand("Ben", 5), commands.Undo(), *CALLED, moves.GiveCount(2)], []),
        (
            [
                *CALLED,
                moves.GiveCount(2),
                commands.Undo(),
                commands.CorrectCall("dudo", "Ben", Bid(3, 4)),
                moves.GiveCount(4),
            ],
            [],
        ),
    ],
    ids=[
        "count",
        "die",
        "hand",
        "who lost",
        "reroll",
        "latest hand",
        "ended",
        "redo",
        "undone hand",
        "slip in the bid",
    ],
)
def test_what_the_table_overruled_is_marked_with_what_stood_before(club, script, marks):
    game = play(club.session, [START, *script])
    club.restart()
    assert [settled["overruled"] for settled in club.data(f"games/{game}")["rounds"]] == [marks]
    assert rows_of(club, "games")[-1]["overruled"] == str(int(bool(marks)))
