"""What every package may raise or say. The `text` package puts a note into words."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Note:
    key: str
    details: tuple[tuple[str, object], ...] = ()


def note(key: str, **details: object) -> Note:
    return Note(key, tuple(details.items()))


class TabletopError(Exception):
    """The root of every error that Tabletop raises on purpose."""
