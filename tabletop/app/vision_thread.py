"""The vision thread: the one owner of the camera, the networks and the tracker."""

from __future__ import annotations

import logging
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from tabletop.arrays import Picture
from tabletop.calibration import aiming, measure
from tabletop.calibration.file import Calibration, CalibrationError, load_calibration, save_calibration
from tabletop.camera.base import Camera, CameraError, Tuning
from tabletop.reveal.layout import Layout
from tabletop.reveal.photo import readings_of, shrunk
from tabletop.reveal.report import Reading, Report, RoundContext
from tabletop.reveal.thresholds import FRAME_GAP_S, IDLE_GAP_S
from tabletop.reveal.tracker import CROP_REACH, CupSpotter, TableReader
from tabletop.reveal.watcher import Watcher
from tabletop.rules import Note, RefusedError, note
from tabletop.session import GameSession
from tabletop.session.camera_setup import Aim, Choices
from tabletop.session.photos import judge_photo
from tabletop.session.profile_file import ProfileFile
from tabletop.vision.cups import CupFinder
from tabletop.vision.pictures import crop_around
from tabletop.vision.reader import Reader

T = TypeVar("T")


RETRY_S = 1.0
_log = logging.getLogger(__name__)


class VisionThread:
    """The session's VisionInterface. `step` does the work, on a thread within a `with` block.

    The camera is left alone until `lend(False)`. With no camera at all, `open_camera` is None. `emblem` is the
    face that the dice's picture stands for, if that is known without a calibration.
    """

    def __init__(
        self,
        session: GameSession,
        open_camera: Callable[[Tuning], Camera] | None,
        calibration_file: Path,
        make_reader: Callable[[], TableReader] = Reader,
        clock: Callable[[], float] = time.monotonic,
        film: Callable[[Picture, float, Layout], None] = lambda picture, time, layout: None,
        make_cups: Callable[[], CupSpotter] = CupFinder,
        emblem: int | None = None,
    ) -> None:
        self._session, self._open_camera, self._file = session, open_camera, calibration_file
        self._make_reader, self._clock, self._film = make_reader, clock, film
        self._make_cups, self._emblem = make_cups, emblem
        self._calibration = Calibration()
        self._camera: Camera | None = None
        self._watcher: Watcher | None = None
        self._still: tuple[object, tuple[Reading, ...], Picture] | None = None
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._retry_at = 0.0
        self._lent, self._stopping = True, False
        self._thread = threading.Thread(target=self._run, name="vision", daemon=True)
        self.stepped = clock()
        """When it last finished a step."""
        self._profile_file = ProfileFile(session, calibration_file.with_name("dice.json"))
        self._load_calibration()

    @cached_property
    def _reader(self) -> TableReader:
        return self._make_reader()

    def __enter__(self) -> VisionThread:
        # A call must not wait out an idle gap.
        self._unsubscribe = self._session.subscribe(lambda snapshot: self._jobs.put(None) if self._called() else None)
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._unsubscribe()
        self._stopping = True
        self._jobs.put(None)
        self._thread.join(5)
        self._profile_file.save_if_changed()

    def judge_photo(self, picture: Picture, revision: int, seat: int | None = None) -> None:
        photo = shrunk(picture)
        self._on_thread(lambda: judge_photo(self._session, self._reader, photo, revision, seat))

    def show_dice(self, picture: Picture, face: int) -> None:
        photo = shrunk(picture)
        self._on_thread(lambda: self._session.show_dice(self._reader.candidates(photo), face))

    def live_picture(self) -> Picture:
        return self._in_live_view(lambda camera: camera.capture())

    def aim(self, players: int) -> Aim:
        return self._in_live_view(lambda camera: aiming.aim(camera, self._reader, self._calibration, players))

    def calibrate(self, choices: Choices) -> tuple[bool, list[Note]]:
        found, advice = self._in_live_view(lambda c: measure.calibrate(c, self._reader, self._calibration, choices))
        try:
            if found:
                save_calibration(self._file, found)
        except CalibrationError as error:
            return False, [*advice, note("calibration-unusable", cause=error.why)]
        finally:
            self._on_thread(self._load_calibration)
        return found is not None, advice

    def lend(self, lent: bool) -> threading.Event:
        """Let go of the camera, or take it up with whatever calibration there now is. The event says when."""
        done = threading.Event()

        def change() -> None:
            self._lent = lent
            self._load_calibration()
            done.set()

        if self._thread.is_alive():
            self._jobs.put(change)
        else:
            change()
        return done

    def step(self) -> float:
        """Look at the table once, and say how many seconds after this look began the next one should."""
        self._profile_file.save_if_changed()
        try:
            camera, context = self._opened(), self._session.context
            if camera and not camera.stills:
                return self._look(camera, context)
            if camera and context:
                self._look_at_still(camera, context)
        except CameraError as error:
            self._lose_camera(error.why)
        return IDLE_GAP_S

    def _called(self) -> bool:
        return self._session.context is not None and self._session.context.called

    def _run(self) -> None:
        while not self._stopping:
            began = self._clock()
            try:
                gap = self.step()
            except Exception:  # a fault in reading must cost the table its camera for a moment, not for the night
                _log.exception("Reading the table failed")
                self._watcher, gap = None, IDLE_GAP_S
                self._lose_camera(note("camera-fault"))
            self.stepped = self._clock()
            while not self._stopping and ((left := began + gap - self._clock()) > 0 or not self._jobs.empty()):
                try:
                    job = self._jobs.get(timeout=max(left, 0.001))
                except queue.Empty:
                    break
                if job:
                    job()
                else:
                    gap = FRAME_GAP_S
        self._close_camera()

    def _on_thread(self, work: Callable[[], T]) -> T:
        if not self._thread.is_alive():
            return work()
        done: Future[T] = Future()

        def job() -> None:
            try:
                done.set_result(work())
            except Exception as error:
                done.set_exception(error)

        self._jobs.put(job)
        return done.result(120)

    def _in_live_view(self, work: Callable[[Camera], T]) -> T:
        def require_open() -> None:
            if self._session.snapshot.live_view != "open":
                raise RefusedError("live-view-closed")

        def guarded() -> T:
            require_open()
            try:
                if camera := self._opened():
                    return work(camera)
            except CameraError as error:
                self._lose_camera(error.why)
            raise RefusedError("no-camera")

        result = self._on_thread(guarded)
        require_open()  # it may have closed while the camera worked
        return result

    def _load_calibration(self) -> None:
        self._close_camera()
        self._retry_at, trouble, before = 0, None, self._calibration
        try:
            self._calibration = load_calibration(self._file)
        except CalibrationError as error:
            self._calibration, trouble = Calibration(), note("calibration-unusable", cause=error.why)
        self._watcher = self._watcher if self._calibration == before else None
        self._session.notify("calibration", trouble)
        self._session.set_emblem(self._calibration.layout.emblem or self._emblem)
        self._session.set_blind(self._lent or self._open_camera is None)

    def _opened(self) -> Camera | None:
        if self._camera is None and self._open_camera and not self._lent and self._clock() >= self._retry_at:
            self._camera = self._open_camera(self._calibration.tuning)
        return self._camera

    def _close_camera(self) -> None:
        if self._camera:
            self._camera.close()
            self._camera = None

    def _lose_camera(self, why: Note) -> None:
        self._close_camera()
        self._retry_at = self._clock() + RETRY_S
        self._session.notify("camera", why)
        self._session.set_blind(True)

    def _capture(self, camera: Camera) -> Picture:
        picture = camera.capture()
        self._session.notify("camera", None)
        self._session.set_blind(False)
        return picture

    def _look(self, camera: Camera, context: RoundContext | None) -> float:
        began, picture = self._clock(), self._capture(camera)
        if context is None:
            return IDLE_GAP_S
        fits = self._calibration.fits(picture)
        layout = self._calibration.layout if fits else Layout(emblem=self._calibration.layout.emblem)
        if self._watcher is None:
            if not fits:
                self._session.notify("calibration", note("calibration-other-camera"))
            self._watcher = Watcher(self._reader, self._make_cups(), layout)
        self._film(picture, began, layout)
        report = self._watcher.look(picture, self._clock(), context)
        self._session.see(report, picture, self._watcher.crops(report))
        self._session.notify("drift", note("camera-moved") if self._watcher.drift.far else None)
        return self._watcher.gap(context)

    def _look_at_still(self, camera: Camera, context: RoundContext) -> None:
        """One picture for each roll, and another if the table asks to read again."""
        if not context.called or not self._session.watching:
            return
        if self._still is None or self._still[0] != (context.roll, context.resumed):
            picture = self._capture(camera)
            readings = readings_of(self._reader, picture, context.hands)
            self._still = (context.roll, context.resumed), readings, picture
        _, readings, picture = self._still
        crops = {r.id: crop_around(picture, r.die.x, r.die.y, r.die.size * CROP_REACH) for r in readings}
        self._session.see(Report(context, readings, waited=True), picture, crops)
