"""Who lost or gained a die in a round that nobody logged, as the next reveal shows it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from tabletop.reveal import thresholds as t
from tabletop.reveal.hands import FoundHands, Hand
from tabletop.reveal.identity import Followed
from tabletop.reveal.lifts import Lift, radius
from tabletop.reveal.report import Hands
from tabletop.reveal.roll import Roll
from tabletop.reveal.seats import Seating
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
    paid: bool
    """Whether a die has been added to the lost ones."""

    @property
    def likely(self) -> bool:
        # Whoever had one die left may be out, and playing with the lost ones.
        lone = (hand.lift for hand in self.found.hands if hand.held == 1 and hand is not self.hand)
        thrown = (lift for lift in lone if lift.may_be_thrown and not lift.cup and _from_fingers(lift))
        toying = not self.found.no_die_unseen and any(thrown)
        return self.found.whole_with(t.LIKELY) and not (toying or self._hangs_on_a_doubtful_die)

    @property
    def _hangs_on_a_doubtful_die(self) -> bool:
        """The hands' sizes are what is asked, so they cannot vouch for a die that may belong to the changed hand."""
        hands, own = self.found.hands, self.hand
        left_over = [die for die in self.found.left_over if not (own and own.lift.showed_earlier(die))]
        if min(_odds_of_its_dice(self)) < t.PLAINLY_IN_IT:
            return True  # its hand may be the one that paid, and another only be short for a stacked die
        if self.player is None:
            return bool(left_over)
        if own and self.found.put_down_last(own):
            return True  # it may be the die that pays for the round after
        if own is None:
            at_no_hand = any(all(_away(hand, die) > t.BESIDE_THE_CUP for hand in hands) for die in left_over)
            return at_no_hand or any(
                self._may_be_theirs(self.player, hand, die) for hand in hands for die in hand.counted
            )
        # A die that was paid shows that some hand has lost one, so what lies beside the only short hand is a stray.
        return self.change < 0 and not self.paid and any(_away(own, die) < t.BESIDE_THE_CUP for die in left_over)

    def _may_be_theirs(self, player: str, hand: Hand, die: Followed) -> bool:
        """Whether the player who seems to be out may have pushed it there unseen, or dragged it up to this hand."""
        pushed = _away(hand, die) > t.TWO_CUPS
        at_the_rim = hand.lift.members[die] <= t.AT_THE_RIM and not die.first.lay_covered

        def possible(seating: Seating) -> bool:
            in_reach = die.first.edges_from(seating.places.get(player, die.first.place)) < t.DRAGGED + t.SEAT_REACH
            return (pushed or in_reach) and seating.may_own(player, [die.as_it_counts[1]])

        seatings = [seating for seating, _ in self.found.seatings]
        return (pushed or at_the_rim) and (not seatings or any(map(possible, seatings)))

    @property
    def hand(self) -> Hand | None:
        """The player's, if they still have one."""
        return next((hand for hand in self.found.hands if hand.seat == self.player), None)


def _away(hand: Hand, die: Followed) -> float:
    return hand.lift.edges_from(die.first.place)


def _from_fingers(lift: Lift) -> bool:
    return any(die.first.put_down or die.first.bare_once for die in lift.core) or not lift.seat_cleared


def _may_be_toyed_with(lift: Lift) -> bool:
    among_lost_dice = lift.with_a_lost_die or len(lift.core) > 1 or lift.core[0].first.toyed_with
    return lift.may_be_thrown or (lift.put_down and among_lost_dice)


def _odds_of_its_dice(ending: Ending) -> list[float]:
    return [hand.lift.members[die] for hand in ending.found.hands for die in hand.counted]


def _needs_a_stray(ending: Ending) -> bool:
    """Whether it rests on a die at the rim, on one that may be no die or, though one was paid, on a thrown one."""
    thrown = any(hand.lift.may_be_thrown for hand in ending.found.hands)
    illegible = any(not (die.legible or die in hand.lift.core) for hand in ending.found.hands for die in hand.counted)
    return min(_odds_of_its_dice(ending)) <= t.AT_THE_RIM or illegible or (ending.paid and thrown)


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
    up = [hand for hand in after.up if hand.held > 1 or not _may_be_toyed_with(hand.lift)]
    if len(after.up) < len(held) - 1 or after.opened > now or now - after.grew < t.PAUSE_S:
        return []
    fewest, most = (sum(len(hand.lift.plain) for hand in hands) for hands in (up, after.up))
    near = [each for each in _tried(held) if fewest - 2 < sum(dict(each[2]).values()) < most + 2]
    paid = _paid(before, after)
    tried = [Ending(player, change, hands, after.hands(hands), paid) for player, change, hands in near]
    # A reroll is too rare to rival another ending on the strength of a doubtful die.
    whole = (ending for ending in tried if ending.found.whole_with(0 if ending.player else t.NAMED))
    fitting = [ending for ending in whole if len(ending.held) >= len(up)]
    if before.all_came_up and any(ending.likely for ending in fitting if ending.player):
        fitting = [ending for ending in fitting if ending.player or not _needs_a_stray(ending)]
    if paid and any(ending.likely and ending.change < 0 for ending in fitting):
        fitting = [e for e in fitting if not (e.change > 0 and e.hand and e.hand.lift.may_be_thrown)]
    enough = max((ending.found.log_weight for ending in fitting), default=0) + math.log(1 - t.CERTAIN)
    return [ending for ending in fitting if ending.found.log_weight > enough]


