import random
from collections import Counter

import pytest

from tabletop import rules
from tabletop.bots.opponents import choose
from tabletop.bots.playing import rolled, settled
from tabletop.history.odds import odds
from tabletop.referee import decide, moves
from tabletop.rules import PRESETS, SWITCHES, Bid, Rules
from tests.history.games import game_commands, played

NAMES = ["Ana", "Ben", "Cy", "Di", "Ed", "Flo"]
EVERY_SWITCH = [Rules().switched([(switch, value)]) for switch, values in SWITCHES.items() for value in values[1:]]


def verdicts(house, players):
    rng, game = random.Random(players), rules.new_game(NAMES[:players], house)
    while not game.winner:
        hands = rolled(game, rng)
        while not game.call:
            game = decide.play(game, choose(game, game.turn, hands[game.turn], rng)).game
        game, verdict = settled(game, hands)
        yield verdict


@pytest.mark.parametrize("house", [*PRESETS.values(), *EVERY_SWITCH])
def test_every_move_is_legal_and_games_end(house):
    for players in (2, 3):
        assert len(list(verdicts(house, players))) >= (players - 1) * house.start_dice


def test_it_passes_and_doubts_passes():
    assert any(verdict.paso for verdict in verdicts(PRESETS["dudo"], 6))


def test_ten_play_to_a_winner_and_send_rounds_either_way():
    log = played(game_commands("ABCDEFGHIJ", 0, Rules(direction="opener")))
    assert sorted(log.placings) == list("ABCDEFGHIJ")
    assert {step.game.direction for step in log.steps if step.game.call} == {"left", "right"}


def at_random(game, name, hand, rng):
    """Not a fool: it calls a third of the time, and otherwise raises by the least on some face."""
    least = [bid for face in rules.FACES if (bid := rules.least_bid(game, face))]
    if game.standing and (not least or rng.random() < 1 / 3):
        return moves.MakeCall("dudo")
    return moves.PlaceBid(rng.choice(least))


def test_it_beats_a_random_player():
    winners = Counter(
        played(game_commands(NAMES[:2], seed, players={"Ben": at_random})).game.winner for seed in range(30)
    )
    assert winners["Ana"] >= 24


def test_it_doubts_the_impossible_and_never_the_certain():
    game = rules.new_game(NAMES[:2], dice=(2, 3))
    for seed in range(30):
        rng = random.Random(seed)
        assert choose(rules.place_bid(game, Bid(3, 5)), "Ben", [2, 3, 4], rng) == moves.MakeCall("dudo", "Ben")
        assert choose(rules.place_bid(game, Bid(2, 5)), "Ben", [5, 5, 1], rng) != moves.MakeCall("dudo", "Ben")


def test_it_mostly_opens_on_its_dice_but_bluffs_too():
    game, hand = rules.new_game(NAMES[:2]), [4, 4, 4, 2, 3]
    bids = [choose(game, "Ana", hand, random.Random(seed)).bid for seed in range(200)]
    assert 150 < sum(bid.face == 4 for bid in bids) < 195
    assert sum(odds(game, bid, hand) for bid in bids) / len(bids) > 0.7


def test_it_calls_the_odd_calza():
    logs = [played(game_commands(NAMES[:4], seed)) for seed in range(8)]
    calls = Counter(step.verdict.call for log in logs for step in log.verdicts)
    assert 0 < calls["calza"] < calls["dudo"] / 4


def test_the_highest_bid_is_called():
    game = rules.place_bid(rules.new_game(NAMES[:2], dice=(1, 1)), Bid(2, 1))
    assert decide.play(game, choose(game, "Ben", [1], random.Random(0))).game.call
