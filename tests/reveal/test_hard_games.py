"""Whole simulated games, each with a round in which a lost die or a spilt one could pass for one in play."""

from dataclasses import replace
from itertools import islice

import pytest

from benchmarks.reveals import random_game
from benchmarks.simulated_game import SimulatedGame
from benchmarks.simulated_rounds import rounds_of
from tabletop.sim.habits import Habits
from tabletop.vision.reader import Reader


def played(seed, rounds):
    with random_game(None, seed) as table:
        return list(islice(rounds_of(table, stays_down=0.05), rounds))


def went_wrong(result):
    return result.outcome in ("wrong", "miscounted") or result.mistallied


@pytest.mark.parametrize(
    ("seed", "lost"),
    [
        pytest.param(8000046, ["651", "64", "1534"], id="uncovered as a neighbour's cup leaves"),
        pytest.param(8000074, ["311", "46"], id="fiddled with, so that the number seems to have been thrown"),
        pytest.param(8000222, ["636", "4163"], id="uncovered by the hand that peeks"),
    ],
)
def test_lost_dice_in_a_game_joined_late_do_not_stand_in_for_a_cup_that_stays_down(seed, lost):
    in_time = {"long_bidding": 0, "quick": 0, "unlogged": 0, "very_late_press": 0}
    habits = replace(Habits.random(seed), lost=("beside",), toying=0.4, stacking=0.3, **in_time)
    with SimulatedGame(None, [5 - len(faces) for faces in lost], habits=habits, seed=seed, fps=6) as table:
        for player, faces in zip(table.players, lost, strict=True):
            for face in faces:
                player.has_lost(int(face))
        result = next(rounds_of(table, stays_down=0.8))
    assert "a cup stays down" in result.tags
    assert not went_wrong(result)


@pytest.mark.parametrize(
    ("seed", "rounds"),
    [
        pytest.param(441, 8, id="put down at the rim of a cup that still stands"),
        pytest.param(421, 6, id="uncovered beside a hand whose last die was only glimpsed"),
        pytest.param(10058, 4, id="two uncovered with a hand, and left lying at the scoop"),
        pytest.param(309, 4, id="dropped near a hand as its cup comes off"),
        pytest.param(10063, 2, id="fiddled with under a hand, beside a dragged cup"),
        pytest.param(20062, 9, id="thrown by a player who has just gone out, beside a stack"),
        pytest.param(20009, 9, id="thrown by a player who has just gone out, before the tally"),
        pytest.param(30063, 12, id="uncovered beside a stack, where the cup never stood"),
        pytest.param(40018, 26, id="uncovered beside a dragged hand, which an arm then covers"),
        pytest.param(90037, 2, id="no lost die, but one pushed past a cocked one that a hand hides"),
        pytest.param(80061, 12, id="fiddled with under a hand, and exchanged for a lone die"),
        pytest.param(100086, 8, id="dropped in the middle as a cup comes off a stack"),
        pytest.param(110078, 2, id="paid, and put down where it lay on another face"),
        pytest.param(70099, 14, id="hidden behind a neighbour's cup, while its own is down"),
        pytest.param(120072, 13, id="thrown by a player who is out, as a neighbour's cup is moved"),
        pytest.param(130015, 2, id="dropped beside the hand that paid, while another has a stack"),
        pytest.param(130091, 2, id="no lost die, but another's that is gathered as a cocked one is hidden"),
        pytest.param(150011, 4, id="fiddled with at the rim of a cup that a hand still hides"),
        pytest.param(130022, 8, id="shifted at the rim of a lone die's cup, just before that comes off"),
        pytest.param(210019, 20, id="put down beside a stack, just before its cup comes off"),
        pytest.param(220045, 14, id="a last die that was never seen, paid where its cup could have been dragged"),
        pytest.param(240075, 1, id="two uncovered beside a hand, before the seats are known"),
        pytest.param(240091, 4, id="no lost die, but others' that are gathered while a hand is half hidden"),
        pytest.param(250065, 12, id="no lost die, but a last one that is dragged up to a neighbour's"),
        pytest.param(700006, 7, id="uncovered well outside the cup that comes off a stack"),
        pytest.param(700051, 8, id="no lost die, but a cocked one that is seen as it tumbles"),
        pytest.param(800066, 7, id="no lost die, but a cup that stays down after an unlogged calza"),
        pytest.param(1100064, 19, id="paid, while a last die is dragged up to a neighbour's"),
        pytest.param(1300051, 21, id="uncovered among other lost dice, beside a stack"),
        pytest.param(1500048, 22, id="in view since the shake, and credited with the cup beside it"),
        pytest.param(1600047, 12, id="no lost die, but others' that are gathered while a cup stays down"),
        pytest.param(220042, 7, id="no lost die, but both players spill at once"),
        pytest.param(70046, 13, id="uncovered behind a cup that still stands"),
        pytest.param(20005, 4, id="no lost die, but one pushed to where another lay"),
    ],
)
def test_no_verdict_count_or_tally_is_wrong(seed, rounds):
    results = played(seed, rounds)
    assert len(results) == rounds
    assert list(filter(went_wrong, results)) == []


