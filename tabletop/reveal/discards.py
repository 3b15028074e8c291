"""The dice that lie about and are not in play. They are remembered from round to round, also under a resting hand."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tabletop.reveal.tracks import Track
from tabletop.vision.die import alike

_FIDDLED, _CARRIED = 1.6, 5.0  # edges
_IN_THE_FINGERS_S = 8.0
_FORGOTTEN_S = 90.0


class Discards:
    def __init__(self) -> None:
        self._tracks: set[Track] = set()

    def __contains__(self, track: Track) -> bool:
        return track in self._tracks

    def add(self, tracks: Iterable[Track]) -> None:
        """These take the place of any remembered discards that they could be."""
        tracks = [track for track in tracks if track not in self._tracks]
        self._tracks -= set(self.could_be(tracks).values())
        self._tracks.update(tracks)

    def forget(self, now: float) -> None:
        def remembered(track: Track) -> bool:
            return now - track.seen < (_FORGOTTEN_S if track.gone is None else _FORGOTTEN_S / 3)

        self._tracks = set(filter(remembered, self._tracks))

    def take_back(self, since: float) -> None:
        """An undone verdict puts its dice in play again."""
        self._tracks = {track for track in self._tracks if track.came < since}

    def hidden(self, like: Sequence[Track]) -> int:
        """How many that look like these are out of view."""
        return sum(not old.in_view and any(alike(old.die, track.die) for track in like) for old in self._tracks)

    def could_be(self, tracks: Sequence[Track], suspected: Iterable[Track] = ()) -> dict[Track, Track]:
        """Those that may be a known or `suspected` discard which someone has moved or turned, each with that die."""

        def reach(discard: Track, track: Track) -> float:
            carried = discard.gone is not None and abs(track.came - discard.gone) < _IN_THE_FINGERS_S
            return _CARRIED if carried else _FIDDLED

        hidden = [discard for discard in {*self._tracks, *suspected} if not discard.in_view]
        pairs = [
            (discard.edges_from(track.place), track.id, discard.id, track, discard)
            for track in tracks
            for discard in hidden
            if discard.seen < track.came
            and discard.edges_from(track.place) < reach(discard, track)
            and alike(discard.die, track.die)
        ]
        found: dict[Track, Track] = {}
        for *_, track, discard in sorted(pairs):
            if track not in found and discard not in found.values():
                found[track] = discard
        return found
