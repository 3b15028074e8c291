"""A record's photographs, videos and film, through the code that a live game uses."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path

from tabletop.arrays import Picture
from tabletop.record import statements
from tabletop.referee.referee import Referee
from tabletop.replay.frames import Frames
from tabletop.reveal.layout import Layout, thumbnail
from tabletop.reveal.report import Reading, RoundContext, numbered
from tabletop.reveal.watcher import Watcher
from tabletop.vision.cups import CupFinder
from tabletop.vision.photos import read_photo
from tabletop.vision.pictures import load_picture
from tabletop.vision.reader import Reader

_SAME_TIME_S = 1e-3


class Film:
    """A video as the table's camera. It is looked at when a live camera would be, by the video's own clock."""

    def __init__(self, frames: Frames, watcher: Watcher, fps: float | None = None) -> None:
        self.frames, self.watcher = frames, watcher
        self._least_gap, self._looked = 1 / fps if fps else 0, -math.inf

    def due(self, until: float, context: RoundContext) -> Iterator[tuple[float, Picture]]:
        """The frames before this time that the watcher asks for. Show it each before taking the next."""
        while (time := self.frames.time) < until - _SAME_TIME_S:
            if time + _SAME_TIME_S < self._looked + max(self.watcher.gap(context), self._least_gap):
                self.frames.skip()
            elif (picture := self.frames.take()) is not None:
                self._looked = time
                yield time, picture

    def look_once(self, referee: Referee, until: float) -> float | None:
        """Show the referee the next frame that is due before this time, if there is one, and say when it was."""
        context = referee.context
        assert context
        for time, picture in self.due(until, context):
            referee.see(self.watcher.look(picture, time, context))
            return time
        return None


class Footage:
    """Each method raises PictureError. Nothing is remembered from one picture or video to the next."""

    def __init__(self) -> None:
        self.photo = lru_cache(8)(self._photo)

    @cached_property
    def _reader(self) -> Reader:
        """For photographs. Each video has its own, since a reader remembers a mounted camera's angle."""
        return Reader()

    @cached_property
    def _cups(self) -> CupFinder:
        return CupFinder()

    def _photo(self, path: Path, die_px: float | None, emblem: int | None) -> tuple[Reading, ...]:
        return numbered(read_photo(path, partial(self._reader.candidates, emblem=emblem), die_px))

    def film(self, path: Path, film: statements.Film) -> Film:
        reference = thumbnail(load_picture(path.parent / film.reference)).tobytes() if film.reference else None
        layout = Layout(film.die_px, film.emblem, film.play_area, film.discard_zone, reference)
        return Film(Frames(path), Watcher(Reader(), self._cups, layout), film.fps)

    def video(self, path: Path, video: statements.Video, referee: Referee) -> None:
        """Show the referee its open call as the camera saw it. The last frame ends the waiting."""
        film = Film(Frames(path), Watcher(Reader(), self._cups, Layout(video.die_px, video.emblem)))
        called = referee.context
        assert called
        uncalled = replace(called, called=False)
        film.watcher.before_the_call(called)
        for time, picture in film.due(video.at, uncalled):
            film.watcher.look(picture, time, uncalled)
        for time, picture in film.due(math.inf, called):
            referee.see(film.watcher.look(picture, time, called), round(time, 3))
            if not referee.log.game.call:
                return
        end = max(film.frames.last_time, video.at)
        referee.see(film.watcher.last_word(end, called), round(end, 3))
