"""Things to tell the table, as values. The `text` package puts them into words."""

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


class RefusedError(TabletopError, ValueError):
    """The rules do not allow this, and `why` says why."""

    def __init__(self, key: str, **details: object) -> None:
        super().__init__(key, details)
        self.why = note(key, **details)

    @classmethod
    def because(cls, why: Note) -> RefusedError:
        return cls(why.key, **dict(why.details))
