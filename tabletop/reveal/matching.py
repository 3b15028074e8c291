"""The likeliest ways to give a roll's lifts to the seats, each with its weight."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from tabletop.arrays import Array
from tabletop.reveal import thresholds as t
from tabletop.reveal.lifts import Lift
from tabletop.reveal.report import Hands
from tabletop.reveal.seats import Seating

_NEVER = -1e3
_NEGLIGIBLE = 12.0
"""As a logarithm, against the likeliest."""


@dataclass(frozen=True)
class Matching:
    log_weight: float
    lifts: tuple[int | None, ...]
    """For each player in turn, the index of their lift, or None while their cup is down."""
    seating: Seating | None
    """None if only the hands' sizes were matched."""


def _at_the_seats(lifts: Sequence[Lift], hands: Hands, seating: Seating, may_move: bool) -> Array:
    """As logarithms. Dice that lie nearer to another seat are hardly this one's, even if that player is out."""
    seats = np.array(list(seating.places.values()))
    away = np.array([np.minimum(abs(seats - lift.middle), abs(seats - lift.stood_at)) / lift.edge for lift in lifts])
    playing = [list(seating.places).index(name) for name, _ in hands]
    own = away[:, playing]
    weights = t.AT_THE_SEAT / (1 + (own / t.SEAT_REACH) ** 4) * np.exp(away.min(1, keepdims=True) - own)
    from_a_cup = [may_move and lift.cup > 0.5 and lift.covered and not lift.crowded_out for lift in lifts]
    anywhere = t.AWAY_FROM_THE_SEAT * (np.isin(away.argmin(1), playing) & from_a_cup)
    colours = [[1 if seating.may_own(name, lift.as_read) else t.ANOTHER_COLOUR for name, _ in hands] for lift in lifts]
    return np.asarray(np.log((weights + anywhere[:, None]) * colours))


def _for_a_neighbours_cup(lifts: Sequence[Lift], hands: Hands, seating: Seating) -> Array:
    """As logarithms. A cup that stands beside some dice counts only against their being its own player's."""
    gains, names = np.zeros((len(lifts), len(hands))), [name for name, _ in hands]
    for row, lift in enumerate(lifts):
        owners = {seating.nearest(place, names) for place in lift.cups_beside}
        gains[row, [name not in owners for name in names]] = -math.log(lift.against_its_player)
    return gains


def _solved(weights: Array) -> Iterator[tuple[float, tuple[int | None, ...]]]:
    """The best way with every seat up, and the best in which cups may be down."""
    for floor in (_NEVER, 0) if len(weights) >= weights.shape[1] else (0,):
        rows, columns = linear_sum_assignment(np.maximum(weights, floor), maximize=True)
        chosen = {int(c): int(r) for r, c in zip(rows, columns, strict=True) if weights[r, c] > floor}
        bonus = math.log(t.EVERY_SEAT_UP) * (len(chosen) == weights.shape[1])
        yield bonus + sum(weights[r, c] for c, r in chosen.items()), tuple(map(chosen.get, range(weights.shape[1])))


def _with_rivals(weights: Array, best: tuple[int | None, ...]) -> dict[tuple[int | None, ...], float]:
    """The solver is asked again without each lift of the best way, and without each lift at its seat."""
    found = {lifts: weight for weight, lifts in _solved(weights)}
    for seat, lift in enumerate(best):
        for barred in ((lift, seat), (lift, slice(None))) if lift is not None else ():
            rival = weights.copy()
            rival[barred] = _NEVER
            found |= {lifts: weight for weight, lifts in _solved(rival)}
    return found


def matchings(
    lifts: Sequence[Lift],
    hands: Hands,
    seatings: Sequence[Seating | None],
    by_place: bool = True,
    least_odds: float = 0,
    may_move: bool = False,
) -> list[Matching]:
    """The likeliest first. Without `by_place` the seats were taken from these lifts, so lying at one is no evidence."""
    if not lifts:
        return [Matching(0, (None,) * len(hands), seating) for seating in seatings]
    sizes = [held for _, held in hands]
    fits = [lift.fits(set(sizes)) for lift in lifts]
    odds = np.array([[max(lift.odds, least_odds * (not lift.cup_still_down))] for lift in lifts])
    anywhere = np.log(np.maximum(odds * [[fit[held] for held in sizes] for fit in fits], 1e-30))
    unearned = 0 if by_place else math.log(t.AT_THE_SEAT)
    tables = [anywhere + (_at_the_seats(lifts, hands, s, may_move) - unearned if s else 0) for s in seatings]
    if by_place and any(lift.against_its_player < 1 for lift in lifts):
        tables = [
            table + _for_a_neighbours_cup(lifts, hands, s) if s else table
            for table, s in zip(tables, seatings, strict=True)
        ]
    firsts = [max(_solved(weights), key=lambda solved: solved[0]) for weights in tables]
    enough = max(weight for weight, _ in firsts) - _NEGLIGIBLE
    found = [
        Matching(weight, chosen, seating)
        for seating, weights, (first_weight, first) in zip(seatings, tables, firsts, strict=True)
        if first_weight > enough
        for chosen, weight in _with_rivals(weights, first).items()
        if weight > enough
    ]
    return sorted(found, key=lambda matching: -matching.log_weight)
