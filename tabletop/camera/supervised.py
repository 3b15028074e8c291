"""A time limit on every call into a camera's driver, which can block in the kernel for ever."""

from __future__ import annotations

import contextlib
import errno
import logging
import queue
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Any, TypeVar

from tabletop.arrays import Picture
from tabletop.camera.base import CameraError, Optics, Tuning
from tabletop.notes import Note, note

T = TypeVar("T")
_log = logging.getLogger(__name__)
_KEYS = {
    errno.EBUSY: "camera-busy",
    errno.EACCES: "camera-forbidden",
    errno.EPERM: "camera-forbidden",
    errno.ENOMEM: "camera-memory",
    errno.ENODEV: "camera-unplugged",
}

_closing: dict[str, threading.Thread] = {}
"""By device, the thread of a driver that was told to close. While it lives, the device gets no second one."""


@dataclass(frozen=True)
class Limits:
    """In seconds. Opening includes importing picamera2, which is slow on a small board."""

    open: float = 30
    capture: float = 4
    tune: float = 15
    close: float = 3


class Driver(ABC):
    """One device. Every call comes from the same thread, and may raise anything."""

    device: str
    limits = Limits()
    idle_every_s: float | None = None

    @abstractmethod
    def open(self) -> Optics: ...

    @abstractmethod
    def capture(self) -> Picture: ...

    @abstractmethod
    def tune(self, tuning: Tuning) -> Tuning: ...

    @abstractmethod
    def close(self) -> None:
        """Called once, even if `open` failed."""

    def idle(self) -> None:  # noqa: B027
        """Called between other calls, if `idle_every_s` is set."""

    def remarks(self) -> list[Note]:
        """What has gone wrong without stopping the camera."""
        return []


def brief(error: BaseException) -> str:
    return " ".join(str(error).split())[:120] or type(error).__name__


def in_its_own_words(error: BaseException) -> Note:
    """An unforeseen error is quoted, so that it can be looked up."""
    return note("cause-other", words=brief(error))


def explained(error: BaseException) -> CameraError:
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, CameraError):
            return cause
        if isinstance(cause, TimeoutError):
            return CameraError("camera-silent")
        if isinstance(cause, MemoryError):
            return CameraError("camera-memory")
        if isinstance(cause, OSError) and cause.errno in _KEYS:
            return CameraError(_KEYS[cause.errno])
        if "resource busy" in str(cause):  # libcamera's errors carry no number
            return CameraError("camera-busy")
        cause = cause.__cause__ or cause.__context__
    return CameraError("camera-failed", cause=in_its_own_words(error))


class Supervised:
    """A Camera whose driver runs on a thread of its own. It is open and tuned once constructed."""

    stills = False

    def __init__(self, driver: Driver, tuning: Tuning, limits: Limits | None = None) -> None:
        if (earlier := _closing.get(driver.device)) and earlier.is_alive():
            raise CameraError("camera-hung")
        self._driver, self._limits, self._closed = driver, limits or driver.limits, False
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="camera", daemon=True)
        self._thread.start()
        try:
            self.optics = self._call(driver.open, self._limits.open)
            self.tune(tuning)
        except BaseException:
            self.close()
            raise

    def capture(self) -> Picture:
        return self._call(self._driver.capture, self._limits.capture)

    def tune(self, tuning: Tuning) -> Tuning:
        return self._call(lambda: self._driver.tune(tuning), self._limits.tune)

    def remarks(self) -> list[Note]:
        return self._call(self._driver.remarks, self._limits.capture)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            _closing[self._driver.device] = self._thread
            self._jobs.put(None)
            self._thread.join(self._limits.close)

    def _call(self, work: Callable[[], T], limit_s: float) -> T:
        if self._closed:
            raise CameraError("camera-failed", cause=note("cause-no-device"))
        outcome: Future[T] = Future()
        self._jobs.put((work, outcome))
        if not wait([outcome], limit_s).done:
            raise CameraError("camera-hung")
        if error := outcome.exception():
            raise explained(error)
        return outcome.result()

    def _work(self) -> None:
        while self._next_job():
            pass
        try:
            self._driver.close()
        except Exception as error:
            _log.warning("The camera did not close cleanly: %s", brief(error))

    def _next_job(self) -> bool:
        try:
            job = self._jobs.get(timeout=self._driver.idle_every_s)
        except queue.Empty:
            with contextlib.suppress(Exception):  # the next capture meets the same fault, and reports it
                self._driver.idle()
            return True
        if job:
            work, outcome = job
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)
        return job is not None
