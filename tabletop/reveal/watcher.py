"""Watches the table through a game, from roll to roll."""

from __future__ import annotations

import math
from dataclasses import replace

from tabletop.arrays import Picture
from tabletop.reveal.discards import Discards
from tabletop.reveal.layout import Drift, Layout
from tabletop.reveal.report import Report, RoundContext
from tabletop.reveal.roll import Roll
from tabletop.reveal.seats import Seats
from tabletop.reveal.tracker import DiceReader, Tracker
from tabletop.reveal.tracks import Track

FRAME_GAP_S, IDLE_GAP_S = 0.1, 0.5
"""Between frames, while cups are coming up and otherwise."""
_LIES_S = 12.0
"""After a verdict, cups that come up within this time of each other are still that roll's."""
_LEFT_LYING_S = 3.0
_SCOOPED_S, _COVERED_S = 3.0, 90.0
_READ_ALL_S = 0.95
"""While cups come up, even what moves is read this often, or a flickering lamp could hide a hand for good."""
_BLIND_S = 8.0
_DRIFT_CHECK_S = 5.0


class Watcher:
    """Give it frames in order. It uses only their times, never a clock, so a recording gives what the camera did."""

    def __init__(self, reader: DiceReader, layout: Layout | None = None) -> None:
        self._reader, self._layout = reader, layout or Layout()
        self._looked = self._read_all = self._drift_checked = -math.inf
        self._shape: tuple[int, ...] | None = None
        self.drift = Drift()
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._tracker = Tracker(self._reader, self._layout.die_px, self._layout.emblem or 1)
        self._discards, self._seats = Discards(), Seats(self._tracker.bare)
        self._roll: Roll | None = None
        self._last_roll: Roll | None = None
        self._last_lies_until = -math.inf

    def before_the_call(self, context: RoundContext) -> None:
        """A video starts before its call, so an open call at the first frame is no sign of frames missed."""
        self._roll = Roll(replace(context, called=False), -math.inf, self._discards, self._seats)

    def gap(self, context: RoundContext) -> float:
        """How long after the last frame the next is wanted."""
        roll = self._roll
        news = roll is not None and context.called and context != roll.context
        return FRAME_GAP_S if news or (roll and roll.busy(self._looked)) else IDLE_GAP_S

    def crops(self, report: Report) -> dict[int, Picture]:
        """A small picture of each die in a report."""
        tracks = self._roll.tracks() if self._roll else {}
        return {reading.id: tracks[reading.id].crop for reading in report.readings}

    def look(self, picture: Picture, now: float, context: RoundContext) -> Report:
        if self._shape and (now - self._looked > _BLIND_S or picture.shape != self._shape):
            self._start_afresh()
        if now - self._drift_checked > _DRIFT_CHECK_S:
            self.drift, self._drift_checked = self._layout.drift(picture, self.drift), now
        if now - self._looked >= FRAME_GAP_S / 2:
            thorough = self.gap(context) < IDLE_GAP_S and now - self._read_all >= _READ_ALL_S
            self._read_all = now if thorough else self._read_all
            self._tracker.look(picture, now, even_moving=thorough)
            self._looked, self._shape = now, picture.shape
        return self._report(now, context)

    def last_word(self, now: float, context: RoundContext) -> Report:
        """A video has ended, so there is nothing more to wait for."""
        return replace(self._report(now, context, ended=True), waited=True, paused=True)

    def _report(self, now: float, context: RoundContext, ended: bool = False) -> Report:
        roll = self._follow(context, now)
        shape = self._shape or (1, 1)
        in_view = [t for t in self._tracker.tracks if t.in_view and self._layout.admits(t.die, shape, self.drift)]
        if self._last_roll and now < self._last_lies_until:
            self._watch_last_roll(self._last_roll, in_view, now)
            roll.reveal.since = math.nextafter(self._last_roll.reveal.shown, math.inf)
        else:
            roll.advance(in_view, now, ended)
            self._tidy(roll, now)
        return roll.report(self._tracker.viewpoint, now)

    def _follow(self, context: RoundContext, now: float) -> Roll:
        roll = self._roll
        if roll is None:
            roll = Roll(context, -math.inf, self._discards, self._seats)
            roll.missed_frames(now)
        elif context.roll != roll.context.roll:
            roll = self._next_roll(roll, context, now)
        else:
            self._seats.follow_renames(roll.context.hands, context.hands)
        if context.called or (context.bids and self._last_roll and self._last_roll.reveal.shown < self._looked - 1):
            self._last_lies_until = -math.inf
        roll.follow(context, now)
        self._roll = roll
        return roll

    def _next_roll(self, roll: Roll, context: RoundContext, now: float) -> Roll:
        last, self._last_roll, self._last_lies_until = self._last_roll, roll, -math.inf
        if last and last.context.roll == context.roll:  # a verdict is undone
            self._last_roll = None
            self._discards.take_back(last.reveal.since)
            return last
        if context.roll[0] != roll.context.roll[0]:
            self._seats = Seats(self._tracker.bare)
        else:
            roll.end()
            self._last_lies_until = now + _LIES_S if roll.context.called and roll.reveal.closed is None else -math.inf
        return Roll(replace(context, called=False), math.nextafter(self._looked, math.inf), self._discards, self._seats)

    def _watch_last_roll(self, last: Roll, in_view: list[Track], now: float) -> None:
        """Cups still come up after a verdict. Their dice are not the next roll's, and they show where people sit."""
        was_whole = last.found.whole
        last.advance(in_view, now)
        if last.found.whole and not was_whole:
            last.end()
        lies_until = max(self._last_lies_until, last.reveal.grew + _LIES_S)
        self._last_lies_until = lies_until if last.reveal.closed is None else now

    def _tidy(self, roll: Roll, now: float) -> None:
        since, members = roll.reveal.since, {member.track for member in roll.reveal.members}
        if now - since > _LEFT_LYING_S:
            self._discards.add(t for t in self._tracker.tracks if t.in_view and t.die.probable and t.came < since)
        self._discards.forget(now)
        last_hands = set(self._last_roll.tracks().values()) if self._last_roll else set()

        def may_come_back(track: Track) -> bool:
            scooped = track.gone is not None or track in last_hands
            return now - track.seen < (_SCOOPED_S if scooped else _COVERED_S)

        self._tracker.keep(lambda track: track in members or track in self._discards or may_come_back(track))