@pytest.mark.parametrize(
    ("seed", "rounds"),
    [
        pytest.param(60088, 2, id="two players spill and shake again at once"),
        pytest.param(80050, 3, id="a cup comes up late, as the other dice are scooped"),
        pytest.param(80028, 5, id="a calza is won by a hand that is then dragged"),
        pytest.param(100083, 4, id="two lost dice are uncovered beside a lone one"),
        pytest.param(90028, 7, id="somebody leans over a hand that was only glimpsed"),
        pytest.param(110057, 4, id="a cup stays tilted until it is lifted"),
        pytest.param(60092, 2, id="a die is peeked at beside a lost one that is taken up"),
        pytest.param(60055, 1, id="the lifting arm uncovers a lost die first"),
        pytest.param(50069, 2, id="a lost die is uncovered beside the hand that paid it"),
        pytest.param(170000, 3, id="a short hand's last die has yet to come to rest"),
        pytest.param(170004, 7, id="a cocked die is seen to fall, and is pushed"),
        pytest.param(170084, 4, id="an arm hides a die that was only glimpsed"),
        pytest.param(190004, 3, id="a cocked die is moved twice before it lies flat"),
        pytest.param(180066, 4, id="neighbours lift together, and their dice show by turns"),
        pytest.param(170087, 20, id="a lost die lies behind a tall cup"),
        pytest.param(210063, 9, id="the bidding begins before the scoop of an unlogged round is plain"),
        pytest.param(210064, 2, id="a die stays in view from a peek until the lift"),
        pytest.param(210005, 7, id="a calza is won by a hand whose cup was placed roughly"),
        pytest.param(170051, 2, id="neighbours' dice show in one another's company"),
        pytest.param(240027, 5, id="a calza is won by a hand that is dragged a little"),
        pytest.param(30045, 5, id="a lone die is peeked at, and a hand hides its cup"),
        pytest.param(1200014, 7, id="a hand is dragged unseen, with every lost die in view"),
        pytest.param(1400075, 2, id="the table is slow to say whose a hand is"),
        pytest.param(1400040, 4, id="both players spill after a long shake"),
        pytest.param(2100029, 7, id="the game is won with no call, and only a doubtful die is picked up"),
        pytest.param(1100038, 7, id="a die that was peeked at shows again under the fingers"),
    ],
)
def test_the_last_round_needs_no_help(seed, rounds):
    results = played(seed, rounds)
    assert results[rounds - 1].outcome in ("unaided", "rightly asked")


def test_a_cup_that_comes_up_long_after_the_other_does_not_begin_a_round_that_nobody_played(monkeypatch):
    untidy = {"lost": ("beside",), "toying": 0.4, "stacking": 0.6}
    habits = replace(Habits.random(9000115), long_bidding=0, unlogged=0, very_late_press=0, **untidy)
    monkeypatch.setattr(Habits, "random", lambda seed: habits)
    with random_game(None, 9000115) as table:
        results = list(islice(rounds_of(table, stays_down=0.8), 18))
        assert "a cup stays down" in results[16].tags
        assert len(table.session.log.verdicts) == 18


@pytest.mark.parametrize(
    ("seed", "outcome"),
    [
        pytest.param(410018, "unaided", id="two peeks that each show a die or two are no reveal"),
        pytest.param(2500055, "unaided", id="lost dice that seem to move under a hand-held camera are no throw"),
        pytest.param(410022, "asked", id="the table names the die that is ringed after the camera is nudged"),
    ],
)
def test_first_rounds_through_the_networks(seed, outcome):
    with random_game(Reader(1), seed) as table:
        result = next(rounds_of(table, stays_down=0.05))
    assert (result.outcome, result.mistallied) == (outcome, False)


@pytest.mark.parametrize(
    ("seed", "rounds"),
    [
        pytest.param(2400052, 9, id="a dragged cup passes over a lost die"),
        pytest.param(2700012, 6, id="the die that is paid passes for a cocked one that has been tallied"),
    ],
)
def test_later_rounds_through_the_networks(seed, rounds):
    with random_game(Reader(1), seed) as table:
        results = list(islice(rounds_of(table, stays_down=0.05), rounds))
    assert len(results) == rounds
    assert not went_wrong(results[-1])
