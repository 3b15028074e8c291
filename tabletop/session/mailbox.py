"""A one-slot mailbox, so that a slow output skips to the newest value and holds nobody up."""

from __future__ import annotations

import threading
from typing import Generic, TypeVar

T = TypeVar("T")


class Mailbox(Generic[T]):
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._newest: T | None = None
        self.closed = False

    def put(self, value: T) -> None:
        with self._changed:
            self._newest = value
            self._changed.notify_all()

    def take(self, timeout: float | None = None) -> T | None:
        """The newest value not yet taken; None after `timeout` seconds, or once closed and empty."""
        with self._changed:
            self._changed.wait_for(lambda: self._newest is not None or self.closed, timeout)
            value, self._newest = self._newest, None
            return value

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()
