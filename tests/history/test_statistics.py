from tabletop.history.rounds import settled_rounds
from tabletop.history.statistics import Score, summarise
from tabletop.referee import commands, moves
from tabletop.rules import Bid
from tests.history.games import played, readings

START = moves.Start(("Ana", "Ben"), dice=(1, 2))
# Ana's one five is certain, Ben's three fives are impossible, and Ana's dudo is right.
FIRST = [
    moves.PlaceBid(Bid(1, 5)),
    moves.PlaceBid(Bid(3, 5)),
    moves.MakeCall("dudo"),
    commands.Judge(readings({"Ana": [5], "Ben": [2, 3]})),
]
# Nobody's dice are known, and Ana's calza is wrong.
SECOND = [moves.PlaceBid(Bid(1, 4)), moves.MakeCall("calza", "Ana"), moves.GiveCount(0)]
ANA = Score(games=1, bids=1, known_bids=1, dudos=1, dudos_right=1, calzas=1)
BEN = Score(games=1, wins=1, bids=2, known_bids=1, bluffs=1)


def test_one_game():
    summary = summarise(played([START, *FIRST, *SECOND]))
    assert (summary.rounds, summary.winner, summary.scores) == (2, "Ben", {"Ana": ANA, "Ben": BEN})


def test_an_unfinished_game_counts_its_settled_rounds_but_not_towards_wins():
    summary = summarise(played([START, *FIRST, *SECOND, commands.Undo()]))
    assert summary.scores["Ben"] == Score(bids=1, known_bids=1, bluffs=1)


def test_a_right_calza_at_five_dice_is_right():
    log = played([moves.Start(("Ana", "Ben")), moves.PlaceBid(Bid(2, 4)), moves.MakeCall("calza"), moves.GiveCount(2)])
    assert summarise(log).scores["Ben"] == Score(calzas=1, calzas_right=1)


def test_a_bluff_is_a_bid_less_likely_than_not():
    start = moves.Start(("Ana", "Ben"), dice=(2, 2))
    shown = commands.Judge(readings({"Ana": [2, 3], "Ben": [2, 3]}))
    for face, bluffs in ((4, 0), (1, 1)):  # 5/9 with wild ones, 11/36 without
        log = played([start, moves.PlaceBid(Bid(1, face)), moves.MakeCall("dudo"), shown])
        assert summarise(log).scores["Ana"].bluffs == bluffs


def test_renames_are_followed_even_when_names_are_swapped():
    swap = [moves.Rename("ana", "X"), moves.Rename("Ben", "Ana"), moves.Rename("X", "Ben")]
    second = [SECOND[0], moves.MakeCall("calza", "Ben"), SECOND[2]]
    log = played([START, *FIRST, *swap, *second])
    assert summarise(log).scores == {"Ben": ANA, "Ana": BEN}
    assert [settled.ruling.verdict.caller for settled in settled_rounds(log)] == ["Ana", "Ben"]


def test_a_player_who_leaves_and_returns_is_one_player():
    back = [moves.Join("Cy", 1, "Ben"), moves.Leave("Ana"), moves.Join("ANA", 1, "Ben"), moves.Leave("Cy")]
    scores = summarise(played([START, *FIRST, *back, *SECOND])).scores
    assert scores == {"Ana": ANA, "Ben": BEN, "Cy": Score(games=1)}


def test_bids_of_a_round_with_unlogged_ones_are_told_apart():
    log = played([START, moves.PlaceBid(Bid(3, 5), by="Ben"), *FIRST[2:], *SECOND])
    assert [settled.unlogged_bids for settled in settled_rounds(log)] == [True, False]
    assert summarise(log).scores["Ben"] == BEN._replace(partial_bids=1, partial_known_bids=1, partial_bluffs=1)


def test_someone_who_came_and_went_between_verdicts_is_placed():
    log = played([START, *FIRST, moves.Join("Cy", 1, "Ben"), moves.Leave("Cy"), *SECOND])
    assert (summarise(log).placings, summarise(log).scores["Cy"]) == (("Ben", "Ana", "Cy"), Score(games=1))
