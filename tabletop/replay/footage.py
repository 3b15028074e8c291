"""Judging a record's photographs and videos."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

import cv2

from tabletop.arrays import Picture
from tabletop.referee import commands, moves
from tabletop.referee.events import Log, Step
from tabletop.referee.referee import Referee
from tabletop.reveal.layout import Layout
from tabletop.reveal.report import Report, numbered
from tabletop.reveal.watcher import FRAME_GAP_S, Watcher
from tabletop.rules import Game, open_call
from tabletop.vision.photos import read_photo
from tabletop.vision.pictures import PictureError, require_file
from tabletop.vision.reader import Reader

LONGEST_VIDEO_S = 3600


def _frames(path: Path) -> Iterator[tuple[float, Picture]]:
    """Frames with their times, no closer together than the watcher can use."""
    require_file(path)
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # our own one-line error says enough
    with path.open("rb") as file:
        # FFmpeg would follow a playlist to other files, or to the network.
        if file.read(512).lstrip().startswith((b"#EXT", b"ffconcat", b"<", b"v=0")):
            raise PictureError(f"{path} is a playlist, not a video.")
    video, last, count = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG), -math.inf, 0
    try:
        rate = video.get(cv2.CAP_PROP_FPS) if video.isOpened() else 0
        if rate > 0 and video.get(cv2.CAP_PROP_FRAME_COUNT) / rate > LONGEST_VIDEO_S:
            raise PictureError(f"{path} is longer than the limit of {LONGEST_VIDEO_S // 60} minutes.")
        while video.grab():
            time = video.get(cv2.CAP_PROP_POS_MSEC) / 1000 or count / (rate or 30)
            count += 1
            if time - last >= FRAME_GAP_S - 1e-3 and (frame := video.retrieve())[0]:
                last = time
                yield time, frame[1]
    finally:
        video.release()
    if last < 0:
        raise PictureError(f"{path} is not a video that can be read, or is damaged.")


class Footage:
    """Each photograph or video is judged alone. Both methods raise PictureError."""

    def __init__(self) -> None:
        self.photo = lru_cache(8)(self._photo)

    @cached_property
    def _reader(self) -> Reader:
        return Reader()

    def _photo(self, path: Path, die_px: float | None, emblem: int = 1) -> commands.Judge:
        dice = read_photo(path, lambda picture, edge: self._reader.candidates(picture, edge, emblem), die_px)
        return commands.Judge(numbered(dice))

    def video(self, path: Path, at: float, die_px: float | None, game: Game, emblem: int = 1) -> commands.Judge:
        """Play the call in `game` through a referee of its own, as the live camera would."""
        _, call = open_call(game)
        names = tuple(player.name for player in game.players)
        referee = Referee(Log((Step(moves.Start(names), replace(game, call=None)),)))
        watcher = Watcher(self._reader, Layout(die_px, emblem))

        uncalled = referee.context
        assert uncalled

        def look(picture: Picture, time: float) -> Report:
            if time >= at - 1e-6 and not referee.log.game.call:
                referee.log = referee.log.then(Step(moves.MakeCall(call.kind, call.caller), game))
            assert referee.context
            return watcher.look(picture, time, referee.context)

        try:
            for number, (time, picture) in enumerate(_frames(path)):
                if not number:  # a watcher that first opens its vision on an open call would ask for OK
                    watcher.look(picture, time, uncalled)
                report = look(picture, time)
                referee.see(report)
                if referee.log.steps[-1].verdict:
                    return commands.Judge(report.readings, round(max(time, at), 3))
        except OSError as error:
            raise PictureError(f"{path} cannot be opened: {error.strerror}.") from error
        if not report.context.called:
            report = look(picture, at)
        return commands.Judge(report.readings, round(max(time, at), 3), report.unvouched)
