"""The state of a game between two moves."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, get_args

from tabletop.rules.house import FULL_HAND, Rules
from tabletop.rules.names import LONGEST_NAME, same_name
from tabletop.rules.notes import RefusedError

FACES = range(1, 7)
MOST_PLAYERS = 10

CallKind = Literal["dudo", "calza"]
Direction = Literal["left", "right"]
Level = Literal["beginner", "regular", "expert"]
LEVELS: tuple[Level, ...] = get_args(Level)


@dataclass(frozen=True)
class Bid:
    """At least `quantity` dice on the table show `face`."""

    quantity: int
    face: int


@dataclass(frozen=True)
class Said:
    bidder: str
    bid: Bid


@dataclass(frozen=True)
class Call:
    kind: CallKind
    caller: str


@dataclass(frozen=True)
class Player:
    name: str
    seat: int
    """From 1. It stays the same when others come and go, so it need not rise in turn order."""
    dice: int = FULL_HAND
    had_palifico: bool = False
    spares: int = 0
    """Losses that cost no die. A spare is not in the cup."""
    computer: Level | None = None
    """How well it plays, if the box plays this seat."""


@dataclass(frozen=True)
class Game:
    players: tuple[Player, ...]
    """In their order round the table, to the left."""
    rules: Rules
    opener: str
    turn: str | None
    """None once the game is over."""
    bids: tuple[Said, ...] = ()
    """This round's, the standing one last."""
    call: Call | None = None
    palifico: bool = False
    next_rules: Rules | None = None
    """A change that waits for the next round."""
    roll: int = 1
    """How many times the cups have been shaken."""
    direction: Direction = "left"
    """The way that this round runs."""
    passer: str | None = None
    """Who passed, if that was the last thing said before any call."""
    ended: bool = False
    """The table stopped the game while several players had dice."""

    @property
    def playing(self) -> tuple[Player, ...]:
        return tuple(player for player in self.players if player.dice)

    @property
    def dice_in_play(self) -> int:
        return sum(player.dice for player in self.players)

    @property
    def leaders(self) -> tuple[str, ...]:
        """Who holds the most, spares included. They share the win of a game that the table has ended."""
        most = max(player.dice + player.spares for player in self.playing)
        return tuple(player.name for player in self.playing if player.dice + player.spares == most)

    @property
    def winner(self) -> str | None:
        return self.leaders[0] if self.ended or len(self.playing) == 1 else None

    @property
    def under_way(self) -> bool:
        """Whether anything has been logged in this round."""
        return bool(self.bids or self.passer)

    @property
    def doubted(self) -> str | None:
        """Whose pass the open call doubts. None if there is no call, or if it is against a bid."""
        return self.passer if self.call else None

    @property
    def standing(self) -> Said | None:
        return self.bids[-1] if self.bids else None

    @property
    def ones_are_wild(self) -> bool:
        return self.rules.wild_ones and not self.palifico

    def matching_faces(self, face: int) -> frozenset[int]:
        return frozenset({face, 1} if self.ones_are_wild else {face})

    def player(self, name: str) -> Player:
        for alike in (str.__eq__, same_name):  # nearly every look-up is exact, and that is far cheaper
            for player in self.players:
                if alike(player.name, name):
                    return player
        known = tuple(player.name for player in self.players)
        raise RefusedError("unknown-player", name=name[: LONGEST_NAME + 1], known=known)

    def acting(self, name: str) -> Player:
        """The named player, who must still have dice."""
        player = self.player(name)
        if not player.dice:
            raise RefusedError("player-out", name=player.name)
        return player

    def after(self, name: str, way: int = 1) -> str:
        """The next player who still has dice, the way that this round runs, or with `way` -1 the one before."""
        way = -way if self.direction == "right" else way
        at, seats = self.players.index(self.player(name)), len(self.players)
        round_the_table = (self.players[(at + way * step) % seats] for step in range(1, seats + 1))
        return next(player.name for player in round_the_table if player.dice)

    def in_progress(self) -> str:
        """Who is on turn, in a game that must not be over."""
        if self.turn is None:
            raise RefusedError("game-over", winner=self.winner)
        return self.turn

    def bidding(self) -> str:
        """Who is on turn, in a round that must not have been called."""
        turn = self.in_progress()
        if self.call:
            raise RefusedError("call-open", call=self.call.kind)
        return turn
