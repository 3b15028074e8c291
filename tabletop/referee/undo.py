"""The referee of a live game, where each thing that a person does is one step for undo and redo."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from tabletop.referee import commands, mending, moves
from tabletop.referee.actions import action_note, ending_note, step_note
from tabletop.referee.commands import Command
from tabletop.referee.computers import SecretHands
from tabletop.referee.events import Event, Log, Step, Undone
from tabletop.referee.referee import Position, Referee
from tabletop.referee.rewriting import Steps
from tabletop.referee.view import View
from tabletop.reveal.report import Unsettled
from tabletop.rules import Note, RefusedError, note

_MOST_REMEMBERED = 500
NEW_GAME = note("action-new-game")


@dataclass(frozen=True)
class _WayBack:
    """How to reverse an action that did more than add one step, or how to reverse an undo."""

    what: Note
    holds_at: Steps
    """It applies while the log's steps are these."""
    position: Position


class UndoingReferee(Referee):
    """The ways back are kept in memory. After a restart, undo takes back the moves as they stand in the log."""

    def __init__(
        self,
        log: Log | None = None,
        name_evidence: Callable[[], str | None] = lambda: None,
        secret_hands: SecretHands = lambda _: {},
    ) -> None:
        self._undos: deque[_WayBack] = deque(maxlen=_MOST_REMEMBERED)
        self._redos: list[tuple[_WayBack, _WayBack | None]] = []
        """Each with the way back that its undo used up."""
        self._discarded: tuple[moves.Start, list[tuple[_WayBack, _WayBack | None]]] | None = None
        self._undone: tuple[int, Note] | None = None
        super().__init__(log, name_evidence, secret_hands)

    @property
    def discarded_start(self) -> moves.Start | None:
        """The start of the game that the last undo discarded. To redo that, do this very command."""
        return self._discarded[0] if self._discarded else None

    def view(self) -> View:
        view = super().view()
        undone = self._undone[1] if self._undone and self._undone[0] == view.revision else None
        redo = NEW_GAME if self._discarded else self._redos[-1][0].what if self._can_redo() else None
        return replace(view, undo=self._next_undo(), redo=redo, undone=undone)

    def do(self, command: Command) -> list[Event]:
        if isinstance(command, commands.Undo):
            return self._take_back()
        if isinstance(command, commands.Redo):
            return self._put_back()
        before, revision, discarded = self.position, self.revision, self._discarded
        is_mended = self._way_back() is not None
        events = super().do(command)
        if self.revision == revision:
            return events
        self._redos, self._discarded = [], None
        if discarded and command is discarded[0]:
            self._redos = discarded[1]
            self._say("put-back", NEW_GAME)
        elif not isinstance(command, moves.Start) and not self._is_one_step(command, events, is_mended):
            self._undos.append(_WayBack(action_note(command, before.log, self.log), self.log.steps, before))
        return events

    def _move(self, move: moves.Move) -> list[Event]:
        if isinstance(move, moves.PlaceBid | moves.Pass) and move.by and self._ending_place() is None:
            return self._rewrite(mending.caught_up(self.log.steps, move), self.log.kept)
        return super()._move(move)

    def _infer(self, unsettled: Unsettled) -> list[Event]:
        """The camera may put its ending before bids that are already logged, and one undo still takes it back."""
        before = self.position
        if events := super()._infer(unsettled):
            ending = next(e.move for e in events if isinstance(e, Step) and isinstance(e.move, moves.EndRound))
            self._undos.append(_WayBack(ending_note(ending, before.log.game), self.log.steps, before))
        return events

    def resume(self, log: Log) -> None:
        super().resume(log)
        self._undos.clear()
        self._redos, self._discarded = [], None

    def discard_for(self, earlier: Log) -> None:
        """Take back the start of this game, and turn to the one before it."""
        start, redos = self.log.steps[0].move, self._redos
        assert isinstance(start, moves.Start)
        self.resume(earlier)
        self._discarded = start, redos
        self._say("took-back", NEW_GAME)

    def _is_one_step(self, command: Command, events: list[Event], is_mended: bool) -> bool:
        """Whether taking back the log's last step is the way back. A bid and its amendments are one step.

        A photograph and its verdict are two, so that a corrected bid can be judged on the same photograph.
        """
        if isinstance(command, commands.Judge):
            return True
        kinds = [type(event) for event in events if isinstance(event, Step | Undone)]
        if isinstance(command, commands.AmendBid):
            return kinds == [Undone, Step] and not is_mended
        return kinds == [Step] and isinstance(command, moves.Move)

    def _way_back(self) -> _WayBack | None:
        return self._undos[-1] if self._undos and self._undos[-1].holds_at == self.log.steps else None

    def _can_redo(self) -> bool:
        return bool(self._redos) and self._redos[-1][0].holds_at == self.log.steps

    def _next_undo(self) -> Note | None:
        if way_back := self._way_back():
            return way_back.what
        return step_note(self.log) if len(self.log.steps) > 1 else None

    def _take_back(self) -> list[Event]:
        what, position = self._next_undo(), self.position
        if what and (way_back := self._way_back()):
            events = self.restore(self._undos.pop().position)
        else:
            way_back, events = None, super().do(commands.Undo())
            if self.log.steps[-1].with_call and not self._way_back():
                events += super().do(commands.Undo())
        assert what
        if self.log.steps != position.log.steps:  # an answer needs no redo: its question is up again
            self._redos.append((_WayBack(what, self.log.steps, position), way_back))
        self._discarded = None
        self._say("took-back", what)
        return events

    def _put_back(self) -> list[Event]:
        if not self._can_redo():
            raise RefusedError("nothing-to-redo")
        redo, way_back = self._redos.pop()
        events = self.restore(redo.position)
        if way_back:
            self._undos.append(way_back)
        self._say("put-back", redo.what)
        return events

    def _say(self, key: str, what: Note) -> None:
        self._undone = self.revision, note(key, what=what)
