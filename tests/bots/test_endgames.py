import numpy as np
import pytest

from benchmarks.computer import exploited
from models.computer.__main__ import endgames
from models.computer.cfr import Tree
from tabletop.bots.endgames import TABLES, Endgame, solved, unpacked
from tabletop.rules import FACES, Bid, Rules
from tests.rules.tables import after_bids, table


def test_the_solver_finds_the_known_value_of_liars_dice():
    """OpenSpiel's game with one die each: sixes are wild, and the opener's value is -7/258 for a stake of 1."""
    bids = tuple(Bid(quantity, face) for quantity in (1, 2) for face in FACES)
    raises = tuple(tuple(range(standing + 1, 12)) for standing in (*range(12), -1))
    tree = Tree(Endgame((1, 1), 6, bids, (raises, raises), (None, None), 12))
    strategy = tree.solve(100)
    most = 2 * tree.evaluate(strategy, 0, best_reply=True)[0] - 1
    least = 1 - 2 * tree.evaluate(strategy, 1, best_reply=True)[0]
    assert least <= -7 / 258 <= most < least + 0.006


def test_the_stored_tables_are_those_that_the_recipe_makes_today():
    with np.load(TABLES) as tables:
        assert set(tables.files) == {endgame.name for endgame in endgames()}


def test_the_stored_play_with_one_die_each_is_all_but_unbeatable():
    """Once by playing it through the rules, and once by the solver's own sums."""
    house = Rules(calza="off")
    by_the_rules = exploited("expert", house)
    endgame = Endgame.of(table("11", "perudo calza=off"))
    with np.load(TABLES) as tables:
        stored = unpacked(endgame, tables[endgame.name])
    strategy = {group: parts / np.maximum(parts.sum(-1, keepdims=True), 1) for group, parts in stored.items()}
    by_the_solver = np.mean([Tree(endgame).evaluate(strategy, player, best_reply=True)[0] for player in (0, 1)])
    assert 0.5 <= by_the_rules < 0.503
    assert by_the_rules == pytest.approx(by_the_solver, abs=1e-5)


def test_which_rounds_have_a_table():
    assert solved(table("22", "dudo"), [2, 3])
    assert solved(after_bids(table("013", palifico=True), "1x4"), [2, 3, 4])
    assert solved(table("11", "basic open-on-ones=off calza=on-turn"), [2])
    assert not solved(table("32"), [2, 3, 4])
    assert not solved(table("111"), [2])
