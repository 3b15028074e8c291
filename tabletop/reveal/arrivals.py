"""The dice that have come into view in one roll, and the lost dice that were on the table before it."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Sequence

from tabletop.reveal import thresholds as t
from tabletop.reveal.cover import Cover
from tabletop.reveal.identity import Followed, followed
from tabletop.reveal.origins import in_its_place
from tabletop.reveal.tracks import Track
from tabletop.vision.die import alike


class Arrivals:
    def __init__(self, began: float, lost: Iterable[Track]) -> None:
        self._began, self.lost = began, list(lost)
        self.came: dict[Track, float] = {}
        """When each came up. For a die that was peeked at, that is when it last did."""
        self.dice: list[Followed] = []
        self.lost_moved: dict[Track, Track] = {}
        """Where each lost die that has been moved is now."""
        self._seen: dict[Track, float] = {}

    def see(self, tracks: Iterable[Track], cover: Cover, shown: Collection[Track], opened: float, now: float) -> None:
        """`shown` are the dice that have lain in the reveal, which `opened` at that time if it has."""
        first_lift = min([opened, *(self.came[track] for track in shown if track in self.came and track.cup > 0.5)])
        new = [track for track in tracks if track.die.probable and track not in self.lost]
        self.lost += [track for track in new if self._lost_after_all(track)]
        new = [track for track in new if track not in self.lost]
        self.lost = [track for track in self.lost if not self._off_the_table(track, opened, now)]
        for track in new:
            # A die that is seen once, as it is pushed away, still shows that one lay there.
            believed = track.at_rest or (track.die.sure and (opened <= now or not track.put_down))
            if track not in self.came and (believed or (opened <= now and self._may_be_a_glimpsed_die(track))):
                self.came[track] = track.came if track.put_down or track.always_there else track.shown
            hidden_s, self._seen[track] = now - self._seen.get(track, now), now
            if track in self.came:
                if track.shown == now and hidden_s > t.COVERED_S and track not in shown and not _known_by_place(track):
                    self.came[track], track.dragged_from = now, {}
                down_by = min(self.came[track] - t.STANDING_S, first_lift)  # a later cup has only been set aside
                track.beside(cover.cups_beside(track.place, self._began, down_by))
                track.in_a_cup = cover.cup_round(track.place, track.shown)

    def forget_peeks(self, kept: Collection[Track], now: float) -> list[Followed]:
        """Drop and return the dice that showed and have been hidden again, unless they began with a `kept` track."""

        def hidden_again(first: Track, last: Track) -> bool:
            return first not in kept and now - last.seen > t.COVERED_S and not _known_by_place(first)

        peeked_at = [die for die in self.dice if hidden_again(die.first, die.last)]
        doubtful = self.came.keys() - {track for die in self.dice for track in die.tracks} - {*self.lost_moved.values()}
        forgotten = [track for die in peeked_at for track in die.tracks]
        for track in forgotten + [track for track in doubtful if hidden_again(track, track)]:
            self.came.pop(track, None)
        return peeked_at

    def forget_misread(self, marks: Iterable[Track]) -> None:
        """A cocked die that can only be seen as a mark may have seemed to show a face while the cup hid part of it."""
        for mark in marks:
            there = [track for track in self.came if in_its_place(track, mark) and alike(track.die, mark.die)]
            if not any(track.in_view or track.at_rest or track.counted for track in there):
                for track in there:
                    del self.came[track]

    def leave_out(self, dice: Iterable[Followed]) -> None:
        for track in (track for die in dice for track in die.tracks if track in self.came):
            del self.came[track]
            self.lost.append(track)

    def evidence(self) -> Hashable:
        """It differs whenever `follow` could give another answer."""
        return tuple(map(_state, self._believed())), tuple(map(_state, self.lost))

    def follow(self) -> None:
        self.dice, self.lost_moved = followed(self._believed(), self.lost)

    def _believed(self) -> list[Track]:
        known: Sequence[Track] = [*self.came, *self.lost]
        return [track for track in self.came if track.counted or _plainly_there(track, known)]

    def _may_be_a_glimpsed_die(self, track: Track) -> bool:
        just_left = (old for old in self.came if not old.in_view and track.came - old.seen < t.GLIMPSE_S)
        faces = {old.die.face for old in just_left if not old.at_rest}
        return track.die.confidence > t.LIKELY and track.die.face in faces

    def _lost_after_all(self, track: Track) -> bool:
        """It seemed to have left the table, and lies just as it did before the shake."""
        return track.came < self._began and track.seen_for >= t.LYING_S and not (track.last_rolls or track in self.came)

    def _off_the_table(self, track: Track, opened: float, now: float) -> bool:
        """Such a die may come back anywhere, as any may be put down. One that is only covered is never forgotten."""
        if track.in_view:
            return False
        in_passing = not track.at_rest and now - track.seen > t.COVERED_S
        carried_s = min(now, opened) - (track.gone or now)  # a reveal's dice may still turn out to be this one
        return self._scooped(track, now) or in_passing or (track not in self.lost_moved and carried_s > t.CARRIED_S)

    def _scooped(self, track: Track, now: float) -> bool:
        """Whether it was one of the last roll's, and went out of view with the rest."""
        if track.last_rolls and now - track.seen > t.COVERED_S:  # a slow player's; only one die is ever paid
            with_it = (old for old in self.lost if old.last_rolls and old.seen == track.seen)
            if sum(old.edges_from(track.place) < 2 * t.IN_A_CUP for old in with_it) > 1:
                return True
        shaken_again = track.peeked_at and track.came > self._began
        from_a_cup = shaken_again or track.in_a_cup or track.cup > (t.LIKELY if track.put_down else 0.5)
        pushed_unseen = self._began - t.ROUND_S < track.came < track.seen < self._began + t.SCOOPED_S
        return (track.last_rolls or from_a_cup or pushed_unseen) and track.seen < self._began + t.SHAKE_S < now


def _plainly_there(track: Track, tracks: Iterable[Track]) -> bool:
    """A knuckle can pass for a die for a moment, and so can a die that lay there before and has lain there since."""
    if track.in_view or not track.die.probable:
        return track.die.probable
    if track.cocked and any(_its_other_face(track, other) for other in tracks):
        return False
    believed = track.die.real > t.LIKELY or (track.cocked and track.at_rest)
    outlasting = (other for other in tracks if other.came <= track.came and other.seen > track.seen)
    return believed and not any(other.edges_from(track.place) < t.ONE_DIE for other in outlasting)


def _its_other_face(cocked: Track, other: Track) -> bool:
    with_it = other.cocked and other.at_rest and cocked.id < other.id and other.came <= cocked.seen <= other.seen
    return with_it and other.die.probable and other.edges_from(cocked.place) < t.NO_ROOM


def _known_by_place(track: Track) -> bool:
    """Unlike a die that was only peeked at, it is the same die whenever it shows again."""
    lay_long = track.seen_for >= t.LYING_S and track.cup < t.LIKELY
    return track.gone is None and (track.put_down or track.always_there or lay_long)


def _state(track: Track) -> Hashable:
    seen = track.in_view, track.at_rest, track.gone, track.die.chances, track.die.real, track.shifted_at
    tipping = track.cocked, track.fallen_from
    cover = track.put_down, track.cup, track.cup_beside, track.in_a_cup, track.clear_at, track.seat_cleared
    return track.id, seen, tipping, cover, track.covered_for, track.cup_glimpsed, track.cup_set_aside, track.vouched
