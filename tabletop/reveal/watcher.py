"""Watches the table through a game: when a reveal opens, and which dice belong to it."""

from __future__ import annotations

import math
from dataclasses import replace

from tabletop.arrays import Picture
from tabletop.reveal.layout import Drift, Layout
from tabletop.reveal.live import moved_discards, sort_out
from tabletop.reveal.report import Reading, Report, RoundContext
from tabletop.reveal.reveal import SCOOPED_S, Reveal, in_view, solid
from tabletop.reveal.seats import Seats
from tabletop.reveal.tracker import DiceReader, Tracker
from tabletop.reveal.tracks import Past, Track
from tabletop.vision.company import with_emblem_checked

FRAME_GAP_S = 0.1
"""Frames closer than this are skipped: a die must lie still for at least this long to be at rest."""
_PEEK_S = 1.5
_JUST_LIFTED_S = 3.0
_UNKNOWN_GONE_S, _DISCARD_GONE_S = 10.0, 30.0
_BLIND_S = 8.0
_DRIFT_CHECK_S = 5.0
_OF_A_ROLL = (Past.NEW, Past.VOUCHED, Past.SPENT)


class Watcher:
    """Give it frames in order. It uses only their times, never a clock, so a recording gives what the camera did."""

    def __init__(self, reader: DiceReader, layout: Layout | None = None) -> None:
        self._layout = layout or Layout()
        self._tracker = Tracker(reader, self._layout.die_px, self._layout.emblem)
        self._seats = Seats()
        self._context: RoundContext | None = None
        self._reveal: Reveal | None = None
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

    def gap(self, context: RoundContext) -> float:
        return FRAME_GAP_S if self.busy or context.called else 0.5

    def follow(self, context: RoundContext) -> None:
        self._follow(context, 0)
        self._looked = 0

    def last_word(self, now: float, context: RoundContext) -> Report:
        just_called = self._context is not None and not self._context.called
        self._follow(context, now)
        if just_called:
            self._call_logged(context, now)
        return replace(self._report(context, now), waited=True)

    def crops(self, report: Report) -> dict[int, Picture]:
        """A small picture of each die in a report."""
        tracks = [*self._reveal.fullest, *self._reveal.surplus, *self._reveal.live] if self._reveal else []
        wanted = {reading.id for reading in report.readings}
        return {track.id: track.crop for track in tracks if track.id in wanted}

    def look(self, picture: Picture, now: float, context: RoundContext) -> Report:
        just_called = context.called and self._context is not None and not self._context.called
        self._follow(context, now)
        if now - self._looked >= FRAME_GAP_S - 1e-3:
            if now - self._looked > _BLIND_S:
                self._was_blind(context, now)
            if now - self._drift_checked > _DRIFT_CHECK_S:
                self.drift, self._drift_checked = self._layout.drift(picture, self.drift), now
            self._looked, self._shape = now, picture.shape
            self._tracker.look(picture, now)
        if just_called:
            self._call_logged(context, now)
        self._tidy(now)
        return self._report(context, now)

    def _was_blind(self, context: RoundContext, now: float) -> None:
        """The table may have counted by eye and shaken again, so an open call is not settled by what comes up next."""
        self._tracker.interrupt(now)
        self._reveal = (self._reveal or Reveal(now, now, now)) if context.called else None
        if self._reveal:
            self._reveal.closed = now

    def _sorted_out(self, context: RoundContext, opened: float) -> tuple[list[Track], list[Track]]:
        def admitted(tracks: list[Track]) -> list[Track]:
            return [track for track in tracks if self._layout.admits(track.die, self._shape, self.drift)]

        live, unknown = sort_out(self._tracker.tracks, opened, any(dice == 1 for _, dice in context.hands))
        return admitted(live), admitted(unknown)

    def _follow(self, context: RoundContext, now: float) -> None:
        """Take in what has happened in the game since the last frame."""
        before, self._context = self._context, context
        if before is None:
            return
        if context.roll != before.roll:
            self._change_roll(before, context, now)
            return
        if context.bids > before.bids and not context.called:
            self._bid_logged(now)
        reveal = self._reveal
        if reveal and before.called and not context.called and not solid(reveal.fullest):
            self._reveal = None  # the call was taken back before any cup came up
        if context.resumed != before.resumed and reveal and reveal.closed is not None:
            self._tracker.forget(0, now, *_OF_A_ROLL)
            self._reveal = Reveal(reveal.opened, now, now)
        if context.vouched != before.vouched:
            for track in self._sorted_out(context, reveal.opened if reveal else now)[1]:
                track.past = Past.VOUCHED

    def _call_logged(self, context: RoundContext, now: float) -> None:
        """Dice that are hidden again count only if everybody showed. Otherwise it may have been a peek."""
        reveal = self._reveal = None if self._reveal and self._reveal.was_a_mishap(now) else self._reveal
        if reveal is None or len(solid(reveal.fullest)) < context.in_play:
            self._tracker.forget(0, now, *_OF_A_ROLL)
            self._reveal = reveal and Reveal(reveal.opened, now, now, reveal.closed)
        else:
            reveal.changed = now

    def _change_roll(self, before: RoundContext, context: RoundContext, now: float) -> None:
        shown = solid(self._reveal.fullest) if self._reveal else []
        self._seats.learn([track.die for track in shown], before.hands)
        new_game = context.roll[0] != before.roll[0]
        if new_game:
            self._seats = Seats()  # the colours may have been swapped
        undone = context.roll == self._last_roll and context.roll < before.roll
        doubted = self._sorted_out(before, self._reveal.opened)[1] if self._reveal else []
        for track in self._tracker.tracks:
            if track.past is Past.SPENT:
                track.past = Past.VOUCHED if undone else Past.UNKNOWN
            elif track.past in (Past.NEW, Past.VOUCHED):
                track.past = Past.UNKNOWN if track in doubted or undone else Past.SPENT
            elif track.in_view and len(shown) == before.in_play:
                track.past = Past.DISCARD  # the live dice made up the number without it
        self._tracker.forget(0 if new_game else _DISCARD_GONE_S, now, Past.DISCARD)
        self._aftermath = [] if undone else [track for track in shown if track.in_view]
        self._last_roll, self._reveal = before.roll, None

    def _bid_logged(self, now: float) -> None:
        if 2 * in_view(self._aftermath) > len(self._aftermath):
            return  # logged early, with the last round still on the table
        self._aftermath = []
        if self._reveal and self._reveal.closed is None:
            return  # logged late, with the cups already up
        if self._reveal:
            self._reveal.last_bid = now
        moved = moved_discards(self._tracker.tracks)
        self._tracker.tracks = [track for track in self._tracker.tracks if track not in moved.values()]
        for track in self._tracker.tracks:
            if track.in_view and track.past in (Past.NEW, Past.SPENT):
                just_lifted = track.past is Past.NEW and now - track.came < _JUST_LIFTED_S
                track.past = Past.UNKNOWN if just_lifted else Past.DISCARD

    def _tidy(self, now: float) -> None:
        """Outside a reveal, what is no longer in view was a peek or has been scooped."""
        if self._aftermath:
            for track in self._tracker.tracks:
                if track.past is Past.NEW:
                    track.past = Past.SPENT  # cups that came up after the verdict, and dice being pushed about
            spent = [track for track in solid(self._tracker.tracks) if track.past is Past.SPENT]
            if 2 * sum(t.lost is None or now - t.lost < SCOOPED_S / 2 for t in spent) <= len(self._aftermath):
                self._aftermath = []
        elif self._reveal is None or self._reveal.bid_since_closing:
            self._tracker.forget(_PEEK_S, now, *_OF_A_ROLL)
            self._tracker.forget(_UNKNOWN_GONE_S, now, Past.UNKNOWN)
        else:
            self._tracker.forget(_PEEK_S, now, Past.SPENT)

    def _report(self, context: RoundContext, now: float) -> Report:
        reveal = self._reveal
        live, unknown = self._sorted_out(context, reveal.opened if reveal else now)
        most_in_the_open = in_view(live) > max(context.in_play / 2, *(dice for _, dice in context.hands))
        if reveal and reveal.bid_since_closing and most_in_the_open and not context.called:
            reveal = None  # what closed was a mishap, and the bidding went on
        if reveal is None:
            if not context.called and not most_in_the_open:
                return Report(context)
            reveal = self._reveal = Reveal(now, now, now)
        handled = any(track.past is Past.NEW and self._tracker.handled(track) for track in self._tracker.tracks)
        reveal.advance(live, context.in_play, handled, now)
        if not context.called:
            if reveal.closed is not None and not context.bids:
                self._reveal = None  # dice spilt before the opening bid
            return Report(context, uncalled=reveal.closed is None and most_in_the_open)
        unvouched = self._readings(unknown, context) if len(solid(live)) + len(unknown) == context.in_play else ()
        if reveal.closed is not None:
            return Report(
                context, self._readings(reveal.fullest, context), True, True, () if reveal.fullest else unvouched
            )
        waited = reveal.waited(now, expecting=not (solid(live) or unvouched))
        return Report(context, self._readings(reveal.surplus or live, context), waited, doubted=unvouched)

    def _readings(self, tracks: list[Track], context: RoundContext) -> tuple[Reading, ...]:
        dice = [track.die for track in tracks]  # the reader saw them a few at a time
        return self._seats.assign([Reading(t.id, with_emblem_checked(t.die, dice)) for t in tracks], context.hands)
