"""The edits that a page may make to the roster."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from tabletop.history.roster import Entry
from tabletop.history.roster_edits import RosterEditor


class _Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _Add(_Message):
    do: Literal["add"]
    name: str

    def entries(self, editor: RosterEditor) -> list[Entry]:
        return editor.add(self.name)


class _Rename(_Message):
    do: Literal["rename"]
    person: str
    name: str

    def entries(self, editor: RosterEditor) -> list[Entry]:
        return editor.rename(self.person, self.name)


class _Merge(_Message):
    do: Literal["merge"]
    person: str
    into: str

    def entries(self, editor: RosterEditor) -> list[Entry]:
        return editor.merge(self.person, self.into)


class _Separate(_Message):
    do: Literal["separate"]
    person: str

    def entries(self, editor: RosterEditor) -> list[Entry]:
        return editor.separate(self.person)


class _Hide(_Message):
    do: Literal["hide"]
    person: str
    hidden: bool

    def entries(self, editor: RosterEditor) -> list[Entry]:
        return editor.hide(self.person, self.hidden)


class _LeaveOut(_Message):
    do: Literal["leave-out"]
    game: str
    left_out: bool

    def entries(self, editor: RosterEditor) -> list[Entry]:
        return editor.leave_out(self.game, self.left_out)


class _NameSeats(_Message):
    do: Literal["name-seats"]
    game: str
    names: dict[str, str]

    def entries(self, editor: RosterEditor) -> list[Entry]:
        return editor.name_seats(self.game, self.names)


Edit = _Add | _Rename | _Merge | _Separate | _Hide | _LeaveOut | _NameSeats
_EDITS: TypeAdapter[Edit] = TypeAdapter(Annotated[Edit, Field(discriminator="do")])
parse = _EDITS.validate_json
