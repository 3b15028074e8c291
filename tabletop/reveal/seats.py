"""Whose dice are whose, learnt from the reveals themselves."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tabletop.reveal.report import Hands, Reading
from tabletop.vision.die import Die, colour_gap, edges_apart

_TELLS_APART = 16.0  # the colour gap between two seats' dice that can be relied on
_PLAINLY_A_DIE = 0.9
_AT_THE_SEAT = 7.0  # edges


@dataclass(frozen=True)
class _Seat:
    x: float
    y: float
    colour: tuple[float, float, float]

    @classmethod
    def of(cls, dice: Sequence[Die]) -> _Seat:
        x, y, light, green_red, blue_yellow = np.median([(die.x, die.y, *die.colour) for die in dice], 0).tolist()
        return cls(x, y, (light, green_red, blue_yellow))


def _groups(dice: Sequence[Die], count: int, gap: Callable[[Die, Die], float], least: float) -> list[list[Die]]:
    """Exactly `count` groups that stand well apart, or none."""
    group = list(range(len(dice)))
    widest = 0.0
    for apart, a, b in sorted((gap(dice[a], dice[b]), a, b) for a, b in itertools.combinations(range(len(dice)), 2)):
        if group[a] == group[b]:
            continue
        if len(set(group)) == count:
            if apart < max(least, 1.3 * widest):
                break
            return [[die for die, own in zip(dice, group, strict=True) if own == n] for n in sorted(set(group))]
        group, widest = [group[a] if own == group[b] else own for own in group], apart
    return []


class Seats:
    """Play goes to the left, which is clockwise from above. That leaves only the starting point open, and the
    sizes of the hands fix it as soon as they differ."""

    def __init__(self) -> None:
        self._seats: dict[str, _Seat] = {}

    def learn(self, dice: Sequence[Die], hands: Hands) -> None:
        """From the dice of one reveal, if they are all there."""
        dice = [die for die in dice if die.probable]
        if len(dice) != sum(held for _, held in hands) or any(die.real < _PLAINLY_A_DIE for die in dice):
            return
        by_place = _groups(dice, len(hands), edges_apart, 2.5)
        by_colour = _groups(dice, len(hands), lambda a, b: colour_gap(a.colour, b.colour), _TELLS_APART / 2)
        for groups in filter(None, (by_place, by_colour)):
            seats = [(_Seat.of(group), len(group)) for group in groups]
            x, y = np.mean([(seat.x, seat.y) for seat, _ in seats], 0).tolist()
            seats.sort(key=lambda found: math.atan2(found[0].y - y, found[0].x - x))
            turns = [seats[start:] + seats[:start] for start in range(len(seats))]
            fits = [turn for turn in turns if [size for _, size in turn] == [size for _, size in hands]]
            if len(fits) == 1:
                self._seats = {name: seat for (name, _), (seat, _) in zip(hands, fits[0], strict=True)}
            if fits:
                return

    def _known(self, hands: Hands) -> bool:
        return all(name in self._seats for name, _ in hands)

    def assign(self, unowned: Sequence[Reading], hands: Hands) -> tuple[Reading, ...]:
        if not self._known(hands):
            self.learn([reading.die for reading in unowned], hands)
        if not self._known(hands):
            return tuple(unowned)
        seats = {name: self._seats[name] for name, _ in hands}
        coloured = all(
            colour_gap(a.colour, b.colour) > _TELLS_APART for a, b in itertools.combinations(seats.values(), 2)
        )

        def claimants(die: Die) -> list[str]:
            away, placed = min((math.dist((die.x, die.y), (seat.x, seat.y)), name) for name, seat in seats.items())
            gap, matched = min((colour_gap(die.colour, seat.colour), name) for name, seat in seats.items())
            return [matched] * (coloured and gap < 1.5 * _TELLS_APART) + [placed] * (away < _AT_THE_SEAT * die.size)

        def plainest_first(seen: Reading) -> tuple[bool, int, float]:
            names = claimants(seen.die)
            return seen.die.real < 0.5, len(set(names)) - len(names), -seen.die.real

        room, readings = dict(hands), []
        for seen in sorted(unowned, key=plainest_first):
            names = claimants(seen.die)
            owner = next((name for name in names if room[name]), None)
            if owner:
                room[owner] -= 1
            readings.append(Reading(seen.id, seen.die, owner or next(iter(names), None), coloured and not owner))
        return tuple(sorted(readings, key=lambda reading: reading.id))
