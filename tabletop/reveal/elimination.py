"""Dice are conserved: when every other die of the table is known to be lost, the hands can have taken in no stray."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tabletop.reveal import thresholds as t
from tabletop.reveal.arrivals import Arrivals
from tabletop.reveal.hands import FoundHands, Hand
from tabletop.reveal.lifts import Lift
from tabletop.reveal.tracks import Track


def _out_of_play(arrivals: Arrivals, lifts: Sequence[Lift]) -> list[Track]:
    """The dice that lay in the open before the shake, or came from no cup, well before the hands or far from them."""
    first_lift = min(lift.came for lift in lifts)

    def from_no_cup(track: Track) -> bool:
        early = track.came < first_lift - t.COVERED_S
        far = all(lift.edges_from(track.place) > t.BESIDE_THE_CUP for lift in lifts)
        no_sign_of_one = track.cup < 0.5 and not (track.peeked_at or track.lay_covered)
        return track.always_there or ((early or far) and no_sign_of_one)

    dice = *arrivals.lost, *filter(from_no_cup, arrivals.came)
    return [track for track in dice if track.at_rest and not track.cocked]


def _lay_there(tracks: Iterable[Track], time: float) -> int:
    """A die that is covered and then found where it was has lain there all along."""
    return sum(track.came <= time <= track.seen and track.die.real > t.LIKELY for track in tracks)


def dice_accounted_for(found: FoundHands, arrivals: Arrivals) -> int:
    """How many have lain on the table at once: all of whole hands, so that none is counted twice, and lost ones."""
    counted = [die for hand in found.hands for die in hand.counted]
    if not (found.whole and counted and all(die.legible for die in counted)):
        return 0
    in_hands = {track for die in counted for track in die.tracks}
    lost = set(_out_of_play(arrivals, [hand.lift for hand in found.hands])) - in_hands
    last_die = max(die.first.came for die in counted)
    times = {max(last_die, track.came) for track in in_hands}
    together = (time for time in times if all(_lay_there(die.tracks, time) for die in counted))
    return max((len(counted) + _lay_there(lost, time) for time in together), default=0)


def _surer(chance: float) -> float:
    return chance / (chance + (1 - chance) * t.A_DIE_NEVER_SEEN)


def _without_strays(hand: Hand, found: FoundHands) -> Hand:
    """A die that was first seen as it was paid or gathered is no stray, but may have been turned in the fingers."""
    lift = hand.lift
    if found.put_down_last(hand) or (hand.held == 1 and lift.put_down and lift.odds < t.HARDLY_A_HAND):
        return hand
    handled = {die for die in hand.counted if die.first.put_down and lift.edges_from(die.first.place) > t.SPILT}
    dice = {die: hand.dice[die] if die in handled else _surer(hand.dice[die]) for die in hand.counted}
    return replace(hand, dice=dice, chance=_surer(hand.chance))


def by_elimination(found: FoundHands) -> FoundHands:
    """The hands, given that every die of the table is accounted for."""
    return replace(found, hands=tuple(_without_strays(hand, found) for hand in found.hands), no_die_unseen=True)
