"""Trains the expert's network by policy gradient, against itself and against players with random habits.

Two things make a few minutes enough. What a call would pay is known from the dice, so no call is ever sampled: a round
is bid on, weighted by the chance that nobody has called yet. And whether each raise would be true is known
too, so every raise is credited at once with the mean value of a true or a false one.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from models.computer.practice_rounds import openings, payoffs, random_habits, rolled
from tabletop.arrays import Array
from tabletop.bots.habits import Habits, habitual, softmax
from tabletop.bots.network import face_features, layers, table_features
from tabletop.bots.outlook import CALZA, DUDO, PASO, RAISES, Outlook, bear_out_pass
from tabletop.bots.rounds import Rounds
from tabletop.rules import MOST_PLAYERS

OPENINGS = 12_000
ROUNDS_AT_ONCE = 3000
BATCH = 1024
FACE_WIDTH, TABLE_WIDTH = 48, 96
LEAST_FOLLOWED = 0.1
"""Rounds that have probably been called are mostly dropped, and those that are followed count for the rest."""
USUAL_PAY = 0.65
CHECKPOINT_EVERY = 100

Weights = dict[str, Tensor]


@dataclass(frozen=True)
class Stage:
    steps: int
    learning_rate: float
    """At its start. It falls to almost nothing."""
    entropy: tuple[float, float]
    """The reward for mixing its play, first and last, which also keeps self-play from going round in circles."""
    mixed_tables: float
    """The share of rounds in which most seats play by habit."""


STAGES = Stage(1800, 3e-3, (0.06, 0.018), 0.5), Stage(400, 1.5e-3, (0.014, 0.009), 0.9)
"""It bluffs far more than most players do, so it finishes mainly against those who bid on their dice."""


@dataclass
class _Turn:
    """One turn of every round that is still going on."""

    rows: Array
    seat: Array
    called: Array
    """What the calls pay each seat, weighted by their chances."""
    carried: Array
    """The weight of what the next turn pays."""
    learners: Array
    lesson: dict[str, Array]


def _new_weights(outlook: Outlook) -> Weights:
    face, table = face_features(outlook).shape[-1], table_features(outlook).shape[-1]
    shapes = {
        "face": (face, FACE_WIDTH),
        "table": (table, FACE_WIDTH),
        "all-faces": (FACE_WIDTH, TABLE_WIDTH),
        "standing-face": (FACE_WIDTH, TABLE_WIDTH),
        "whole": (TABLE_WIDTH, TABLE_WIDTH),
        "table-again": (table, TABLE_WIDTH),
        "face-again": (FACE_WIDTH, FACE_WIDTH),
        "whole-to-face": (TABLE_WIDTH, FACE_WIDTH),
        "whole-again": (TABLE_WIDTH, FACE_WIDTH),
        "all-faces-again": (FACE_WIDTH, FACE_WIDTH),
        "raises": (FACE_WIDTH, RAISES),
        "calls": (FACE_WIDTH, 2),
        "true-pass": (FACE_WIDTH, 1),
        "false-pass": (FACE_WIDTH, 1),
        "values": (FACE_WIDTH, 2),  # of a false claim and of a true one; only training uses them
    }
    weights = {name: torch.randn(shape) / shape[0] ** 0.5 for name, shape in shapes.items()}
    outputs = "raises", "calls", "true-pass", "false-pass", "values"
    for name in ("table", "all-faces", "whole", "whole-to-face", "whole-again", *outputs):
        weights[f"{name}-bias"] = torch.zeros(shapes[name][1])
    for name in outputs:
        weights[name] *= 0.1
    weights["true-pass-bias"] += 3  # so that passes start out mostly true, as they are among people
    return {name: values.requires_grad_() for name, values in weights.items()}


def _outputs(weights: Weights, faces: Tensor, table: Tensor) -> tuple[Tensor, Tensor]:
    scores, whole = layers(weights, faces, table)
    return torch.cat(scores, 1), whole @ weights["values"] + weights["values-bias"]


def _calls_pay(rounds: Rounds, hands: Array, counts: Array, paid: Array, rows: Array) -> tuple[Array, Array]:
    """What a dudo and a calza would pay each seat."""
    count, before = counts[np.arange(len(rows)), rounds.face - 1], (rounds.turn - 1) % rounds.seats
    true = np.where(rounds.passed, bear_out_pass(rounds, hands[rows, before]), count >= rounds.quantity)
    right = (count == rounds.quantity).astype(int)
    return paid[rows, 0, np.where(true, rounds.turn, before)], paid[rows, right, rounds.turn]


def _played(
    weights: Weights, rounds: Rounds, paid: Array, mixed_tables: float, rng: np.random.Generator
) -> list[_Turn]:
    size = len(rounds.turn)
    hands, rows, reached = rolled(rounds, rng), np.arange(size), np.ones(size)
    counts = rounds.matching(hands.sum(1))
    by_habit = (rng.random((size, 1)) < mixed_tables) & (rng.random((size, MOST_PLAYERS)) < 0.8)
    by_habit[rows, rng.integers(rounds.seats)] = False
    habits = random_habits(size * MOST_PLAYERS, rng).reshape(-1, size, MOST_PLAYERS)
    turns = []
    while len(rows):
        seat, each = rounds.turn, np.arange(len(rows))
        own, learners = hands[rows, seat], ~by_habit[rows, seat]
        outlook, others = Outlook(rounds[learners], own[learners]), Outlook(rounds[~learners], own[~learners])
        faces, table, allowed = face_features(outlook), table_features(outlook), outlook.sensible()
        with torch.no_grad():
            scores, _ = _outputs(weights, torch.from_numpy(faces), torch.from_numpy(table))
        chances, quantities = np.zeros((len(rows), PASO + 1)), np.zeros((len(rows), PASO + 1), int)
        chances[learners] = softmax(scores.numpy(), allowed)
        chances[~learners] = habitual(others, Habits(*habits[:, rows, seat][:, ~learners]))
        quantities[learners, :DUDO] = outlook.quantities.reshape(-1, DUDO)
        quantities[~learners, :DUDO] = others.quantities.reshape(-1, DUDO)

        dudo, calza = _calls_pay(rounds, hands, counts[rows], paid, rows)
        claims = chances.copy()
        claims[:, [DUDO, CALZA]] = 0
        going_on = claims.sum(1)
        move = (claims.cumsum(1) > (rng.random(len(rows)) * going_on)[:, None]).argmax(1)
        followed = np.clip(2 * going_on, LEAST_FOLLOWED, 1)
        goes = (rng.random(len(rows)) < followed) & (going_on > 1e-6)
        carried = going_on * goes / followed
        truths = np.zeros(chances.shape, bool)
        truths[:, :DUDO] = quantities[:, :DUDO] <= counts[rows].repeat(RAISES, 1)
        truths[:, PASO] = bear_out_pass(rounds, own)
        lesson = {
            "weight": reached,
            "calls": np.column_stack([dudo[each, seat], calza[each, seat]]),
            "truths": truths,
            "move": move,
            "sampled": np.where(goes, followed * claims[each, move] / np.maximum(going_on, 1e-9), np.inf),
        }
        lesson = {name: values[learners] for name, values in lesson.items()}
        called = chances[:, DUDO, None] * dudo + chances[:, CALZA, None] * calza
        lesson |= {"faces": faces, "table": table, "allowed": allowed}
        called += (going_on - carried)[:, None] * USUAL_PAY  # this averages to nothing, and steadies the estimate
        turns.append(_Turn(rows, seat, called, carried, learners, lesson))

        move, rounds = move[goes], rounds[goes]
        rounds = rounds.after(quantities[goes, move], np.minimum(move // RAISES + 1, 6))
        rows, reached = rows[goes], (reached * carried)[goes]
    return turns


def _lessons(turns: list[_Turn]) -> dict[str, Tensor]:
    """Every turn of the network's, with what its claim went on to pay."""
    worth = np.zeros(turns[0].called.shape)
    for turn in reversed(turns):
        turn.lesson["paid"] = worth[turn.rows, turn.seat][turn.learners]
        worth[turn.rows] = turn.called + turn.carried[:, None] * worth[turn.rows]
    joined = {name: np.concatenate([turn.lesson[name] for turn in turns]) for name in turns[0].lesson}
    return {
        name: torch.from_numpy(values.astype(np.float32) if values.dtype == float else values)
        for name, values in joined.items()
    }


