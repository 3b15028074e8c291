"""The expert's network: what it is told of a round, and its layers. `models/computer` trains it.

All six faces pass through the same layers, so what it learns of one face holds for the others.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tabletop.arrays import Array
from tabletop.bots.habits import softmax
from tabletop.bots.outlook import DUDO, Outlook, bear_out_pass
from tabletop.bots.rounds import FACE_NUMBERS
from tabletop.rules import FULL_HAND

WEIGHTS = Path(__file__).with_name("learnt") / "network.npz"


def _stacked(*columns: Array) -> Array:
    return np.stack(np.broadcast_arrays(*columns), -1, dtype=np.float32, casting="unsafe")


def face_features(outlook: Outlook) -> Array:
    """For each face, starting with whether it is the standing bid's."""
    rounds, quantities = outlook.rounds, outlook.quantities
    mean, spread = outlook.expected(outlook.in_play)
    unseen_mean, unseen_spread = outlook.expected(outlook.unseen)
    least = quantities[..., 0]

    def height(quantity: Array) -> Array:
        scaled: Array = np.clip((quantity - mean) / spread, -3, 3) / 2
        return scaled

    def said_by(ahead: int) -> tuple[Array, ...]:
        named = rounds.at(rounds.named, ahead)
        times = np.minimum(rounds.at(rounds.times, ahead), 3) / 2
        return named > 0, (named > 0) * height(named), rounds.at(rounds.brought, ahead), times

    def others(by_seat: Array) -> Array:
        """How many of the others' dice stand behind it, in standard deviations of the count."""
        dice = np.einsum("ns,nsf->nf", rounds.dice, by_seat) - rounds.at(rounds.dice)[:, None] * rounds.at(by_seat)
        share: Array = dice / unseen_spread / 6
        return share

    return _stacked(
        rounds.face[:, None] == FACE_NUMBERS,
        rounds.wild[:, None] & (FACE_NUMBERS == 1),
        (FACE_NUMBERS - 3.5) / 3,
        rounds.open_faces() & (least <= outlook.in_play[:, None]),
        least <= rounds.quantity[:, None],
        outlook.own / 2,
        outlook.own == 0,
        outlook.own - mean + unseen_mean,
        height(least),
        height(quantities[..., 1]),
        np.clip((least - outlook.own - unseen_mean) / unseen_spread, -4, 4) / 2,
        *np.moveaxis(2 * outlook.chance(quantities) - 1, -1, 0),
        2 * outlook.chance(quantities[..., :1], outlook.own + outlook.backers)[..., 0] - 1,
        *said_by(-1),
        *said_by(1),
        *said_by(0),
        others(rounds.named > 0),
        others(rounds.brought),
    )


def table_features(outlook: Outlook) -> Array:
    """For the whole table, ending with whether a pass would be true."""
    rounds = outlook.rounds
    on_bid, holds = (rounds.quantity > 0) & ~rounds.passed, outlook.standing_chance()
    exact = holds - outlook.standing_chance(1)
    trusted = outlook.standing_chance(0, outlook.own + outlook.backers)
    public = outlook.standing_chance(0, 0 * outlook.own, outlook.in_play)
    neighbours = (-1, 0, 1)
    return _stacked(
        np.log(outlook.in_play) - 2,
        2 / outlook.unseen,
        rounds.seats == 2,
        rounds.seats == 3,
        np.log(rounds.seats) - 1,
        *(rounds.at(rounds.dice, ahead) / 2 - 1.5 for ahead in neighbours),
        *(rounds.at(rounds.held, ahead) == 1 for ahead in neighbours),
        *(
            rounds.at(values, ahead)
            for values in (rounds.keeps_face, rounds.may_calza, rounds.gains)
            for ahead in (0, 1)
        ),
        np.minimum(rounds.at(rounds.held - rounds.dice), 2),
        rounds.wild,
        rounds.lower_face,
        rounds.over_half,
        on_bid,
        on_bid * (2 * holds - 1),
        on_bid * (2 * trusted - 1),
        on_bid * (2 * public - 1),
        on_bid * 3 * exact,
        on_bid * np.minimum(rounds.jump, 3) / 2,
        np.minimum(rounds.times.sum((1, 2)), 12) / 4,
        rounds.passed,
        rounds.paso == 2,
        (rounds.paso > 0) & (rounds.at(rounds.dice, 1) == FULL_HAND),
        (rounds.paso > 0) & bear_out_pass(rounds, outlook.hands),
    )


def layers(weights: Mapping[str, Any], faces: Any, table: Any) -> tuple[list[Any], Any]:
    """The scores of the moves, in blocks, and the last hidden layer. It runs on numpy's arrays and on torch's."""

    def dense(name: str, inputs: Any) -> Any:
        return inputs @ weights[name] + weights[f"{name}-bias"]

    def relu(values: Any) -> Any:
        return np.maximum(values, 0) if isinstance(values, np.ndarray) else values.relu()

    standing = faces[..., :1]
    each = relu(faces @ weights["face"] + dense("table", table)[:, None])
    whole = relu(dense("all-faces", each.mean(1)) + (each * standing).sum(1) @ weights["standing-face"])
    whole = whole + relu(dense("whole", whole) + table @ weights["table-again"])
    each = relu(each @ weights["face-again"] + dense("whole-to-face", whole)[:, None])
    whole = relu(dense("whole-again", whole) + each.mean(1) @ weights["all-faces-again"])
    # A true pass is so rare that, with one score for both, it would learn the false one's bad name.
    true = table[:, -1:]
    paso = true * dense("true-pass", whole) + (1 - true) * dense("false-pass", whole)
    return [dense("raises", each).reshape(-1, DUDO), dense("calls", whole), paso], whole


@cache
def _weights() -> dict[str, Array]:
    with np.load(WEIGHTS) as stored:
        return dict(stored)


def learnt(outlook: Outlook) -> Array:
    """The chance of each move."""
    scores, _ = layers(_weights(), face_features(outlook), table_features(outlook))
    return softmax(np.column_stack(scores), outlook.sensible())
