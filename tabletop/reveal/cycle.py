"""The cycle that each seat goes round, and the evidence for each step. Presses are no part of it.

    SHAKING --> DOWN --> UP --> READ --> SCOOPED --> SHAKING
                  ^       |
                  +-------+   a peek, or a spilt roll

DOWN     The last roll's dice have left the table, and there has been time to shake (`find_lifts.py`).
UP       Dice have appeared at the seat that are no dice seen before (`identity.py`), from under a cup
         (`find_lifts.py`), and no other dice fit the seat better (`matching.py`). If they are hidden again before the
         reveal opens, they are forgotten.
READ     They have lain still in an open reveal. From here on, pushing and covering them changes nothing.
SCOOPED  Half of them have left the table or been turned, or all have long been out of sight.
SHAKING  Most seats that came up are scooped. That ends the roll for every seat, whatever was or was not pressed.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from enum import Enum, auto

from tabletop.reveal import thresholds as t
from tabletop.reveal.hands import Hand
from tabletop.reveal.tracks import Track


class Phase(Enum):
    """Of a seat that shows dice. One that shows none is shaking, or its cup is down."""

    UP = auto()
    READ = auto()
    SCOOPED = auto()


def grew(hand: Hand) -> float:
    """When its last die came into view."""
    return max([hand.lift.came, *(die.first.came for die in hand.counted)])


def tipped(hand: Hand) -> float:
    """When a die that was cocked last left its place, or should show again from under a passing hand."""
    cocked = (die for die in hand.counted if die.as_it_counts[0].cocked)
    left = (track for die in cocked for track in die.tracks if not track.in_view)
    return max((track.gone or track.seen + t.COVERED_S for track in left), default=-math.inf)


def joined(hand: Hand) -> float:
    """When a die that it may lack last showed. It takes a second look to tell whether that has come to rest."""
    arriving = (die.first.came for die in hand.lift.members if not die.came_to_rest)
    return max(arriving, default=-math.inf) if len(hand.counted) < hand.held else -math.inf


def lies_still(hand: Hand, now: float) -> bool:
    """Whether no more dice are about to join it."""
    arriving = any(die.last.in_view and not die.last.at_rest and len(die.tracks) == 1 for die in hand.lift.members)
    return now - hand.lift.came >= (t.PAUSE_S if arriving else t.READ_S) - 1e-3


def partly_hidden(hand: Hand) -> bool:
    """Whether it is short or was only glimpsed while somebody leans over it, so that waiting may show the rest."""
    covered = [die for die in hand.lift.members if not die.last.in_view and die.last.gone is None]
    glimpsed = [die for die in covered if not die.came_to_rest]
    if len(hand.counted) < hand.held:
        return bool(glimpsed) or all(die in covered for die in hand.counted)
    return any(die in glimpsed for die in hand.counted)


def in_the_open(hand: Hand, now: float) -> bool:
    """Whether it is more than peeked at: nothing is near it, or it has shown for longer than a peek lasts."""
    clear = hand.lift.clear_at <= now and 2 * len(hand.counted) >= hand.held  # else a tilted cup hides the rest
    return clear or now - hand.lift.came >= t.LYING_S


def last_seen(hand: Hand) -> float:
    """When more than half of it last lay as it was read."""
    seen = sorted(die.last.seen if die.lies_as_read else die.as_it_counts[0].seen for die in hand.counted)
    return seen[(len(seen) - 1) // 2] if seen else hand.lift.came


def phase(hand: Hand, shown: Collection[Track], now: float) -> Phase:
    """`shown` are the dice that have lain in an open reveal."""
    dice = hand.counted
    if not any(die.first in shown for die in dice):
        return Phase.UP
    missing = [die for die in dice if not die.lies_as_read]
    gone = [die for die in missing if die.last.in_view or die.last.gone is not None]
    since = now - max((die.last.came if die.last.in_view else die.last.seen for die in missing), default=now)
    if gone and 2 * len(missing) > len(dice) and len(dice) - len(missing) <= 1 and since >= t.SCOOPED_S:
        return Phase.SCOOPED
    return Phase.SCOOPED if len(missing) == len(dice) and since >= t.HIDDEN_S else Phase.READ


def shaken(phases: Sequence[Phase], seats: int, quiet_s: float, scooping_s: float) -> bool:
    """Whether the roll is over. While some cups have not come up, the first players may only be quick to scoop."""
    up = [each for each in phases if each is not Phase.UP]
    # Of two small hands, the loser's may never seem scooped, since the die that it pays lies on as it was read.
    enough = 2 * up.count(Phase.SCOOPED) + (scooping_s >= t.HIDDEN_S) > len(up)
    return enough and (len(up) >= seats or quiet_s > t.NEXT_CUP_S)
