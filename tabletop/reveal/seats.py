"""Whose hand is whose, learnt from the reveals themselves.

Players sit in turn order, so only the starting point and the way round are open. The sizes of the hands close them
as soon as they differ. Until then every seating that fits is kept, and a hand is named only when they agree.
"""

from __future__ import annotations

import cmath
import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from tabletop.reveal.report import Hands
from tabletop.reveal.tracks import Track

_AT_THE_SEAT = 8.0  # edges
_MOST_STRAY_HEAPS, _MOST_REMEMBERED = 3, 100


@dataclass(frozen=True)
class Shown:
    """A heap of dice, as far as seating it goes."""

    middle: complex
    edge: float
    dice: int
    spare: int = 0
    """How many of them may be discards."""
    more: int = 0
    """How many more may belong to it."""

    def misfit(self, held: int) -> int:
        return max(0, self.dice - self.spare - held, held - self.dice - self.more)


@dataclass(frozen=True)
class Seating:
    places: dict[str, complex]
    clockwise: bool


@dataclass(frozen=True)
class Fit:
    """One way to give the heaps to the players."""

    heaps: dict[str, int]
    """Each player's, by its index."""
    misfit: int
    """How many dice too many or too few those heaps hold."""
    clockwise: bool = True

    def whole(self, hands: Hands) -> bool:
        return not self.misfit and len(self.heaps) == len(hands)


def _fit(heaps: dict[str, int], shown: Sequence[Shown], hands: Hands, clockwise: bool) -> Fit:
    held = dict(hands)
    return Fit(heaps, sum(shown[index].misfit(held[name]) for name, index in heaps.items()), clockwise)


def _best(fits: Sequence[Fit], shown: Sequence[Shown], hands: Hands) -> list[Fit]:
    def fault(fit: Fit) -> tuple[int, int, int]:
        held = dict(hands)
        return (
            -len(fit.heaps),
            fit.misfit,
            sum(abs(shown[index].dice - held[name]) for name, index in fit.heaps.items()),
        )

    least = min(map(fault, fits), default=None)
    return [fit for fit in fits if fault(fit) == least]


def round_the_table(shown: Sequence[Shown], hands: Hands) -> list[Fit]:
    """The best ways to give every player a heap, in turn order one way round or the other."""

    def fits() -> Iterator[Fit]:
        for chosen in itertools.combinations(range(len(shown)), len(hands)):
            middle = sum(shown[index].middle for index in chosen) / len(chosen)
            ring = sorted(chosen, key=lambda index: cmath.phase(shown[index].middle - middle))  # y runs down
            for clockwise, start in itertools.product((True, False), range(len(ring))):
                order = (ring[start:] + ring[:start])[:: 1 if clockwise else -1]
                yield _fit(
                    {name: index for (name, _), index in zip(hands, order, strict=True)}, shown, hands, clockwise
                )

    return _best(list(fits()), shown, hands) if len(shown) <= len(hands) + _MOST_STRAY_HEAPS else []


def owners(fits: Sequence[Fit]) -> dict[int, str]:
    """Play goes to the left, which is clockwise from above, so that way round is believed if it fits."""
    likely = [fit for fit in fits if fit.clockwise] or fits
    agreed = [(name, index) for fit in likely[:1] for name, index in fit.heaps.items()]
    return {index: name for name, index in agreed if all(fit.heaps.get(name) == index for fit in likely)}


class Seats:
    """`bare` says whether the place where a die once lay shows bare table now."""

    def __init__(self, bare: Callable[[Track], bool]) -> None:
        self._seatings: list[Seating] = []
        self._bare, self._lay = bare, deque[Track](maxlen=_MOST_REMEMBERED)

    def known(self, hands: Hands) -> bool:
        return bool(self._seatings) and all(name in self._seatings[0].places for name, _ in hands)

    def follow_renames(self, before: Hands, after: Hands) -> None:
        gone, new = ([name for name, _ in a if name not in dict(b)] for a, b in ((before, after), (after, before)))
        names = dict(zip(gone, new, strict=True)) if len(gone) == len(new) else {}
        self._seatings = [
            Seating({names.get(name, name): place for name, place in old.places.items()}, old.clockwise)
            for old in self._seatings
        ]

    def nearest(self, place: complex, hands: Hands) -> complex | None:
        places = [seating.places[name] for seating in self._seatings for name, _ in hands] if self.known(hands) else []
        return min(places, key=lambda seat: abs(seat - place), default=None)

    def remember(self, dice: Iterable[Track]) -> None:
        """Where hands have lain."""
        self._lay.extend(track for track in dice if track not in self._lay)

    def uncovered(self, seat: complex) -> bool:
        """Whether no cup stands where this seat's usually does."""
        spots = sorted(self._lay, key=lambda track: abs(track.place - seat))[:3]
        return 2 * sum(map(self._bare, spots)) > len(spots)

    def fits(self, shown: Sequence[Shown], hands: Hands) -> list[Fit]:
        """The best ways to give the heaps at the seats to the players who may sit there."""
        return _best([self._at(seating, shown, hands) for seating in self._seatings], shown, hands)

    @staticmethod
    def _at(seating: Seating, shown: Sequence[Shown], hands: Hands) -> Fit:
        claims = []
        for index, heap in enumerate(shown):
            away, name, held = min((abs(seating.places[n] - heap.middle) / heap.edge, n, held) for n, held in hands)
            if away < _AT_THE_SEAT:
                claims.append((away + min(heap.misfit(held), 2), name, index))
        return _fit({name: index for _, name, index in sorted(claims, reverse=True)}, shown, hands, seating.clockwise)

    def learn(self, shown: Sequence[Shown], hands: Hands) -> None:
        """From one reveal, if every hand was seen and at most one die is amiss."""
        fits = [fit for fit in round_the_table(shown, hands) if fit.misfit <= 1]
        before = [(old, self._at(old, shown, hands)) for old in self._seatings] if self.known(hands) else []
        seatings = [
            Seating({name: (old.places[name] + shown[i].middle) / 2 for name, i in fit.heaps.items()}, old.clockwise)
            for old, fit in before
            if any(fit.heaps == other.heaps for other in fits)
        ]
        if not seatings and (not before or any(not fit.misfit for fit in fits)):  # people have changed places
            seatings = [Seating({name: shown[i].middle for name, i in f.heaps.items()}, f.clockwise) for f in fits]
        self._seatings = seatings or self._seatings
