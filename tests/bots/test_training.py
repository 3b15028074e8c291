import random
from dataclasses import replace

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
    assert 0.4 < calzas[0, 0] < 0.6
    assert calzas[1, 1] == pytest.approx(1)  # the hands end level, as if the other had lost a die


def test_training_makes_weights_like_the_stored_ones(monkeypatch):
    pytest.importorskip("torch")
    from models.computer import self_play

    monkeypatch.setattr(self_play, "ROUNDS_AT_ONCE", 100)
    weights = self_play.train([replace(self_play.STAGES[0], steps=1)])
    with np.load(WEIGHTS) as stored:
        assert {name: values.shape for name, values in weights.items()} == {name: stored[name].shape for name in stored}
    assert all(np.isfinite(values).all() for values in weights.values())
    assert weights["calls-bias"].any()


def test_training_that_is_resumed_ends_as_it_would_have(monkeypatch, tmp_path):
    pytest.importorskip("torch")
    from models.computer import self_play

    for name, value in (("ROUNDS_AT_ONCE", 100), ("OPENINGS", 50), ("CHECKPOINT_EVERY", 2)):
        monkeypatch.setattr(self_play, name, value)
    stages = [replace(stage, steps=steps) for stage, steps in zip(self_play.STAGES, (2, 1), strict=True)]
    whole, resumed = (self_play.train(stages, tmp_path / "checkpoint") for _ in range(2))
    assert all(np.array_equal(whole[name], resumed[name]) for name in whole)
