"""Who lost or gained a die in a round that nobody logged, as the next reveal shows it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from tabletop.reveal import thresholds as t
from tabletop.reveal.hands import FoundHands, Hand
from tabletop.reveal.report import Hands
from tabletop.reveal.roll import Roll
from tabletop.reveal.tracks import Track
from tabletop.rules import FULL_HAND


@dataclass(frozen=True)
class Ending:
    """One way in which the round may have ended."""

    player: str | None
    """None if no hand has changed, so that the cups were only shaken again."""
    change: int
    held: Hands
    found: FoundHands

    @property
    def likely(self) -> bool:
        """The hands' sizes are what is asked, so they cannot vouch for a die that may belong to the changed hand."""
        weak = [die for hand in self.found.hands for die in hand.counted if hand.lift.members[die] < t.PLAINLY_IN_IT]
        weak += [die for die in self.found.left_over if not (self.hand and self.hand.lift.showed_earlier(die))]
        own = self.hand.lift if self.hand and self.change < 0 else None
        in_the_way = any(not own or own.edges_from(die.first.place) < t.BESIDE_THE_CUP for die in weak)
        # Whoever had one die left may be out, and playing with the lost ones.
        lone = (hand.lift for hand in self.found.hands if hand.held == 1 and hand is not self.hand)
        toying = any(lift.may_be_thrown and not lift.cup for lift in lone)
        return self.found.whole_with(t.LIKELY) and not (in_the_way or toying)

    @property
    def hand(self) -> Hand | None:
        """The player's, if they still have one."""
        return next((hand for hand in self.found.hands if hand.seat == self.player), None)


def _odds_of_its_dice(ending: Ending) -> list[float]:
    return [hand.lift.members[die] for hand in ending.found.hands for die in hand.counted]


def _needs_a_stray(ending: Ending, paid: bool) -> bool:
    """Whether it rests on a die at the rim or, though a die was `paid`, on one that nothing was seen to come off."""
    thrown = any(hand.lift.may_be_thrown for hand in ending.found.hands)
    return min(_odds_of_its_dice(ending)) <= t.AT_THE_RIM or (paid and thrown)


def _tried(held: Hands) -> Iterator[tuple[str | None, int, Hands]]:
    yield None, 0, held
    for player, dice in held:
        for change in (-1, 1) if dice < FULL_HAND else (-1,):
            after = tuple((name, n + change * (name == player)) for name, n in held)
            if len(after := tuple(hand for hand in after if hand[1])) > 1:
                yield player, change, after


def endings(before: Roll, after: Roll, now: float) -> list[Ending]:
    """Those that leave every hand of the next reveal whole, and none of its hands over. They may be unlikely."""
    held = before.held
    # Somebody who has just gone out may throw their lost dice where their cup used to stand.
    up = [hand for hand in after.up if not hand.lift.may_be_thrown or (hand.whole and hand.held > 1)]
    if len(up) < len(held) - 1 or after.opened > now or now - after.grew < t.PAUSE_S:
        return []
    seen = sum(len(hand.lift.plain) for hand in up)
    near = [
        (player, change, hands) for player, change, hands in _tried(held) if abs(sum(dict(hands).values()) - seen) < 2
    ]
    tried = [Ending(player, change, hands, after.hands(hands)) for player, change, hands in near]
    # A reroll is too rare to rival another ending on the strength of a doubtful die.
    whole = (ending for ending in tried if ending.found.whole_with(0 if ending.player else t.NAMED))
    fitting = [ending for ending in whole if len(ending.held) >= len(up)]
    if any(ending.likely for ending in fitting if ending.player):
        fitting = [ending for ending in fitting if ending.player or not _needs_a_stray(ending, _paid(before, after))]
    enough = max((ending.found.log_weight for ending in fitting), default=0) + math.log(1 - t.CERTAIN)
    return [ending for ending in fitting if ending.found.log_weight > enough]


def _lying(roll: Roll) -> list[Track]:
    """The lost dice that have been seen since the shake."""
    return [track for track in roll.arrivals.lost if track.lay_flat and track.seen > roll.began + t.SHAKE_S]


def _paid(before: Roll, after: Roll) -> bool:
    """Whether a die that was put down since that reveal began has stayed on the table."""
    began = min((hand.lift.came for hand in before.up), default=math.inf)
    return any(track.came > began for track in (*_lying(after), *after.lay_in_the_bidding))


def _unlike_the_rest(hand: Hand, die: Track) -> bool:
    return die.put_down > hand.lift.put_down or die.cup < hand.lift.cup - 0.5


def at_odds_with_the_lost_dice(ending: Ending, before: Roll, after: Roll) -> bool:
    """Whether a lost die, or a hidden one, could explain the same sight."""
    hand = ending.hand
    if ending.player is None:  # a hand that has lost a die may have taken in a stray
        return _paid(before, after) or min(_odds_of_its_dice(ending)) <= t.UNCOVERED_LATER
    if hand and ending.change > 0:  # so may one that seems to have gained
        return any(_unlike_the_rest(hand, die.first) for die in hand.counted)
    if hand and hand.lift.with_a_lost_die:
        return True  # one of its dice may have been taken for a lost one
    # Where all lost dice are kept in view, a loss that added none may be a reroll with one die hidden.
    return 0 < before.dice_lost == len(_lying(after)) and not _paid(before, after)


def plain_by_now(ending: Ending, before: Roll, after: Roll, now: float) -> bool:
    """Until the table counts, a hand may seem short for a stacked die, or gone for a cup that is slow."""
    if math.isfinite(after.scooping):
        return True
    hand, quiet = ending.hand, now - after.grew
    if ending.change >= 0:
        return quiet >= t.ASK_WHOLE_S or ending.change > 0
    if _paid(before, after):
        return quiet >= (t.PAUSE_S if hand and hand.lift.clear_at <= now else t.ASK_SHORT_S)
    return quiet >= t.NEXT_CUP_S
