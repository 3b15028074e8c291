"""A refusal by the rules."""

from __future__ import annotations

from tabletop.notes import Note, TabletopError, note

__all__ = ["Note", "RefusedError", "TabletopError", "note"]


class RefusedError(TabletopError, ValueError):
    """The rules do not allow this, and `why` says why."""

    def __init__(self, key: str, **details: object) -> None:
        super().__init__(key, details)
        self.why = note(key, **details)

    @classmethod
    def because(cls, why: Note) -> RefusedError:
        return cls(why.key, **dict(why.details))