def _loss(weights: Weights, lesson: dict[str, Tensor], entropy: float) -> Tensor:
    scores, values = _outputs(weights, lesson["faces"], lesson["table"])
    logs = scores.masked_fill(~lesson["allowed"], -1e4).log_softmax(1)
    chances, move = logs.exp(), lesson["move"][:, None]
    worth = torch.where(lesson["truths"], values[:, 1:], values[:, :1])
    surprise = (lesson["paid"] - worth.gather(1, move)[:, 0]) * lesson["sampled"].isfinite()
    worth = worth.detach().clone()
    worth[:, [DUDO, CALZA]] = lesson["calls"]
    share = chances.gather(1, move)[:, 0] / lesson["sampled"]
    expected = (chances * (worth - entropy * logs)).sum(1) + share.clamp(max=3) * surprise.detach()
    return ((0.5 * surprise**2 - expected) * lesson["weight"]).mean()


def train(stages: Sequence[Stage] = STAGES, checkpoint: Path | None = None, seed: int = 0) -> dict[str, Array]:
    """Each step plays `ROUNDS_AT_ONCE` rounds and learns from them once. The result averages the last steps.

    A run that was stopped goes on from its `checkpoint`, and ends as it would have.
    """
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    steps = [(stage, step / stage.steps) for stage in stages for step in range(stage.steps)]
    starts = openings(min(OPENINGS, 200 * len(steps)), random.Random(seed))
    paid = payoffs(starts)
    weights = _new_weights(Outlook(starts, rolled(starts, np.random.default_rng(seed))[:, 0]))
    first, average = 0, {name: values.detach().clone() for name, values in weights.items()}
    adam = None
    if checkpoint and checkpoint.exists():
        first, weights, average, adam = torch.load(checkpoint)
    optimiser = torch.optim.Adam(weights.values(), betas=(0.9, 0.99))
    if adam:
        optimiser.load_state_dict(adam)
    for step, (stage, done) in enumerate(steps[first:], first):
        rng, (most, least) = np.random.default_rng([seed, step]), stage.entropy
        optimiser.param_groups[0]["lr"] = stage.learning_rate * (1.03 - done)
        drawn = rng.integers(len(paid), size=ROUNDS_AT_ONCE)
        lessons = _lessons(_played(weights, starts[drawn], paid[drawn], stage.mixed_tables, rng))
        order = torch.from_numpy(rng.permutation(len(lessons["move"])))
        for batch in order.tensor_split(max(len(order) // BATCH, 1)):
            optimiser.zero_grad()
            lesson = {name: values[batch] for name, values in lessons.items()}
            _loss(weights, lesson, most * (least / most) ** done).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 0.5)
            optimiser.step()
        for name, values in weights.items():
            average[name].lerp_(values.detach(), min(20 / stage.steps, 1))
        if checkpoint and (step + 1) % CHECKPOINT_EVERY == 0:
            torch.save((step + 1, weights, average, optimiser.state_dict()), checkpoint)
            print(f"step {step + 1} of {len(steps)}", flush=True)
    return {name: values.numpy() for name, values in average.items()}
