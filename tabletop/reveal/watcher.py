"""Watches the table through a game: frames go in, and reports for the referee come out."""

from __future__ import annotations

import math
from dataclasses import replace

from tabletop.arrays import Picture
from tabletop.reveal import thresholds as t
from tabletop.reveal.cover import Cover
from tabletop.reveal.layout import Drift, Layout
from tabletop.reveal.report import Report, RoundContext
from tabletop.reveal.reporting import Reporter
from tabletop.reveal.roll import Roll
from tabletop.reveal.rounds import Rounds
from tabletop.reveal.tracker import CupSpotter, TableReader, Tracker
from tabletop.reveal.uncovering import note_cover
from tabletop.reveal.unread_marks import UnreadMarks


class Watcher:
    """Give it frames in order. It uses only their times, never a clock, so a recording gives what the camera did."""

    def __init__(self, reader: TableReader, cups: CupSpotter, layout: Layout | None = None) -> None:
        self._reader, self._cups, self._layout = reader, cups, layout or Layout()
        self._looked = self._read_all = self._drift_checked = -math.inf
        self._shape: tuple[int, ...] | None = None
        self.drift = Drift()
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._tracker = Tracker(self._reader, self._cups, self._layout.die_px, self._layout.emblem or 1)
        self._cover, self._unread_marks = Cover(), UnreadMarks()
        self._following: tuple[Rounds, Reporter] | None = None

    def before_the_call(self, context: RoundContext) -> None:
        """A video starts before its call, so an open call at the first frame is no sign of frames missed."""
        self._follow(replace(context, called=False), -math.inf)

    def gap(self, context: RoundContext) -> float:
        """How long after the last frame the next is wanted."""
        if self._following is None or not context.hands:
            return t.IDLE_GAP_S
        rounds, now = self._following[0], self._looked
        roll, called_at = rounds.roll, rounds.call.at if rounds.call else -math.inf
        if context.called and context != rounds.context:
            return t.FRAME_GAP_S
        all_read = roll.settled or math.isfinite(roll.scooping) or (roll.hands().complete and not roll.has_a_cocked_die)
        busy = now - max(roll.grew, called_at) < (t.ASK_WHOLE_S * (not roll.settled) if all_read else t.BUSY_S)
        return t.FRAME_GAP_S if busy or (not all_read and self._dice_just_uncovered(roll)) else t.IDLE_GAP_S

    def _dice_just_uncovered(self, roll: Roll) -> bool:
        """The first cup may come up with nothing pressed, and its dice be pushed away within the second."""
        new = (track for track in self._tracker.tracks if self._looked - track.came < t.READ_S and track.in_view)
        uncovered = (track for track in new if track.die.sure and (track.cup or track.lay_covered))
        return any(track not in roll.arrivals.lost for track in uncovered)

    def crops(self, report: Report) -> dict[int, Picture]:
        """A small picture of each die in the last report."""
        crops = self._following[1].crops if self._following else {}
        return {reading.id: crops[reading.id] for reading in report.readings}

    def look(self, picture: Picture, now: float, context: RoundContext) -> Report:
        if self._shape and (now - self._looked > t.BLIND_S or picture.shape != self._shape):
            self._start_afresh()
        if now - self._drift_checked > t.DRIFT_CHECK_S:
            self.drift, self._drift_checked = self._layout.drift(picture, self.drift), now
        if now - self._looked >= t.FRAME_GAP_S / 2:
            hurried = self.gap(context) < t.IDLE_GAP_S
            slow_camera = now - self._looked > t.READ_S
            thorough = hurried and (slow_camera or now - self._read_all >= t.READ_ALL_S)
            self._read_all = now if thorough else self._read_all
            tracker = self._tracker
            sight = tracker.look(picture, now, even_moving=thorough)
            self._cover.see(sight, tracker.viewpoint, tracker.edge, now)
            note_cover(tracker.tracks, self._cover, now)
            self._unread_marks.see(tracker.tracks, self._cover, now)
            self._looked, self._shape = now, picture.shape
        return self._report(now, context)

    def last_word(self, now: float, context: RoundContext) -> Report:
        """A video has ended, so there is nothing more to wait for."""
        return replace(self._report(now + t.READ_S, context), waited=True, paused=True)

    def _follow(self, context: RoundContext, now: float) -> tuple[Rounds, Reporter]:
        if self._following is None:
            self._following = (rounds := Rounds(context, now)), Reporter(rounds)
        rounds, reporter = self._following
        rounds.follow(context, now)
        reporter.take_answers(context)
        return rounds, reporter

    def _report(self, now: float, context: RoundContext) -> Report:
        if not context.hands:  # only computer players are left, and they have no cups
            return Report(context)
        rounds, reporter = self._follow(context, now)
        tracker, shape = self._tracker, self._shape or (1, 1)
        in_view = [each for each in tracker.tracks if each.in_view and self._layout.admits(each.die, shape, self.drift)]
        roll = rounds.roll
        rounds.advance(in_view, self._cover, now)
        known, same_roll = rounds.roll.tracks, roll is rounds.roll
        tracker.keep(lambda track: track.in_view or track in known or (same_roll and track.gone is None))
        return reporter.report(tracker.viewpoint, now)
