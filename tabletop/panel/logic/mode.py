"""What every mode of the panel is, and what it may act on."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from tabletop.panel.logic.presses import Gestures
from tabletop.panel.output import Look
from tabletop.referee import commands, moves
from tabletop.referee.commands import Command
from tabletop.rules import Game, RefusedError
from tabletop.session import GameSession, Snapshot

SOURCE = "panel"


@dataclass(frozen=True)
class BoxActions:
    """What the menu can ask of the machine, each None where it cannot be done. Both return at once."""

    power_off: Callable[[], None] | None = None
    open_hotspot: Callable[[], None] | None = None


@dataclass
class PanelContext:
    """The session as the player saw it, and then as the press has left it."""

    session: GameSession
    snapshot: Snapshot
    chance: random.Random
    box: BoxActions
    guest: bool = False
    """Whether the press came from a joined phone."""

    def check_at_the_box(self) -> None:
        if self.guest:
            raise RefusedError("panel-host-only")

    @property
    def game(self) -> Game:
        if self.snapshot.view.game is None:
            raise RefusedError("no-game")
        return self.snapshot.view.game

    def do(self, command: Command) -> None:
        self.session.do(command, self.snapshot.view.revision, source=SOURCE)
        self.snapshot = self.session.snapshot

    def arrange(self, move: moves.Arrangement) -> None:
        self.do(commands.Arrange((move,)))


class Mode(ABC):
    """Something open over the game: a question of the panel's own, or the menu. No verdict falls meanwhile."""

    @property
    def patience(self) -> float:
        """Seconds with no press until `expire`."""
        return 30

    @property
    def confirms(self) -> bool:
        """Whether it asks "are you sure?", which a second tap on the key that opened it must not answer."""
        return False

    @property
    def takes_paso(self) -> bool:
        return False

    def gestures(self, table: PanelContext) -> Gestures:
        return Gestures()

    @abstractmethod
    def press(self, key: str, table: PanelContext) -> Mode | None:
        """The mode that follows, or None for the game. A RefusedError leaves this one open."""

    @abstractmethod
    def look(self, table: PanelContext) -> Look: ...

    def expire(self, table: PanelContext) -> None:
        """Nobody answered. The mode closes whether or not this raises RefusedError."""
        raise RefusedError("panel-timed-out")