def _lying(roll: Roll) -> list[Track]:
    """The lost dice that have been seen since the shake."""
    return [track for track in roll.arrivals.lost if track.lay_flat and track.seen > roll.began + t.SHAKE_S]


def _paid(before: Roll, after: Roll) -> bool:
    """Whether a die that was put down since that reveal began has stayed on the table."""
    began = min((hand.lift.came for hand in before.up), default=math.inf)
    return any(track.came > began for track in (*_lying(after), *after.lay_in_the_bidding))


def _took_a_die_first(hand: Hand, before: Roll) -> bool:
    """Whether one die left this seat's last hand while all its others lay, as a die does that is paid."""
    last = min(before.up, key=lambda each: hand.lift.edges_from(each.lift.middle), default=None)
    if last is None or len(last.counted) != hand.held + 1:
        return False
    first, *rest = sorted((die.last for die in last.counted), key=lambda track: track.gone or math.inf)
    return first.gone is not None and all(track.seen >= first.gone for track in rest)


def _unlike_the_rest(hand: Hand, die: Followed) -> bool:
    """A peek or a short drag shows bare table at the rim of a cup, so that alone is no sign of a stray."""
    track, lift = die.first, hand.lift
    under_it = track.cup > 0.5 or (radius(lift.core) <= t.CLOSE and (track.lay_covered or lift.cup_came_off))
    if die in lift.core and under_it and lift.members[die] > t.UNCOVERED_LATER:
        return False
    return track.put_down > lift.put_down or track.cup < lift.cup - 0.5


def _may_be_slow_to_lift(ending: Ending, before: Roll, after: Roll) -> bool:
    """Whether a cup stays down at the seat of a player who seems to be out, and may as well have won a die back."""
    if ending.player is None or ending.hand:
        return False

    def seat(place: complex) -> Hand | None:
        nearest = min(before.up, key=lambda hand: hand.lift.edges_from(place), default=None)
        return nearest if nearest and nearest.lift.edges_from(place) < t.DRAGGED else None

    taken = {id(seat(hand.lift.stood_at)) for hand in ending.found.hands}
    return any((at := seat(cup.place)) and id(at) not in taken for cup in after.cups_left_down)


def has_another_explanation(ending: Ending, before: Roll, after: Roll) -> bool:
    """Whether a lost die, a hidden one or a slow cup could explain the same sight."""
    hand = ending.hand
    if len(_lying(after)) < len(_lying(before)) and _may_be_slow_to_lift(ending, before, after) and not after.over:
        return True  # a lost die seems to have been taken back
    if ending.player is None:  # a hand that has lost a die may have taken in a stray, and one that has won may hide it
        stray = ending.paid or min(_odds_of_its_dice(ending)) <= t.UNCOVERED_LATER
        may_have_won = len(_lying(after)) < before.dice_lost and any(dice < FULL_HAND for _, dice in before.held)
        return before.all_came_up and not before.may_be_spilt and (stray or (may_have_won and not before.too_soon))
    if hand and ending.change > 0:  # so may one that seems to have gained
        return any(_unlike_the_rest(hand, die) for die in hand.counted)
    if hand and hand.lift.with_a_lost_die and not ending.paid:
        return True  # one of its dice may have been taken for a lost one
    # Where all lost dice are kept in view, a loss that added none may be a reroll with one die hidden.
    unpaid = 0 < before.dice_lost == len(_lying(after)) and not ending.paid
    return unpaid and not (hand and _took_a_die_first(hand, before))


def plain_by_now(ending: Ending, before: Roll, after: Roll, now: float) -> bool:
    """Until the table counts, a hand may seem short for a stacked die, or gone for a cup that is slow."""
    if not ending.paid and _may_be_slow_to_lift(ending, before, after):
        return after.over  # somebody who is out may leave their cup there too
    if math.isfinite(after.scooping):
        return True
    hand, quiet = ending.hand, now - after.grew
    if ending.change >= 0:
        return quiet >= t.ASK_WHOLE_S or ending.change > 0
    if ending.paid:
        return quiet >= (t.PAUSE_S if hand and hand.lift.clear_at <= now else t.ASK_SHORT_S)
    return quiet >= (t.ASK_SHORT_S if hand and _took_a_die_first(hand, before) else t.NEXT_CUP_S)
