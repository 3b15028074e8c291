"""Which of the dice that came into view are in play, and which may be discards that somebody moved."""

from __future__ import annotations

from collections.abc import Sequence

from tabletop.reveal.tracks import Past, Track, clusters
from tabletop.vision.die import SURE, alike, edges_apart

_IN_THE_PILE = 2.0  # edges
_LIFTED_TOGETHER_S = 3.0
_LIFTED_EARLY_S = 15.0


def _clusters(tracks: Sequence[Track]) -> list[list[Track]]:
    return sorted(clusters(tracks, lambda track: track.die), key=lambda group: min(track.came for track in group))


def _still_counts(track: Track, tracks: Sequence[Track]) -> bool:
    """A die out of view counts until one that could be the same die comes to rest elsewhere."""
    if track.lost is None:
        return True
    moved = any(
        other.found >= track.lost and other.die.real >= 0.1 and alike(track.die, other.die)
        for other in tracks
        if other is not track
    )
    return track.die.real >= SURE and not moved


def moved_discards(tracks: Sequence[Track]) -> dict[Track, Track]:
    """New dice that are probably a discard which has gone from its place, each with that discard."""
    gone = [track for track in tracks if track.past in (Past.DISCARD, Past.UNKNOWN) and not track.in_view]
    moved: dict[Track, Track] = {}
    for cluster in _clusters(
        [t for t in tracks if t.past is Past.NEW and t.in_view and t.die.probable] if gone else []
    ):
        pairs: dict[Track, Track] = {}
        for track in cluster:
            for old in sorted(gone, key=lambda old: (old.die.face != track.die.face, edges_apart(old.die, track.die))):
                if (
                    old not in pairs.values()
                    and old.lost is not None
                    and old.lost <= track.found
                    and alike(old.die, track.die)
                ):
                    pairs[track] = old
                    break
        # A hand of live dice can match a few missing discards by chance, but hardly all of it, face for face.
        turned = sum(track.die.face != old.die.face for track, old in pairs.items())
        if len(pairs) < len(cluster) or turned > 1:
            pairs = {new: old for new, old in pairs.items() if edges_apart(new.die, old.die) < _IN_THE_PILE}
        moved.update(pairs)
        gone = [old for old in gone if old not in pairs.values()]
    return moved


def sort_out(tracks: Sequence[Track], opened: float, someone_on_one: bool) -> tuple[list[Track], list[Track]]:
    """The live dice of a reveal that opened at this time, and the dice in view whose past is unknown."""
    new = [track for track in tracks if track.past is Past.NEW and _still_counts(track, tracks)]
    solid = [track for track in new if track.die.probable]
    pile = [track for track in tracks if track.past not in (Past.NEW, Past.VOUCHED) and track.die.probable]
    doubted = set(moved_discards(tracks))
    doubted.update(track for track in new if track.came < opened - _LIFTED_EARLY_S)
    for cluster in _clusters(solid):
        if all(any(edges_apart(track.die, old.die) < _IN_THE_PILE for old in pile) for track in cluster):
            doubted.update(cluster)
        elif len(cluster) == 1 and (lone := cluster[0]).came < opened:
            # Before the call, a die on its own is more likely the last loser's than a hand.
            times = [track.came for track in solid if track is not lone] + [opened] * someone_on_one
            if not any(abs(lone.came - time) < _LIFTED_TOGETHER_S for time in times):
                doubted.add(lone)
    vouched = [track for track in tracks if track.past is Past.VOUCHED and _still_counts(track, tracks)]
    unknown = [t for t in tracks if t.in_view and t.die.probable and (t in doubted or t.past is Past.UNKNOWN)]
    return vouched + [track for track in new if track not in doubted], unknown
