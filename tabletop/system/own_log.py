"""A small log in the state folder, for `tabletop report`. A Pi keeps the system's in memory, so power-off erases it."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from logging.handlers import RotatingFileHandler
from pathlib import Path

from tabletop.storage.places import Places

MOST_BYTES = 100_000
"""Of each of the two files."""


def log_files(places: Places) -> tuple[Path, Path]:
    """The present one, and the one before it."""
    return places.root / "log.txt", places.root / "log.txt.1"


class _Handler(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """A full or read-only disk has its own notice."""

    def close(self) -> None:
        with suppress(OSError):
            super().close()


@contextmanager
def keeping_a_log(places: Places) -> Iterator[None]:
    """Every warning and error goes in, after a line that marks the start."""
    handler = _Handler(log_files(places)[0], "a", MOST_BYTES, 1, "utf-8", delay=True, errors="backslashreplace")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    handler.handle(logging.makeLogRecord({"msg": f"Tabletop {metadata.version('perudo-tabletop')} starts."}))
    logging.getLogger().addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        handler.close()
