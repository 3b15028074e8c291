"""Who sits where, learnt from the reveals themselves.

Players sit in turn order, so only the starting point and the way round are open. The sizes of the hands close them
as soon as they differ. Until then every seating that fits is kept.
"""

from __future__ import annotations

import cmath
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tabletop.reveal.lifts import Lift
from tabletop.vision.die import Die, alike


@dataclass(frozen=True)
class Seating:
    places: Mapping[str, complex]
    """Where each player's dice come up, also for players who have gone out."""
    clockwise: bool
    dice: Mapping[str, Sequence[Die]] = field(default_factory=dict)
    """Each player's last hand, for its colours."""

    def may_own(self, name: str, dice: Iterable[Die]) -> bool:
        """Whether any of these has a colour that this player has had."""
        return not self.dice.get(name) or any(alike(own, die) for die in dice for own in self.dice[name])

    def after(self, shown: Mapping[str, Lift]) -> Seating:
        """With what a reveal has shown of these players' hands."""
        places = {name: (self.places[name] + lift.middle) / 2 for name, lift in shown.items()}
        dice = {name: lift.as_read for name, lift in shown.items()}
        return replace(self, places={**self.places, **places}, dice={**self.dice, **dice})

    def renamed(self, names: Mapping[str, str]) -> Seating:
        places = {names.get(name, name): at for name, at in self.places.items()}
        return replace(self, places=places, dice={names.get(name, name): dice for name, dice in self.dice.items()})

    def nearest(self, place: complex, names: Collection[str]) -> str:
        return min(names, key=lambda name: abs(self.places[name] - place))


def round_the_table(places: Sequence[complex], names: Sequence[str]) -> list[Seating]:
    """Every way to give these places to the players, in turn order one way round or the other."""
    middle = sum(places) / len(places)
    ring = sorted(places, key=lambda place: cmath.phase(place - middle))  # y runs down
    return [
        Seating(dict(zip(names, (ring[start:] + ring[:start])[:: 1 if clockwise else -1], strict=True)), clockwise)
        for clockwise in ((True, False) if len(ring) > 2 else (True,))
        for start in range(len(ring))
    ]


class Seats:
    def __init__(self) -> None:
        self._seatings: list[Seating] = []
        self._told: list[tuple[complex, str]] = []
        self.version = 0
        """Goes up whenever more is known."""

    def forget(self) -> None:
        self._seatings, self._told, self.version = [], [], self.version + 1

    @property
    def told(self) -> bool:
        return bool(self._told)

    @property
    def players(self) -> int:
        """How many have had a place in this game."""
        return max((len(seating.places) for seating in self._seatings), default=0)

    def possible(self, names: Collection[str]) -> list[Seating]:
        """None, if somebody's place is not known."""
        return self.as_told([seating for seating in self._seatings if all(name in seating.places for name in names)])

    def tell(self, told: Sequence[tuple[complex, str]]) -> None:
        """The table has said whose hands lay at these places."""
        self._told, self.version = list(told), self.version + (self._told != list(told))

    def as_told(self, seatings: Sequence[Seating]) -> list[Seating]:
        def agrees(seating: Seating) -> bool:
            return all(seating.nearest(at, seating.places) == name for at, name in self._told if name in seating.places)

        return list(filter(agrees, seatings)) or list(seatings)

    def follow_renames(self, before: Sequence[str], after: Sequence[str]) -> None:
        gone, new = [name for name in before if name not in after], [name for name in after if name not in before]
        if gone and len(gone) == len(new):
            self._seatings = [seating.renamed(dict(zip(gone, new, strict=True))) for seating in self._seatings]

    def learn(self, fitting: Sequence[tuple[Seating, Mapping[str, Lift]]]) -> None:
        """These are the seatings that a reveal leaves possible, each with the hands that it gives the players."""
        self._seatings = [seating.after(shown) for seating, shown in fitting] or self._seatings
        self.version += 1
