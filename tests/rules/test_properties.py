"""Random play under random house rules."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from tabletop import rules
from tabletop.rules import FACES, SWITCHES, RefusedError, Rules
from tests.rules.tables import worded

HOUSES = st.tuples(*(st.tuples(st.just(name), st.sampled_from(values)) for name, values in SWITCHES.items())).map(
    Rules().switched
)


def attempt(game, rng):
    """Any move, legal or not, as the next game and any verdict."""
    name, least = rng.choice(game.players).name, rules.least_bid(game, rng.choice(FACES))
    moves = [
        lambda: (rules.place_bid(game, least or rules.Bid(1, 1)), None),
        lambda: (rules.make_pass(game), None),
        lambda: (rules.make_call(game, "dudo"), None),
        lambda: (rules.make_call(game, "calza", name), None),
        lambda: rules.settle(game, (game.standing.bid.quantity if game.standing else 1) - rng.randint(0, 1)),
        lambda: rules.settle_pass(game, rng.random() < 0.5),
        lambda: rng.choice((rules.lost, rules.gained))(game, name),
    ]
    return rng.choices(moves, (5, 5, 2, 1, 4, 4, 0.3))[0]()


@settings(max_examples=40)
@given(HOUSES | st.just(rules.preset("dudo")), st.integers(2, 4), st.integers())
def test_only_a_verdict_changes_what_is_held_and_only_as_it_says(house, players, seed):
    game, rng = rules.new_game("ABCD"[:players], house), random.Random(seed)
    assert Rules().switched(house.differences(Rules())) == house
    while not game.winner:
        try:
            after, verdict = attempt(game, rng)
        except RefusedError as refused:
            worded(refused.why)
            continue
        for was, now in zip(game.players, after.players, strict=True):
            change = verdict.change if verdict and verdict.player == was.name else 0
            assert (now.dice - was.dice, now.spares - was.spares) == (
                (0, change) if change and verdict.spare else (change, 0)
            )
            assert 0 <= now.dice <= house.start_dice
            assert now.spares == 0 or (house.calza_spare and now.dice == house.start_dice)
        if after.passer and not after.call:
            assert house.paso
            assert (game.passer, game.player(game.turn).dice, after.passer) == (None, 5, game.turn)
            assert after.bids == game.bids != ()
            assert not rules.callers(after, "calza")
        if verdict:
            assert verdict.paso == bool(game.doubted)
            assert not after.under_way
            assert after.opener == verdict.player or not after.player(verdict.player).dice
        game = after
