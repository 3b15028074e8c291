"""The edits that a page may make to the roster and the league."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from tabletop.history import league_edits
from tabletop.history.nights import FIRST_YEAR, LAST_YEAR, Nights
from tabletop.history.roster import Entry
from tabletop.history.roster_edits import RosterEditor

_Night = Annotated[date, Field(ge=date(FIRST_YEAR, 1, 1), le=date(LAST_YEAR, 12, 31))]


@dataclass(frozen=True)
class Editing:
    editor: RosterEditor
    nights: Nights
    now: float


class _Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _Add(_Message):
    do: Literal["add"]
    name: str

    def entries(self, at: Editing) -> list[Entry]:
        return at.editor.add(self.name)


class _Rename(_Message):
    do: Literal["rename"]
    person: str
    name: str

    def entries(self, at: Editing) -> list[Entry]:
        return at.editor.rename(self.person, self.name)


class _Merge(_Message):
    do: Literal["merge"]
    person: str
    into: str

    def entries(self, at: Editing) -> list[Entry]:
        return at.editor.merge(self.person, self.into)


class _Separate(_Message):
    do: Literal["separate"]
    person: str

    def entries(self, at: Editing) -> list[Entry]:
        return at.editor.separate(self.person)


class _Hide(_Message):
    do: Literal["hide"]
    person: str
    hidden: bool

    def entries(self, at: Editing) -> list[Entry]:
        return at.editor.hide(self.person, self.hidden)


class _LeaveOut(_Message):
    do: Literal["leave-out"]
    game: str
    left_out: bool

    def entries(self, at: Editing) -> list[Entry]:
        return at.editor.leave_out(self.game, self.left_out)


class _NameSeats(_Message):
    do: Literal["name-seats"]
    game: str
    names: dict[str, str]

    def entries(self, at: Editing) -> list[Entry]:
        return at.editor.name_seats(self.game, self.names)


class _DeleteGame(_Message):
    do: Literal["delete-game"]
    game: str
    deleted: bool

    def entries(self, at: Editing) -> list[Entry]:
        return at.editor.delete_game(self.game, self.deleted)


class _DeletePerson(_Message):
    do: Literal["delete-person"]
    person: str
    deleted: bool

    def entries(self, at: Editing) -> list[Entry]:
        return at.editor.delete_person(self.person, self.deleted)


class _Season(_Message):
    do: Literal["season"]
    season: str | None = None
    name: str
    first: _Night
    last: _Night

    def entries(self, at: Editing) -> list[Entry]:
        return league_edits.season(at.editor.roster, self.season, self.name, self.first, self.last)


class _DeleteSeason(_Message):
    do: Literal["delete-season"]
    season: str
    deleted: bool

    def entries(self, at: Editing) -> list[Entry]:
        return league_edits.delete_season(at.editor.roster, self.season, self.deleted)


class _Event(_Message):
    do: Literal["event"]
    night: _Night
    name: str
    final: str | None = None

    def entries(self, at: Editing) -> list[Entry]:
        return league_edits.event(at.editor, at.nights, self.night, self.name, self.final)


class _Result(_Message):
    do: Literal["result"]
    night: _Night
    placings: list[str]

    def entries(self, at: Editing) -> list[Entry]:
        return league_edits.result_by_hand(at.editor, at.nights, self.night, self.placings, at.now)


_OfPeople = _Add | _Rename | _Merge | _Separate | _Hide | _DeletePerson
Edit = _OfPeople | _LeaveOut | _NameSeats | _DeleteGame | _Season | _DeleteSeason | _Event | _Result
_EDITS: TypeAdapter[Edit] = TypeAdapter(Annotated[Edit, Field(discriminator="do")])
parse = _EDITS.validate_json
