"""Recording the game on the table, while the table has asked for that."""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from tabletop.arrays import Picture
from tabletop.record.filming import film_statement
from tabletop.recording.folder import FILM, RECORD, TABLE, Recording, Recordings
from tabletop.recording.timed_record import TimedRecord
from tabletop.referee.commands import Answer
from tabletop.referee.events import Log
from tabletop.reveal.layout import THUMBNAIL, Layout
from tabletop.rules import note
from tabletop.session import GameSession, Snapshot

if TYPE_CHECKING:
    from tabletop.recording.film_file import FilmFile

IDLE_S = 15 * 60
"""A game with no press for so long is not filmed until the next, or one left overnight would fill the cap."""
_LONGEST_PART_S = 5 * 3600  # a replay takes films of up to six hours
_SYNC_S = 5
_MOST_WAITING = 3
_log = logging.getLogger(__name__)


@dataclass
class _Part:
    recording: Recording
    film: FilmFile
    layout: Layout
    began: float
    synced: float


def _png_of(thumbnail: bytes) -> bytes:
    return cv2.imencode(".png", np.frombuffer(thumbnail, np.uint8).reshape(THUMBNAIL[::-1]))[1].tobytes()


def _write_whole(path: Path, data: bytes) -> None:
    draft = path.with_name(f"{path.name}.new")
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


class Recorder:
    """Encodes and writes on a thread of its own, and drops frames rather than hold up the camera.

    Whatever goes wrong stops the recording with a notice, until the next game or until it is switched on again.
    """

    def __init__(
        self, session: GameSession, recordings: Recordings, cap_mb: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._session, self._recordings, self._cap_mb, self._clock = session, recordings, cap_mb, clock
        self._writer, self._places = ThreadPoolExecutor(1, "recorder"), threading.Semaphore(_MOST_WAITING)
        self._heard: object = None
        self._answer = session.snapshot.answer
        self._switched_on = False
        # The rest belongs to the writer's thread.
        self._game_id: str | None = None
        self._record, self._pressed = TimedRecord(), 0.0
        self._on = self._won = self._stopped = False
        self._part: _Part | None = None
        self._unsubscribe = session.subscribe(self._changed)

    def film(self, picture: Picture, seconds: float, layout: Layout) -> None:
        """A frame that the watcher was shown, and the clock when the referee was asked what to look for in it."""
        if self._switched_on and self._places.acquire(blocking=False):
            self._later(lambda: self._add(picture, seconds, layout), self._places.release)

    def flush(self) -> None:
        """Wait until everything so far has been written."""
        self._writer.submit(lambda: None).result()

    def close(self) -> None:
        self._unsubscribe()
        self._switched_on = False
        self._later(self._end_part)
        self._writer.shutdown()

    def _changed(self, snapshot: Snapshot) -> None:
        on, game_id = snapshot.preferences.recording, snapshot.game_id
        if (heard := (on, game_id, snapshot.view.revision)) != self._heard or snapshot.answer is not self._answer:
            log, now = self._session.log, self._clock()
            answer = snapshot.answer[1] if snapshot.answer and snapshot.answer is not self._answer else None
            if on or self._switched_on:
                self._later(lambda: self._follow(on, game_id, log, answer, now))
            self._heard, self._answer, self._switched_on = heard, snapshot.answer, on

    def _later(self, work: Callable[[], None], then: Callable[[], None] = lambda: None) -> None:
        def guarded() -> None:
            try:
                work()
            except Exception as error:  # a full or failing disk, or an encoder, must not take the game with it
                _log.warning("The recording has stopped: %s", error)
                self._stop(full=False)
            finally:
                then()

        self._writer.submit(guarded)

    def _follow(self, on: bool, game_id: str | None, log: Log, answer: Answer | None, now: float) -> None:
        if (on, game_id) != (self._on, self._game_id):
            self._on, self._game_id, self._record, self._stopped = on, game_id, TimedRecord(), False
            self._session.notify("recording", None)
            self._end_part()
        self._record.follow(log.steps, now)
        if answer:
            self._record.answered(answer, now)
        self._pressed, self._won = now, bool(log.steps and log.game.winner)
        if self._part:
            self._write_record(self._part)

    def _add(self, picture: Picture, now: float, layout: Layout) -> None:
        part, idle = self._part, now - self._pressed > IDLE_S
        if part and (
            idle or now - part.began > _LONGEST_PART_S or (part.film.shape, part.layout) != (picture.shape, layout)
        ):
            self._end_part()
        if idle or self._won or self._stopped or not (self._on and self._game_id):
            return
        part = self._part or self._begin_part(self._game_id, picture, now, layout)
        part.film.add(picture, now - part.began)
        if now - part.synced >= _SYNC_S:
            part.synced = now
            part.film.sync()
            if not self._recordings.make_room(self._cap_mb, self._game_id):
                self._stop(full=True)

    def _begin_part(self, game_id: str, picture: Picture, now: float, layout: Layout) -> _Part:
        from tabletop.recording.film_file import FilmFile  # its library takes memory that most tables never need

        recording = self._recordings.begin(game_id)
        if layout.reference:
            _write_whole(recording.folder / TABLE, _png_of(layout.reference))
        self._part = _Part(recording, FilmFile(recording.folder / FILM, picture), layout, now, now - _SYNC_S)
        self._write_record(self._part)
        return self._part

    def _write_record(self, part: _Part) -> None:
        film = film_statement(FILM, part.layout, TABLE if part.layout.reference else None)
        _write_whole(part.recording.folder / RECORD, self._record.text(film, part.began).encode())

    def _end_part(self) -> None:
        part, self._part = self._part, None
        if part:
            part.film.close()

    def _stop(self, full: bool) -> None:
        self._stopped = True
        self._session.notify("recording", note("recording-full") if full else note("recording-failed"))
        with suppress(Exception):  # the cause has been told, and what was written plays without its end
            self._end_part()
