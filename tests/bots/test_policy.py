import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.computer import Timed, wins
from benchmarks.rivals import baseline
from tabletop import rules
from tabletop.bots import drawn, policy
from tabletop.bots.outlook import CALZA, DUDO, PASO, Outlook, bear_out_pass
from tabletop.bots.playing import made, rolled, settled
from tabletop.bots.rounds import Rounds
from tabletop.history.odds import odds
from tabletop.rules import FACES, LEVELS, PRESETS, SWITCHES, Bid, Rules
from tests.rules.tables import after_bids, bid, called, refusal, table


def positions(count, seed):
    """Under random rules, with bids that were caught up on, passes, spares and rounds to the right."""
    rng = random.Random(seed)
    for _ in range(count):
        house = rng.choice([*PRESETS.values(), Rules().switched((s, rng.choice(SWITCHES[s])) for s in SWITCHES)])
        seats = rng.choice((2, 2, 2, 3, 4, 10))
        game = rules.new_game("ABCDEFGHIJ"[:seats], house, rng.choices((1, 1, 2, 3, 5, 5), k=seats))
        game = rules.gained(game, "A")[0] if rng.random() < 0.2 else game
        game = replace(game, palifico=house.palifico and rng.random() < 0.3, direction=rng.choice(("left", "right")))
        for _ in range(rng.randint(0, 4)):
            if rng.random() < 0.15:
                anything = Bid(rng.randint(1, game.dice_in_play), rng.choice(FACES))
                game = rules.catch_up(game, anything, rng.choice(game.playing).name)
            elif rules.passers(game) and rng.random() < 0.3:
                game = rules.make_pass(game, rng.choice(rules.passers(game)))
            elif least := rules.least_bid(game, rng.choice(FACES)):
                game = rules.place_bid(game, least)
        yield game, rolled(game, rng)[game.turn]


@pytest.mark.parametrize("level", LEVELS)
def test_every_move_is_legal_and_the_answer_is_always_the_same(level):
    kinds = set()
    for game, hand in positions(150, level):
        chances = policy(game, game.turn, hand, level)
        assert chances == policy(game, game.turn.lower(), list(reversed(hand)), level)
        assert sum(chances.values()) == pytest.approx(1)
        assert min(chances.values()) > 0
        for choice in chances:
            made(game, choice)
            kinds.add(choice if isinstance(choice, str) else type(choice.quantity))
    assert kinds >= {int, "dudo", "calza"}


def test_the_arrays_that_training_plays_on_agree_with_the_rules():
    for game, hand in positions(250, 0):
        counts = np.array([[hand.count(face) for face in FACES]])
        outlook = Outlook(Rounds.of(game), counts)
        legal, quantities = outlook.legal[0], outlook.quantities[0]
        least = [
            Bid(quantities[face - 1, 0], face) if legal[:DUDO].reshape(6, -1)[face - 1, 0] else None for face in FACES
        ]
        assert least == [rules.least_bid(game, face) for face in FACES]
        calls = [game.turn in rules.callers(game, kind) for kind in ("dudo", "calza")]
        assert list(legal[[DUDO, CALZA, PASO]]) == [*calls, not rules.pass_refusal(game)]
        assert bear_out_pass(outlook.rounds, counts)[0] == rules.bears_out_pass(game.rules, hand)
        if game.standing:
            assert outlook.standing_chance()[0] == pytest.approx(odds(game, game.standing.bid, hand), abs=1e-6)


@pytest.mark.parametrize("level", ["regular", "expert"])
def test_it_doubts_the_impossible_and_never_the_certain(level):
    assert policy(after_bids(table("23"), "3x5"), "B", [2, 3, 4], level) == {"dudo": 1}
    assert "dudo" not in policy(after_bids(table("23"), "2x5"), "B", [5, 1, 2], level)


def test_the_beginner_forgets_that_its_ones_are_wild():
    assert policy(after_bids(table("23"), "3x5"), "B", [5, 1, 1], "beginner")["dudo"] > 0.2


def test_the_expert_mixes_its_openings():
    faces = Counter()
    for opening, chance in policy(table("55"), "A", [2, 3, 4, 4, 6]).items():
        faces[opening.face] += chance
    assert max(faces.values()) < 0.9


def test_the_expert_reads_the_bids():
    """The standing bid is the same in each pair. A face that others named earlier is doubted less and bid on more."""
    rng = random.Random(0)
    hands = [rng.choices(FACES, k=5) for _ in range(40)]

    def share(dice, bids, counts):
        game = after_bids(table(dice), bids)
        plays = [policy(game, game.turn, hand) for hand in hands]
        return sum(chance for play in plays for choice, chance in play.items() if counts(choice)) / len(hands)

    def doubts(choice):
        return choice == "dudo"

    def on_threes(choice):
        return isinstance(choice, Bid) and choice.face == 3

    assert share("55", "3x4 4x4 5x4", doubts) < share("55", "3x2 4x4 5x4", doubts) - 0.05
    assert share("5555", "5x3 6x3 6x6", on_threes) > 2 * share("5555", "5x2 6x2 6x6", on_threes)


def test_the_expert_passes_on_a_full_house_when_the_bid_is_awkward():
    assert policy(after_bids(table("555", "dudo"), "4x6 5x6"), "C", [2, 2, 3, 3, 3]).get("paso", 0) > 0.5


def test_the_expert_beats_the_baseline_and_the_beginner_loses_to_it():
    short = Rules(start_dice=3)
    assert wins(Timed("expert"), baseline, 2, 60, short) > 33
    assert wins(Timed("beginner"), baseline, 2, 40, short) < 16


@pytest.mark.parametrize("house", PRESETS.values())
def test_the_levels_play_a_game_to_its_end(house):
    rng, game = random.Random(0), rules.new_game("ABC", house, (5, 2, 2), computers=LEVELS)
    while not game.winner:
        hands = rolled(game, rng)
        while not game.call:
            game = made(game, drawn(policy(game, game.turn, hands[game.turn], game.player(game.turn).computer), rng))
        game, _ = settled(game, hands)
    assert len(game.playing) == 1


def test_bad_questions_are_refused_in_words():
    game = table("23")
    assert refusal(policy, game, "B", [1, 2, 3]) == "It is A's turn, not B's."
    assert refusal(policy, game, "A", [1, 2, 3]) == "A holds 2 dice, not 3."
    assert refusal(policy, game, "A", [1, 7]) == "A die has no face 7."
    assert refusal(policy, game, "A", [1, 2], "easy").endswith("Choose beginner, regular or expert.")
    assert refusal(policy, called(game, "A", "1x2"), "B", [1, 2, 3]).startswith("Dudo has been called")


def test_the_highest_bid_is_called():
    assert policy(rules.catch_up(table("11", "club"), bid("2x1"), "A"), "B", [1]) == {"dudo": 1}
