import random

import numpy as np
import pytest

from models.computer.practice_rounds import openings, payoffs, rolled
from tabletop.bots.network import WEIGHTS
from tabletop.bots.rounds import Rounds
from tests.rules.tables import table


def test_every_seat_rolls_its_own_dice():
    rounds = openings(20, random.Random(0))
    assert (rolled(rounds, np.random.default_rng(0)).sum(-1) == rounds.dice).all()


def test_what_a_round_pays():
    losses, calzas = payoffs(Rounds.of(table("54")))[0, :, :2, :2]
    assert losses == pytest.approx(np.array([[0, 1], [1, 0]]))
    assert 0.4 < calzas[0, 0] < 0.6 < 0.8 < calzas[1, 1] < 1


def test_training_makes_weights_like_the_stored_ones(monkeypatch):
    pytest.importorskip("torch")
    from models.computer import self_play

    monkeypatch.setattr(self_play, "ROUNDS_AT_ONCE", 100)
    weights = self_play.train(1)
    with np.load(WEIGHTS) as stored:
        assert {name: values.shape for name, values in weights.items()} == {name: stored[name].shape for name in stored}
    assert all(np.isfinite(values).all() for values in weights.values())
    assert weights["calls-bias"].any()
