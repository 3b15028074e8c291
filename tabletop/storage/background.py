"""One thread for the journal's slow work, so that no press waits for it."""

from __future__ import annotations

import enum
import threading
from collections.abc import Callable, Iterator

_REST_S = 0.003
"""Between the steps of a check, which is in no hurry and shares Python's lock with the game."""


class Job(enum.IntEnum):
    """The most urgent first."""

    SYNC = enum.auto()
    EMPTY_LOG = enum.auto()
    BACK_UP = enum.auto()
    MEND = enum.auto()
    CHECK = enum.auto()


class Background:
    """A job is an iterator of short steps, which may be dropped between any two."""

    def __init__(self, failed: Callable[[Job, BaseException], None]) -> None:
        """`failed` must not block."""
        self._failed, self._changed = failed, threading.Condition()
        self._jobs: dict[Job, Iterator[None]] = {}
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="storage", daemon=True)
        self._thread.start()

    def start(self, job: Job, steps: Iterator[None]) -> None:
        """These steps replace any that are left of that job."""
        with self._changed:
            if not self._closed:
                self._jobs[job] = steps
                self._changed.notify_all()

    def busy_with(self, job: Job) -> bool:
        return job in self._jobs

    def drop_all(self) -> None:
        """A step that is under way runs to its end, but its failure is not reported."""
        with self._changed:
            self._jobs.clear()
            self._changed.notify_all()

    def wait(self, timeout: float, through: Job = Job.CHECK) -> bool:
        """Whether that job, and every more urgent one, is done in time."""
        with self._changed:
            return self._changed.wait_for(lambda: all(job > through for job in self._jobs), timeout)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.drop_all()
        self._thread.join()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._jobs or self._closed)
                if self._closed:
                    return
                steps = self._jobs[job := min(self._jobs)]
            try:
                next(steps)
            except StopIteration:
                self._end(job, steps, None)
            except Exception as error:  # the other jobs must go on
                self._end(job, steps, error)
            else:
                if job is Job.CHECK:
                    with self._changed:
                        self._changed.wait(_REST_S)

    def _end(self, job: Job, steps: Iterator[None], error: BaseException | None) -> None:
        with self._changed:
            if self._jobs.get(job) is steps:
                del self._jobs[job]
                if error:
                    self._failed(job, error)
            self._changed.notify_all()
