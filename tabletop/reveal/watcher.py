"""Watches the table through a game: when a reveal opens, which dice belong to it, and when it closes."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from tabletop.arrays import Picture
from tabletop.reveal.layout import Drift, Layout
from tabletop.reveal.live import moved_discards, sort_out
from tabletop.reveal.report import Cue, Reading, Report
from tabletop.reveal.seats import Seats
from tabletop.reveal.tracker import DiceReader, Tracker
from tabletop.reveal.tracks import Past, Track

FRAME_GAP_S = 0.1
"""Frames closer than this are skipped: a die must lie still for at least this long to be at rest."""
QUIET_S, LONGEST_WAIT_S = 2.5, 6.0
"""The longer wait is for the first cup to come up, or for a hand to leave the dice that it hides."""
_SCOOPED_S, _ONE_CUP_COVERED_S = 1.5, 6.0
_PEEK_S = 1.5
_JUST_LIFTED_S = 3.0
_LATE_CALL_S = 20.0
_ABANDONED_S = 120.0
_BLIND_S = 5.0
_DRIFT_CHECK_S = 5.0


@dataclass
class _Reveal:
    opened: float
    changed: float
    """When the live dice last changed, or the call came."""
    shown: float
    """When a fair share of them was last in view."""
    stirred: float = -math.inf
    """When something last moved over a die that has gone out of view."""
    live: list[Track] = field(default_factory=list)
    fullest: list[Track] = field(default_factory=list)
    closed: float | None = None
    bid_since_closing: bool = False


def _solid(tracks: list[Track]) -> list[Track]:
    return [track for track in tracks if track.die.real >= 0.5]


def _in_view(tracks: list[Track]) -> int:
    return sum(track.in_view for track in _solid(tracks))


class Watcher:
    """Give it frames in order. It uses only their times, never a clock, so a recording gives what the camera did."""

    def __init__(self, reader: DiceReader, layout: Layout | None = None) -> None:
        self._layout = layout or Layout()
        self._tracker = Tracker(reader, self._layout.die_px, self._layout.emblem)
        self._seats = Seats()
        self._cue: Cue | None = None
        self._reveal: _Reveal | None = None
        self._last_roll: tuple[int, int] | None = None
        self._aftermath: list[Track] = []
        """The dice that the last reveal left lying, until they are scooped."""
        self._looked = self._drift_checked = -math.inf
        self._shape: tuple[int, ...] = (1, 1)
        self.drift = Drift()

    @property
    def busy(self) -> bool:
        """Whether a reveal is under way, so that frames should come as fast as they can."""
        return self._reveal is not None and self._reveal.closed is None

    def crops(self, report: Report) -> dict[int, Picture]:
        """A small picture of each die in a report."""
        tracks = [*self._reveal.fullest, *self._reveal.live] if self._reveal else []
        wanted = {reading.id for reading in report.readings}
        return {track.id: track.crop for track in tracks if track.id in wanted}

    def look(self, picture: Picture, now: float, cue: Cue) -> Report:
        self._follow(cue, now)
        if now - self._looked >= FRAME_GAP_S - 1e-3:
            if now - self._looked > _BLIND_S:
                self._tracker.interrupt()
            if now - self._drift_checked > _DRIFT_CHECK_S:
                self.drift, self._drift_checked = self._layout.drift(picture, self.drift), now
            self._looked, self._shape = now, picture.shape
            self._tracker.look(picture, now)
        self._tidy(now)
        return self._report(cue, now)

    def _sorted_out(self, cue: Cue, opened: float) -> tuple[list[Track], list[Track]]:
        def admitted(tracks: list[Track]) -> list[Track]:
            return [track for track in tracks if self._layout.admits(track.die, self._shape, self.drift)]

        live, unknown = sort_out(self._tracker.tracks, opened, any(dice == 1 for _, dice in cue.hands))
        return admitted(live), admitted(unknown)

    def _follow(self, cue: Cue, now: float) -> None:
        """Take in what has happened in the game since the last frame."""
        before, self._cue = self._cue, cue
        if before is None:
            return
        if cue.roll != before.roll:
            self._change_roll(before, cue)
            return
        reveal = self._reveal
        if cue.bids > before.bids and not cue.called:
            self._bid_logged(now)
        if reveal and cue.called and not before.called:
            reveal.changed = now
            if reveal.closed is not None and reveal.bid_since_closing and now - reveal.closed > _LATE_CALL_S:
                self._reveal = None
        if reveal and before.called and not cue.called and not _solid(reveal.fullest):
            self._reveal = None  # the call was taken back before any cup came up
        if cue.resumed != before.resumed and reveal and reveal.closed is not None:
            self._forget_hidden()
            self._reveal = _Reveal(reveal.opened, now, now)
        if cue.vouched != before.vouched:
            for track in self._sorted_out(cue, reveal.opened if reveal else now)[1]:
                track.past = Past.VOUCHED

    def _forget_hidden(self) -> None:
        self._tracker.tracks = [t for t in self._tracker.tracks if t.in_view or t.past in (Past.DISCARD, Past.UNKNOWN)]

    def _change_roll(self, before: Cue, cue: Cue) -> None:
        shown = _solid(self._reveal.fullest) if self._reveal else []
        self._seats.learn([track.die for track in shown], before.hands)
        if cue.roll[0] != before.roll[0]:
            self._seats = Seats()  # a new game, perhaps with the colours swapped
        undone = cue.roll == self._last_roll
        doubted = self._sorted_out(before, self._reveal.opened)[1] if self._reveal else []
        for track in self._tracker.tracks:
            if track.past is Past.SPENT:
                track.past = Past.VOUCHED if undone else Past.UNKNOWN
            elif track.past in (Past.NEW, Past.VOUCHED):
                track.past = Past.UNKNOWN if track in doubted or undone else Past.SPENT
        self._aftermath = [] if undone else [track for track in shown if track.in_view]
        self._last_roll, self._reveal = before.roll, None

    def _bid_logged(self, now: float) -> None:
        if 2 * _in_view(self._aftermath) > len(self._aftermath):
            return  # logged early, with the last round still on the table
        self._aftermath = []
        if self._reveal and self._reveal.closed is None:
            return  # logged late, with the cups already up
        if self._reveal:
            self._reveal.bid_since_closing = True
        moved = moved_discards(self._tracker.tracks)
        self._tracker.tracks = [track for track in self._tracker.tracks if track not in moved.values()]
        for track in self._tracker.tracks:
            if track.in_view and track.past in (Past.NEW, Past.SPENT):
                just_lifted = track.past is Past.NEW and now - track.came < _JUST_LIFTED_S
                track.past = Past.UNKNOWN if just_lifted else Past.DISCARD

    def _tidy(self, now: float) -> None:
        """Outside a reveal, what is no longer in view was a peek or has been scooped."""
        tracks = self._tracker.tracks
        if self._aftermath:
            for track in tracks:
                if track.past is Past.NEW:
                    track.past = Past.SPENT  # cups that came up after the verdict, and dice being pushed about
            spent = [track for track in _solid(tracks) if track.past is Past.SPENT]
            if sum(track.lost is None or now - track.lost < _SCOOPED_S / 2 for track in spent) * 2 <= len(
                self._aftermath
            ):
                self._aftermath = []
        elif self._reveal is None or self._reveal.bid_since_closing:
            self._tracker.tracks = [
                track
                for track in tracks
                if track.lost is None or now - track.lost < _PEEK_S or track.past in (Past.DISCARD, Past.UNKNOWN)
            ]

    def _report(self, cue: Cue, now: float) -> Report:
        reveal = self._reveal
        live, unknown = self._sorted_out(cue, reveal.opened if reveal else now)
        most_in_the_open = 2 * _in_view(live) > cue.in_play
        if reveal and reveal.bid_since_closing and most_in_the_open and not cue.called:
            reveal = None  # what closed was a mishap, and the bidding went on
        if reveal is None:
            if not cue.called and not most_in_the_open:
                return Report(cue)
            reveal = self._reveal = _Reveal(now, now, now)
        self._advance(reveal, live, cue, now)
        if not cue.called:
            if reveal.closed is not None and not cue.bids:
                self._reveal = None  # dice spilt before the opening bid
            return Report(cue, uncalled=reveal.closed is None and most_in_the_open)
        if reveal.closed is not None:
            return Report(cue, self._readings(reveal.fullest, cue), waited=True, closed=True)
        unvouched = len(unknown) if len(_solid(live)) + len(unknown) == cue.in_play else 0
        expecting = not (_solid(live) or unvouched) or now - reveal.stirred < 1
        waited = now - reveal.changed >= (LONGEST_WAIT_S if expecting else QUIET_S)
        return Report(cue, self._readings(live, cue), waited, unvouched=unvouched)

    def _readings(self, tracks: list[Track], cue: Cue) -> tuple[Reading, ...]:
        return self._seats.assign([Reading(track.id, track.die) for track in tracks], cue.hands)

    def _advance(self, reveal: _Reveal, live: list[Track], cue: Cue, now: float) -> None:
        fullest = len(_solid(reveal.fullest))
        if reveal.closed is not None:
            if 2 * _in_view(reveal.fullest) <= fullest or now - reveal.changed > _ABANDONED_S:
                return
            reveal.closed, reveal.changed = None, now  # the same dice again: they were only covered
        if _solid(live) != _solid(reveal.live):
            reveal.changed = now
        reveal.live = live
        if any(track.past is Past.NEW and self._tracker.handled(track) for track in self._tracker.tracks):
            reveal.stirred = now
        if len(_solid(live)) >= min(fullest, cue.in_play):
            reveal.fullest = live
        if 4 * _in_view(live) > fullest or not fullest:
            reveal.shown = now
        patience = _SCOOPED_S if 2 * fullest > cue.in_play else _ONE_CUP_COVERED_S
        if now - reveal.shown > patience or now - reveal.changed > _ABANDONED_S:
            reveal.closed = now
