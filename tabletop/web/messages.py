"""What a page may send, checked for shape here and for legality by the rules."""

from __future__ import annotations

import secrets
from abc import abstractmethod
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from tabletop.referee import commands, moves
from tabletop.referee.commands import Command
from tabletop.rules import Bid, CallKind, Direction, Level, Rules
from tabletop.text import Language

LONGEST_CLUB_NAME = 40
Small = Annotated[int, Field(ge=-999, le=999)]
Pixels = Annotated[float, Field(ge=-1, le=100_000)]
Words = Annotated[str, Field(max_length=200)]
Key = Literal["1", "2", "3", "4", "5", "6", "minus", "plus", "dudo", "calza", "undo", "ok"]
_PLAIN: dict[str, Command] = {
    "redo": commands.Redo(),
    "reroll": moves.Reroll(),
    "trust-camera": commands.TrustCamera(),
    "deny": commands.Deny(),
    "end-now": moves.EndNow(),
}


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class _Order(_Strict):
    revision: Words
    page: Words | None = None
    """The sender's id. With it, the command is refused for a moment after somebody else has changed the game."""


class _Start(_Order):
    do: Literal["start"]
    names: tuple[Words, ...]
    rules: dict[Words, Words] = Field(default_factory=dict)
    starter: Words | None = None
    """None leaves it to chance."""
    computers: tuple[Level | None, ...] = ()
    """For each name, the level of the computer that plays it."""

    def command(self) -> Command:
        rules = Rules().switched(self.rules.items())
        starter = self.starter or (secrets.choice(self.names) if self.names else None)
        return moves.Start(
            self.names, rules, starter=starter, computers=self.computers if any(self.computers) else None
        )


class _Plain(_Order):
    do: Literal["redo", "reroll", "trust-camera", "deny", "end-now"]

    def command(self) -> Command:
        return _PLAIN[self.do]


class _Undo(_Order):
    do: Literal["undo"]
    sure: bool = False
    """Whether a page has confirmed an undo that the state warns of."""

    def command(self) -> Command:
        return commands.Undo(self.sure)


class _Bid(_Order):
    do: Literal["bid", "amend-bid"]
    bid: tuple[Small, Small]
    by: Words | None = None

    def command(self) -> Command:
        return moves.PlaceBid(Bid(*self.bid), self.by) if self.do == "bid" else commands.AmendBid(Bid(*self.bid))


class _Pass(_Order):
    do: Literal["paso"]
    by: Words | None = None

    def command(self) -> Command:
        return moves.Pass(self.by)


class _JudgePass(_Order):
    do: Literal["judge-pass"]
    true: bool

    def command(self) -> Command:
        return moves.JudgePass(self.true)


class _EndRound(_Order):
    do: Literal["lost", "gained"]
    name: Words

    def command(self) -> Command:
        return moves.EndRound(self.name, -1 if self.do == "lost" else 1)


class _Answer(_Order):
    """One of the answers that the state lists with a question."""

    do: Literal["answer"]
    id: Words


class _Call(_Order):
    do: Literal["call"]
    kind: CallKind
    caller: Words
    bid: tuple[Small, Small] | None = None
    """The bid that was really called, to catch up or to correct an open call."""
    bidder: Words | None = None

    def command(self) -> Command:
        if self.bid:
            return commands.CorrectCall(self.kind, self.caller, Bid(*self.bid), self.bidder)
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
    owner: Words | None = None

    def command(self) -> Command:
        return commands.AddDie(self.face, self.x, self.y, self.owner)


class _Change(_Order):
    """Housekeeping, sent alone or as a part of `arrange`. A part needs no revision of its own."""

    revision: Words = ""

    @abstractmethod
    def move(self) -> moves.Arrangement: ...

    def command(self) -> Command:
        return commands.Arrange((self.move(),))


class _SetHand(_Change):
    do: Literal["set-hand"]
    name: Words
    dice: Small

    def move(self) -> moves.Arrangement:
        return moves.SetHand(self.name, self.dice)


class _Leave(_Change):
    do: Literal["leave"]
    name: Words

    def move(self) -> moves.Arrangement:
        return moves.Leave(self.name)


class _Join(_Change):
    do: Literal["join"]
    name: Words
    dice: Small
    after: Words
    computer: Level | None = None

    def move(self) -> moves.Arrangement:
        return moves.Join(self.name, self.dice, self.after, self.computer)


class _Rename(_Change):
    do: Literal["rename"]
    name: Words
    to: Words

    def move(self) -> moves.Arrangement:
        return moves.Rename(self.name, self.to)


class _Reseat(_Change):
    do: Literal["reseat"]
    names: tuple[Words, ...]

    def move(self) -> moves.Arrangement:
        return moves.Reseat(self.names)


class _ChangeRules(_Change):
    do: Literal["change-rules"]
    rules: dict[Words, Words] = Field(min_length=1)

    def move(self) -> moves.Arrangement:
        return moves.ChangeRules(tuple(self.rules.items()))


class _Direction(_Change):
    do: Literal["direction"]
    way: Direction

    def move(self) -> moves.Arrangement:
        return moves.SetDirection(self.way)


class _Arrange(_Order):
    """Several changes as one step of undo: all of them, or none."""

    do: Literal["arrange"]
    changes: tuple[Annotated[_SetHand | _Leave | _Join | _Rename | _Reseat, Field(discriminator="do")], ...] = Field(
        min_length=1
    )

    def command(self) -> Command:
        return commands.Arrange(tuple(change.move() for change in self.changes))


_Settling = _Count | _JudgePass | _EndRound | _Answer | _CorrectDie | _AddDie
_Play = _Start | _Plain | _Undo | _Bid | _Pass | _Call | _Settling
_Housekeeping = _Arrange | _SetHand | _Leave | _Join | _Rename | _Reseat | _ChangeRules | _Direction
ORDER: TypeAdapter[_Play | _Housekeeping] = TypeAdapter(Annotated[_Play | _Housekeeping, Field(discriminator="do")])


class Prefer(_Strict):
    language: Language | None = None
    muted: bool | None = None
    aid: bool | None = None
    calls_only: bool | None = None
    recording: bool | None = None
    club: Annotated[str, Field(max_length=LONGEST_CLUB_NAME)] | None = None


class PictureFace(_Strict):
    colour: Words
    face: Annotated[int, Field(ge=1, le=6)] | None
    """None leaves it to be worked out in play."""


class Hold(_Strict):
    page: Words
    held: bool


class Press(_Strict):
    key: Key
    down: bool


class Ask(_Strict):
    to: Literal[
        "resume",
        "open-live-view",
        "allow-live-view",
        "close-live-view",
        "power-off",
        "stay-on",
        "say-again",
        "forget-dice",
    ]
