"""Play by rules of thumb: the two easier levels, and the many kinds of player that the expert trains against."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array
from tabletop.bots.outlook import CALZA, DUDO, PASO, Outlook, bear_out_pass


@dataclass(frozen=True)
class Habits:
    """Each is one number, or one for each round."""

    trust: Array | float
    """The chance that somebody who names a face holds one more of it than luck would give."""
    bluffing: Array | float
    """How often a bid ignores the hand."""
    safe_enough: Array | float
    """Above this chance, one bid seems as safe as another."""
    boldness: Array | float
    """The appeal of bidding a standard deviation higher."""
    sloppiness: Array | float
    """How large a difference in chance can go unnoticed."""
    foresight: Array | float
    """At 1, doubting is weighed against the best raise. At 0, it is weighed against an even chance."""
    reluctance: Array | float
    """How much better than that a dudo must look."""
    calza_from: Array | float
    """The chance of an exact count at which calza tempts."""
    doubts_passes: Array | float


def softmax(scores: Array, allowed: Array) -> Array:
    """A row with nothing allowed is all zeros."""
    scores = np.where(allowed, scores, -1e9)
    weights = np.exp(scores - scores.max(-1, keepdims=True)) * allowed
    shares: Array = weights / np.maximum(weights.sum(-1, keepdims=True), 1)
    return shares


def _column(habit: Array | float) -> Array:
    return np.reshape(habit, (-1, 1))


def _tempted(margin: Array, habits: Habits) -> Array:
    chance: Array = 0.5 + 0.5 * np.tanh(margin / (2 * habits.sloppiness + 0.02))
    return chance


def _raises(outlook: Outlook, habits: Habits, allowed: Array) -> tuple[Array, Array]:
    """The chance of each raise if one is made, and how likely the safest is to hold."""

    def belief(known: Array, dice: Array) -> Array:
        plain = outlook.chance(outlook.quantities, known, dice).reshape(allowed.shape)
        trusted = outlook.chance(outlook.quantities, known + outlook.backers, dice).reshape(allowed.shape)
        believed: Array = plain + _column(habits.trust) * (trusted - plain)
        return believed

    mean, spread = outlook.expected(outlook.in_play)
    height = ((outlook.quantities - mean[..., None]) / spread[..., None]).reshape(allowed.shape)

    def chosen(believed: Array) -> Array:
        appeal = np.minimum(believed, _column(habits.safe_enough)) + _column(habits.boldness) * height * believed
        # However sloppy, nobody leaps to a hopeless bid.
        return softmax(appeal / _column(habits.sloppiness) + np.log(believed + 1e-4), allowed)

    honest, blind = belief(outlook.own, outlook.unseen), belief(0 * outlook.own, outlook.in_play)
    bluffing = _column(habits.bluffing)
    return (1 - bluffing) * chosen(honest) + bluffing * chosen(blind), (honest * allowed).max(1)


def habitual(outlook: Outlook, habits: Habits) -> Array:
    """The chance of each move."""
    rounds, allowed = outlook.rounds, outlook.sensible()
    raises, safest = _raises(outlook, habits, allowed[:, :DUDO])
    plain = outlook.standing_chance()
    fails = 1 - plain - habits.trust * (outlook.standing_chance(0, outlook.own + outlook.backers) - plain)
    fails = np.where(rounds.passed, habits.doubts_passes, fails)
    otherwise = habits.foresight * safest + (1 - habits.foresight) * 0.5
    exact = plain - outlook.standing_chance(1)

    true_pass = bear_out_pass(rounds, outlook.hands)
    paso = allowed[:, PASO] * np.where(true_pass, 0.9, habits.bluffing * (np.maximum(fails, safest) < 0.6))
    calza = _tempted(exact - np.maximum(habits.calza_from, 0.8 * np.maximum(fails, otherwise)), habits)
    calza = calza * allowed[:, CALZA] * rounds.at(rounds.gains) * (1 - paso)
    dudo = np.where(raises.any(1), _tempted(fails - otherwise - habits.reluctance, habits), 1)
    dudo = dudo * allowed[:, DUDO] * (1 - paso - calza)
    chances = np.column_stack([raises * (1 - paso - calza - dudo)[:, None], dudo, calza, paso])
    chances = np.where(allowed, np.maximum(chances, 1e-9), 0)
    shares: Array = chances / chances.sum(1, keepdims=True)
    return shares
