"""One roll as the camera follows it, from one shake to the next. Of the presses it knows only the call's time."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from tabletop.reveal import cycle
from tabletop.reveal import thresholds as t
from tabletop.reveal.cover import Cover
from tabletop.reveal.cycle import Phase
from tabletop.reveal.hands import FoundHands, Hand, as_thrown, find_hands
from tabletop.reveal.identity import Followed, followed
from tabletop.reveal.lifts import Lift, Timing, lifts_of
from tabletop.reveal.report import Hands, Reading
from tabletop.reveal.seats import Seats
from tabletop.reveal.tracks import Track

_LIKELY = 0.9
_FEW_THROWN = 5


class Roll:
    def __init__(self, held: Hands, seats: Seats, began: float = -math.inf, lost: Iterable[Track] = ()) -> None:
        self.held, self._seats, self.began = held, seats, began
        self.lost = list(lost)
        """Dice that were on the table before this roll. None of them can be in play."""
        self.called_at = self.opened = self.scooping = self.ended = math.inf
        """When the call was logged, most dice lay in the open, the first hand was scooped, and the last."""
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
        self._arrived: dict[Track, float] = {}
        self._dice: list[Followed] = []
        self._lifts: list[Lift] = []
        self._lost_moved: dict[Track, Track] = {}
        self.cups_down = 0
        self._all_counted: Sequence[Hand] = ()
        self._evidence: Hashable = None
        self._found: dict[Hashable, FoundHands] = {}

    @property
    def over(self) -> bool:
        return math.isfinite(self.ended)

    @property
    def tracks(self) -> set[Track]:
        return {*self._arrived, *self.lost}

    @property
    def lost_and_moved(self) -> list[Track]:
        """Dice that appeared in this roll and are taken for lost ones."""
        return list(self._lost_moved.values())

    @property
    def lay_in_the_bidding(self) -> list[Track]:
        return [
            each
            for each, came in self._arrived.items()
            if each.seen_for > t.LYING_S < self.opened - came and each.put_down
        ]

    @property
    def up(self) -> list[Hand]:
        """The hands that have probably come up."""
        return [hand for hand in self.hands().hands if hand.chance > _LIKELY]

    @property
    def grew(self) -> float:
        return max(map(cycle.grew, self.up), default=-math.inf)

    def hands(self, held: Hands | None = None, on_trust: bool = False) -> FoundHands:
        """By the hands that the referee knows of, unless others are to be tried."""
        key = held or self.held, held is None, on_trust, self._seats.version
        if key not in self._found:
            found = find_hands(self._lifts, self._arrived, key[0], self._seats, held is None, on_trust)
            self._found[key] = found if found.complete or held else self._thrown(found, on_trust) or found
        found = self._found[key]
        if self.on_trust and not (on_trust or held or found.whole) and self.hands(on_trust=True).whole:
            return self.hands(on_trust=True)
        return found

    def _thrown(self, found: FoundHands, on_trust: bool) -> FoundHands | None:
        from_cups = [hand for hand in found.certain if not hand.lift.put_down and len(hand.counted) > 1]
        in_play = sum(held for _, held in self.held)
        if self.cups_down or self._seats.possible([name for name, _ in self.held]):
            return None
        if in_play > _FEW_THROWN and 2 * sum(len(hand.counted) for hand in from_cups) > in_play:
            return None
        moved = [Followed((now,)) for old, now in self._lost_moved.items() if old.seen_for < t.LYING_S]
        return as_thrown([*self._dice, *moved], self._arrived, self.held, on_trust)

    def call(self, at: float) -> None:
        """At infinity, the call is taken back, and a hand that was shown for it alone is a peek again."""
        self.called_at = at
        if math.isinf(at) and math.isinf(self.opened):
            self.shown.clear()

    def leave_out(self, dice: Iterable[Followed]) -> None:
        for track in (track for die in dice for track in die.tracks if track in self._arrived):
            del self._arrived[track]
            self.lost.append(track)

    def advance(self, in_view: Sequence[Track], cover: Cover, now: float) -> None:
        """`in_view` are the dice that could be in play by where they lie."""
        self._gather([track for track in in_view if track not in self.lost], cover, now)
        self.weigh()
        self._cycle(now)

    def _gather(self, tracks: Sequence[Track], cover: Cover, now: float) -> None:
        self.faint = [track for track in tracks if track.at_rest and not track.die.probable]
        self.cups_down = cover.cups_down()
        self.lost = [track for track in self.lost if not self._off_the_table(track, now)]
        for track in (track for track in tracks if track.die.probable):
            # A die that is seen once, as it is pushed away, still shows that one lay there.
            if track not in self._arrived and (track.at_rest or (track.die.sure and not track.put_down)):
                self._arrived[track] = track.came if track.put_down or math.isinf(track.came) else track.shown
            if track in self._arrived:
                track.beside(cover.cups_beside(track.place, self.began, self._arrived[track] - t.STANDING_S))
                track.in_a_cup = cover.cup_round(track.place, track.shown)
        for die in self._dice:
            if die.first not in self.shown and now - die.last.seen > t.COVERED_S and not _known_by_place(die.first):
                self.spilt_at = now if die.first.cup > _LIKELY and die.last.gone is not None else self.spilt_at
                for track in die.tracks:
                    self._arrived.pop(track, None)

    def _off_the_table(self, track: Track, now: float) -> bool:
        """Such a die may come back anywhere, as any may be put down. One that is only covered is never forgotten."""
        if track.in_view:
            return False
        scooped = track.last_rolls and track.seen < self.began + t.SHAKE_S < now
        in_passing = not track.at_rest and now - track.seen > t.COVERED_S
        carried_s = min(now, self.opened) - (track.gone or now)  # a reveal's dice may still turn out to be this one
        return scooped or in_passing or (track not in self._lost_moved and carried_s > t.CARRIED_S)

    def weigh(self) -> None:
        """Work the lifts out again, if any of the evidence for them has changed."""
        tracks = [track for track in self._arrived if track.counted or _plainly_there(track, self._arrived)]
        opened = min(self.called_at, self.opened)
        evidence = (
            *map(_state, (*tracks, *self.lost)),
            len(tracks),
            opened,
            self.scooping,
            len(self.shown),
            self.cups_down,
        )
        if evidence == self._evidence:
            return
        self._evidence, self._found = evidence, {}
        self._dice, self._lost_moved = followed(tracks, self.lost)
        lying = [die for die in self._dice if die.first in self.shown or not _hidden_again(die, self._dice)]
        if self._all_counted:
            self._lifts = self._counted_lifts(lying)
            return
        self._lifts = lifts_of(lying, Timing(self._arrived, self.began, opened, self.scooping))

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
        in_the_open = [h for h in up if h.lift.clear_at <= now or now - h.lift.came >= t.LYING_S]
        most = 2 * len(in_the_open) > len(self.held) or 2 * sum(len(h.counted) for h in in_the_open) > in_play
        if most and len(in_the_open) > 1:
            self.opened = min(self.opened, now)
        for hand in self.hands().hands:
            # A peek may still be under way at the call.
            no_peek = hand in in_the_open or hand.lift.came >= self.called_at or now > self.called_at + t.COVERED_S / 2
            if self.opened <= now or (self.called_at <= now and (no_peek or self.hands().whole)):
                self.shown.update(die.first for die in hand.dice if die.last.in_view or hand.chance > _LIKELY)
        phases = [cycle.phase(hand, self.shown, now) for hand in up]
        scooped = [cycle.last_seen(hand) for hand, phase in zip(up, phases, strict=True) if phase is Phase.SCOOPED]
        self.scooping = min(scooped, default=math.inf)
        if cycle.shaken(phases, len(self.held), now - self.grew, now - self.scooping):
            self.ended = max(scooped)

    def read(self, now: float) -> list[Hand]:
        """The hands that the referee may be told of."""
        shown = [hand for hand in self.hands().certain if cycle.phase(hand, self.shown, now) is not Phase.UP]
        return [hand for hand in shown if cycle.lies_still(hand, now)]

    def left_behind(self, in_view: Iterable[Track]) -> list[Track]:
        """What is lost to the next roll: whatever lies there now, and whatever lay there and was not seen to go."""
        for die in (die for hand in self.up for die in hand.counted):
            for track in die.tracks:
                track.last_rolls = track.die.face == die.first.die.face or track is not die.last
        covered = [
            each for each in self.tracks if each.gone is None and each.seen_for > t.SLIDING_S and not each.last_rolls
        ]
        return sorted({*in_view, *covered} - self._lost_moved.keys(), key=lambda track: track.id)


def _plainly_there(track: Track, tracks: Iterable[Track]) -> bool:
    """A knuckle can pass for a die for a moment, and so can a die that lay there before and has lain there since."""
    if track.in_view or not track.die.probable:
        return track.die.probable
    believed = track.die.real > _LIKELY or (track.cocked and track.at_rest)
    outlasting = (other for other in tracks if other.came <= track.came and other.seen > track.seen)
    return believed and not any(other.edges_from(track.place) < t.ONE_DIE for other in outlasting)


def _known_by_place(track: Track) -> bool:
    """Unlike a die that was only peeked at, it is the same die whenever it shows again."""
    lay_long = track.seen_for >= t.LYING_S and track.cup < _LIKELY
    return track.gone is None and (track.put_down or math.isinf(track.came) or lay_long)


def _hidden_again(die: Followed, dice: Sequence[Followed]) -> bool:
    """Whether it is out of view, and so is every die that appeared with it."""
    return (
        not any(
            other.last.in_view and abs(other.first.came - die.first.came) <= t.GLIMPSE_S
            for other in dice
            if other.first.edges_from(die.first.place) < 2 * t.IN_A_CUP
        )
        and not die.last.in_view
    )


def _state(track: Track) -> Hashable:
    seen = track.in_view, track.at_rest, track.gone, track.die.chances, track.die.real, track.changed_at, track.cocked
    return track.id, *seen, track.put_down, track.cup, track.cup_beside, track.in_a_cup, track.clear_at, track.vouched
