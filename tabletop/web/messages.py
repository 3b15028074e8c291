"""What a page may send, checked for shape here and for legality by the rules."""

from __future__ import annotations

import secrets
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from tabletop.referee import commands, moves
from tabletop.referee.commands import Command
from tabletop.rules import Bid, CallKind, Rules
from tabletop.text import Language

Small = Annotated[int, Field(ge=-999, le=999)]
Pixels = Annotated[float, Field(ge=-1, le=100_000)]
Words = Annotated[str, Field(max_length=200)]
Key = Literal["1", "2", "3", "4", "5", "6", "minus", "plus", "dudo", "calza", "undo", "ok"]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class _Order(_Strict):
    revision: Words


class _Start(_Order):
    do: Literal["start"]
    names: tuple[Words, ...]
    rules: dict[Words, Words] = Field(default_factory=dict)
    starter: Words | None = None
    """None leaves it to chance."""

    def command(self) -> Command:
        rules = Rules().switched(self.rules.items())
        if self.starter or not self.names:
            return moves.Start(self.names, rules, starter=self.starter)
        return moves.Start(self.names, rules, starter=secrets.choice(self.names))


class _Plain(_Order):
    do: Literal["undo", "reroll", "trust-camera"]

    def command(self) -> Command:
        if self.do == "reroll":
            return moves.Reroll()
        return commands.Undo() if self.do == "undo" else commands.TrustCamera()


class _Bid(_Order):
    do: Literal["bid", "amend-bid"]
    bid: tuple[Small, Small]
    by: Words | None = None

    def command(self) -> Command:
        return moves.PlaceBid(Bid(*self.bid), self.by) if self.do == "bid" else commands.AmendBid(Bid(*self.bid))


class _Call(_Order):
    do: Literal["call"]
    kind: CallKind
    caller: Words
    bid: tuple[Small, Small] | None = None
    """The bid that was really called, to catch up or to correct an open call."""

    def command(self) -> Command:
        if self.bid:
            return commands.CorrectCall(self.kind, self.caller, Bid(*self.bid))
        return moves.MakeCall(self.kind, self.caller)


class _Count(_Order):
    do: Literal["count"]
    count: Small

    def command(self) -> Command:
        return moves.GiveCount(self.count)


class _CorrectDie(_Order):
    do: Literal["correct-die"]
    id: int
    face: Small | None

    def command(self) -> Command:
        return commands.CorrectDie(self.id, self.face)


class _AddDie(_Order):
    do: Literal["add-die"]
    face: Small
    x: Pixels = -1
    y: Pixels = -1

    def command(self) -> Command:
        return commands.AddDie(self.face, self.x, self.y)


class _SetHand(_Order):
    do: Literal["set-hand"]
    name: Words
    dice: Small

    def command(self) -> Command:
        return moves.SetHand(self.name, self.dice)


class _Leave(_Order):
    do: Literal["leave"]
    name: Words

    def command(self) -> Command:
        return moves.Leave(self.name)


class _Join(_Order):
    do: Literal["join"]
    name: Words
    dice: Small
    after: Words

    def command(self) -> Command:
        return moves.Join(self.name, self.dice, self.after)


class _Rename(_Order):
    do: Literal["rename"]
    name: Words
    to: Words

    def command(self) -> Command:
        return moves.Rename(self.name, self.to)


class _Reseat(_Order):
    do: Literal["reseat"]
    names: tuple[Words, ...]

    def command(self) -> Command:
        return moves.Reseat(self.names)


class _ChangeRules(_Order):
    do: Literal["change-rules"]
    rules: dict[Words, Words] = Field(min_length=1)

    def command(self) -> Command:
        return moves.ChangeRules(tuple(self.rules.items()))


_Play = _Start | _Plain | _Bid | _Call | _Count | _CorrectDie | _AddDie
_Housekeeping = _SetHand | _Leave | _Join | _Rename | _Reseat | _ChangeRules
ORDER: TypeAdapter[_Play | _Housekeeping] = TypeAdapter(Annotated[_Play | _Housekeeping, Field(discriminator="do")])


class Prefer(_Strict):
    language: Language | None = None
    muted: bool | None = None
    aid: bool | None = None


class Hold(_Strict):
    page: Words
    held: bool


class Press(_Strict):
    key: Key
    down: bool


class Ask(_Strict):
    to: Literal["resume", "open-live-view", "allow-live-view", "close-live-view", "power-off"]
