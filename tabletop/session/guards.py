"""Input that is dropped before it reaches the referee."""

from __future__ import annotations

from collections.abc import Callable

from tabletop.referee import arranging, commands, moves
from tabletop.referee.commands import Command
from tabletop.rules import Game, RefusedError, checked_new_name
from tabletop.rules.names import same_name

GUARD_S = 0.7
"""Nobody sees a change and answers it this fast, so such a press was meant for the view before."""
UNDO_GUARD_S = 2.0
"""Two people who notice one slip reach for undo a good deal further apart."""


class ChangeGuard:
    """Knows who last changed the game. A source is "panel" or one page; None is a script, a bot or the camera."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._source: str | None = None
        self._changed_at, self._by_undo = float("-inf"), False

    def check(self, command: Command, source: str | None) -> None:
        if source is None or source == self._source:
            return
        since = self._clock() - self._changed_at
        if self._by_undo and isinstance(command, commands.Undo) and since < UNDO_GUARD_S:
            raise RefusedError("just-undone")
        if since < GUARD_S:
            raise RefusedError("just-changed")

    def changed(self, source: str | None = None, command: Command | None = None) -> None:
        self._source, self._changed_at, self._by_undo = source, self._clock(), isinstance(command, commands.Undo)


def check_new_names(command: Command, game: Game | None) -> None:
    """A name that is already at the table passes, so that a stored game's players can play again."""
    seated = [player.name for player in game.players] if game else []
    if isinstance(command, moves.Start):
        for at, name in enumerate(command.names):
            if name not in seated:
                checked_new_name(name, command.names[:at])
    for move in (
        arranging.in_order(command.moves, game) if game and isinstance(command, commands.Arrange) else (command,)
    ):
        if isinstance(move, moves.Join):
            seated.append(checked_new_name(move.name, seated))
        elif isinstance(move, moves.Rename):
            seated = [name for name in seated if not same_name(name, move.name)]
            seated.append(checked_new_name(move.new_name, seated))
        elif isinstance(move, moves.Leave):
            seated = [name for name in seated if not same_name(name, move.name)]
