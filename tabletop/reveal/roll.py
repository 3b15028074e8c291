"""One roll as the camera follows it, from one shake to the next. Of the presses it knows only the call's time."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from tabletop.reveal import cycle
from tabletop.reveal import thresholds as t
from tabletop.reveal.arrivals import Arrivals
from tabletop.reveal.cover import Cover, SeenCup
from tabletop.reveal.cycle import Phase
from tabletop.reveal.elimination import by_elimination, dice_accounted_for
from tabletop.reveal.find_lifts import Timing, lifts_of
from tabletop.reveal.hands import FoundHands, Hand, as_thrown, find_hands, only_shifted
from tabletop.reveal.identity import Followed
from tabletop.reveal.lifts import Lift
from tabletop.reveal.report import Hands, Reading
from tabletop.reveal.rival_dice import Hidden
from tabletop.reveal.seats import Seats
from tabletop.reveal.tracks import Track
from tabletop.rules import FULL_HAND

_FEW_THROWN = 5


class Roll:
    def __init__(self, held: Hands, seats: Seats, began: float = -math.inf, lost: Iterable[Track] = ()) -> None:
        self.held, self._seats, self.began = held, seats, began
        self.arrivals = Arrivals(began, lost)
        self.called_at = self.opened = self.scooping = self.ended = math.inf
        """When the call was logged, most dice lay in the open, the first hand was scooped, and the last."""
        self._watched_from = began if math.isfinite(began) else math.inf
        self.spilt_at = -math.inf
        """When a hand last lay clear and was picked up again, with the other cups down."""
        self.bids = 0
        """How many of the logged bids had been made by the end of this roll."""
        self.on_trust = False
        """The table has asked for it to be read, which answers for dice whose past is unknown."""
        self.settled = self.disputed = False
        """Whether it has a verdict, and whether one was taken back."""
        self.tally: tuple[Reading, ...] = ()
        """Its dice, once they have been told with no call."""
        self.shown: set[Track] = set()
        self.faint: list[Track] = []
        """Things in view that are probably no dice."""
        self._fallen: list[Track] = []
        """Such things that have gone, each as a die came beside it."""
        self._most_dice_seen = 0
        """At once, in this roll or an earlier one."""
        self._lifts: list[Lift] = []
        self.cups_down = 0
        self._cups: set[SeenCup] = set()
        self._all_counted: Sequence[Hand] = ()
        self._evidence: Hashable = None
        self._found: dict[Hashable, FoundHands] = {}

    @property
    def over(self) -> bool:
        return math.isfinite(self.ended)

    @property
    def dice_lost(self) -> int:
        """By all players, also those who are out."""
        return FULL_HAND * max(len(self.held), self._seats.players) - sum(held for _, held in self.held)

    @property
    def _all_dice(self) -> int:
        """Spare ones may lie on the table too."""
        return max(self._most_dice_seen, self.dice_lost + sum(held for _, held in self.held))

    @property
    def tracks(self) -> set[Track]:
        return {*self.arrivals.came, *self.arrivals.lost}

    @property
    def lay_in_the_bidding(self) -> list[Track]:
        """Dice that appeared after the shake, and lay in the open while the cups were down."""
        in_hands = {die.first for hand in self.up for die in hand.lift.plain}
        early = (each for each, came in self.arrivals.came.items() if each.seen_for > t.LYING_S < self.opened - came)
        return [each for each in early if each.put_down or each not in in_hands]

    @property
    def up(self) -> list[Hand]:
        """The hands that have probably come up."""
        return [hand for hand in self.hands().hands if hand.chance > t.LIKELY]

    @property
    def all_came_up(self) -> bool:
        """Otherwise it may have been no reveal, but some players who spilt their dice and shook again."""
        in_time = [hand for hand in self.up if hand.lift.came <= self.scooping or hand.lift.odds >= t.PLAINLY_A_HAND]
        return sum(not hand.lift.from_under_nothing for hand in in_time) >= len(self.held)

    def _cups_of_the_bidding(self) -> list[SeenCup]:
        return [cup for cup in self._cups if self.began < cup.came < self.opened - t.STANDING_S]

    @property
    def _under_cups(self) -> frozenset[complex]:
        return frozenset(cup.place for cup in self._cups_of_the_bidding() if math.isinf(cup.left))

    @property
    def cups_left_down(self) -> list[SeenCup]:
        """Those that came down between the shake and the reveal, and stayed when the others came up."""
        all_up = self.grew + t.GLIMPSE_S
        return [cup for cup in self._cups_of_the_bidding() if cup.left > all_up]

    @property
    def has_a_cocked_die(self) -> bool:
        return any(die.as_it_counts[0].cocked for hand in self.up for die in hand.counted)

    @property
    def too_soon(self) -> bool:
        """Whether its cups came up with no call, before the camera had seen time for any bidding."""
        return math.isinf(self.called_at) and self.opened - self._watched_from < t.BID_S

    @property
    def spilt(self) -> bool:
        """The same, where its shake was seen, so that there can have been none."""
        return self.too_soon and math.isfinite(self.began)

    @property
    def may_be_spilt(self) -> bool:
        return math.isinf(self.called_at) and self.opened - self.began < t.SLOW_SPILL_S

    @property
    def grew(self) -> float:
        return max(map(cycle.grew, self.up), default=-math.inf)

    def hands(self, held: Hands | None = None, on_trust: bool = False) -> FoundHands:
        """By the hands that the referee knows of, unless others are to be tried."""
        key = held or self.held, held is None, on_trust, self._seats.version
        if key not in self._found:
            hidden = Hidden(self._lost_unseen(key[0]), self._under_cups, [*self.faint, *self._fallen])
            found = find_hands(self._lifts, self.arrivals.came, key[0], self._seats, hidden, held is None, on_trust)
            if not (found.complete or on_trust) and dice_accounted_for(found, self.arrivals) >= self._all_dice:
                found = by_elimination(found)
            self._found[key] = found if found.complete or held else self._thrown(found, on_trust) or found
        found = self._found[key]
        if self.on_trust and not (on_trust or held or found.whole) and self.hands(on_trust=True).whole:
            return self.hands(on_trust=True)
        return found

    def _lost_unseen(self, held: Hands) -> int:
        """How many lost dice could be under somebody's hand."""
        in_view = sum(track.in_view and track.lay_flat for track in self.arrivals.lost)
        return self.dice_lost + sum(dict(self.held).values()) - sum(dict(held).values()) - in_view

    def _thrown(self, found: FoundHands, on_trust: bool) -> FoundHands | None:
        from_cups = [hand for hand in found.certain if not hand.lift.put_down and len(hand.counted) > 1]
        in_play = sum(held for _, held in self.held)
        if self.cups_down or self._seats.possible([name for name, _ in self.held]):
            return None
        covered = [lift for lift in self._lifts if lift.covered and not lift.put_down]
        if any(one.edges_from(other.middle) > t.DRAGGED for one, other in combinations(covered, 2)):
            return None  # they came from under things at two seats
        if in_play > _FEW_THROWN and 2 * sum(len(hand.counted) for hand in from_cups) > in_play:
            return None
        if under_a_cup := [lift for lift in covered if lift.cup > t.LIKELY]:
            tipped_out = [die for die, odds in under_a_cup[0].members.items() if odds > t.AT_THE_RIM]
            return as_thrown(tipped_out, self.arrivals.came, self.held, on_trust)
        picked_up = ((old, now) for old, now in self.arrivals.lost_moved.items() if old.seen_for < t.LYING_S)
        moved = [Followed((now,)) for old, now in picked_up if not only_shifted(old, now)]
        return as_thrown([*self.arrivals.dice, *moved], self.arrivals.came, self.held, on_trust)

    def call(self, at: float) -> None:
        """At infinity, the call is taken back, and a hand that was shown for it alone is a peek again."""
        self.called_at = at
        if math.isinf(at) and math.isinf(self.opened):
            self.shown.clear()

    def advance(self, in_view: Sequence[Track], cover: Cover, now: float) -> None:
        """`in_view` are the dice that could be in play by where they lie."""
        arrivals, self.cups_down = self.arrivals, cover.cups_down()
        self._watched_from = min(self._watched_from, now)
        if math.isinf(self.opened):
            self._cups = {cup for cup in self._cups if now - cup.left < t.NEXT_CUP_S} | {*cover.standing()}
        self._most_dice_seen = max(self._most_dice_seen, sum(track.lay_flat for track in in_view))
        self.faint = [each for each in in_view if each.at_rest and not each.die.probable and each not in arrivals.lost]
        self._fallen = [each.fallen_from for each in in_view if each.fallen_from]
        arrivals.see(in_view, cover, self.shown, self.opened, now)
        arrivals.forget_misread(mark for mark in self.faint if cover.open_at(mark.place))
        for die in arrivals.forget_peeks(self.shown | self._glimpsed(), now):
            if die.first.cup > t.LIKELY and die.last.gone is not None:
                self.spilt_at = now
        self.weigh()
        self._cycle(now)

    def _glimpsed(self) -> set[Track]:
        """Dice that came up with some that have lain in the open reveal. A hand may have been over them since."""
        shown = (lift for lift in self._lifts if any(die.first in self.shown for die in lift.core))
        return {die.first for lift in shown for die in lift.core if die.last.gone is None}

    def weigh(self) -> None:
        """Work the lifts out again, if any of the evidence for them has changed."""
        arrivals, opened = self.arrivals, min(self.called_at, self.opened)
        hidden = self.cups_down, self._under_cups, *self.faint, *self._fallen
        evidence = arrivals.evidence(), opened, self.scooping, len(self.shown), hidden
        if evidence == self._evidence:
            return
        self._evidence, self._found = evidence, {}
        arrivals.follow()
        lying = [die for die in arrivals.dice if die.first in self.shown or not _hidden_again(die, arrivals.dice)]
        if self._all_counted:
            self._lifts = self._counted_lifts(lying)
        else:
            self._lifts = lifts_of(
                lying, arrivals.lost_moved.values(), Timing(arrivals.came, self.began, opened, self.scooping)
            )

    def _counted_lifts(self, dice: Sequence[Followed]) -> list[Lift]:
        """The hands as they were counted, with each die where it is now."""
        now = {die.first: die for die in dice}
        return [
            replace(
                hand.lift,
                core=[now[die.first] for die in hand.counted if die in hand.lift.core] or [now[hand.counted[0].first]],
                members={now[die.first]: 1 / t.LAY_THERE_ALREADY for die in hand.counted},
                odds=1 / t.LAY_THERE_ALREADY**2,
            )
            for hand in self._all_counted
        ]

    def count_once(self, now: float) -> None:
        """When every die has lain in the open for a moment, whatever the scoop brings into view is none of them."""
        found = self.hands()
        if found.complete and self.opened <= now and now - self.grew >= t.ASK_WHOLE_S and not self._all_counted:
            self._all_counted = found.hands
            for die in (die for hand in found.hands for die in hand.counted):
                die.first.counted = True
                self.shown.add(die.first)

    def _cycle(self, now: float) -> None:
        up, in_play = self.up, sum(held for _, held in self.held)
        in_the_open = [h for h in up if cycle.in_the_open(h, now)]
        most = 2 * len(in_the_open) > len(self.held) or 2 * sum(len(h.counted) for h in in_the_open) > in_play
        all_up = bool(in_the_open) and self.hands().complete and now - self.grew >= t.GLIMPSE_S
        if all_up or (most and len(in_the_open) > 1):
            self.opened = min(self.opened, now)
        for hand in self.hands().hands:
            # A peek may still be under way at the call.
            no_peek = hand in in_the_open or hand.lift.came >= self.called_at or now > self.called_at + t.COVERED_S / 2
            if self.opened <= now or (self.called_at <= now and (no_peek or self.hands().whole)):
                self.shown.update(die.first for die in hand.dice if die.last.in_view or hand.chance > t.LIKELY)
        if self.opened <= now:  # a die that may be the real one must not drop out of the reckoning when it is covered
            rivals = (die for lift in self._lifts if lift.odds > 1 for die in lift.members)
            self.shown.update(die.first for die in rivals if die.last.in_view and die.last.at_rest)
            if now - self.grew > t.ROUND_S:  # the scoop of a doubtful hand may be the only one, when the game is won
                up = [hand for hand in self.hands().hands if hand.chance > 0.5]
        phases = [cycle.phase(hand, self.shown, now) for hand in up]
        scooped = [cycle.last_seen(hand) for hand, phase in zip(up, phases, strict=True) if phase is Phase.SCOOPED]
        self.scooping = min(scooped, default=math.inf)
        if cycle.shaken(phases, len(self.held), now - self.grew, now - self.scooping):
            self.ended = max(scooped)

    def read(self, now: float) -> list[Hand]:
        """The hands that the referee may be told of."""
        likely = (hand for hand in self.hands().hands if hand.chance >= t.READ)
        shown = (hand for hand in likely if cycle.phase(hand, self.shown, now) is not Phase.UP)
        return [hand for hand in shown if cycle.lies_still(hand, now)]

    def followed_by(self, held: Hands, in_view: Sequence[Track]) -> Roll:
        roll = Roll(held, self._seats, self.ended, self._left_behind(in_view))
        roll._most_dice_seen = max(self._most_dice_seen, dice_accounted_for(self.hands(), self.arrivals))
        return roll

    def _left_behind(self, in_view: Sequence[Track]) -> list[Track]:
        """What is lost to the next roll: whatever lies there now, and whatever lay there and was not seen to go."""
        for track in (track for track in self.tracks if track.came < self.began):
            track.last_rolls = track.counted = False
        for die in (die for hand in self.up for die in hand.counted):
            for track in die.tracks:
                track.last_rolls = track.die.face == die.first.die.face or track is not die.last
        covered = [
            each for each in self.tracks if each.gone is None and each.seen_for > t.SLIDING_S and not each.last_rolls
        ]
        # The roll may be seen to have ended only when the next is down, and being peeked at.
        later = (each for each in (*in_view, *covered) if each.came > self.ended + t.COVERED_S and not each.counted)
        peeked_at = {each for each in later if each.cup > 0.5 or not each.put_down}
        return sorted({*in_view, *covered} - peeked_at - self.arrivals.lost_moved.keys(), key=lambda track: track.id)


def _hidden_again(die: Followed, dice: Sequence[Followed]) -> bool:
    """Whether it is out of view, and so is every die that appeared with it."""
    near = (other for other in dice if other.first.edges_from(die.first.place) < 2 * t.IN_A_CUP)
    with_it = (other for other in near if other is die or abs(other.first.came - die.first.came) <= t.GLIMPSE_S)
    return not any(other.last.in_view for other in with_it)
