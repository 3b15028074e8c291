"""The modes in which a seat says what no call did: who lost or gained a die, or whom the camera is asking about."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from tabletop.panel.display.seat_screens import seat_look
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.presses import STEPS, Gestures, holds_for
from tabletop.panel.output import Look
from tabletop.referee import moves
from tabletop.referee.view import View
from tabletop.rules import Game, Player, RefusedError, note

Change = Literal[-1, 1]


def player_at(key: str, game: Game) -> Player:
    seated = {str(player.seat): player for player in game.players}
    if key not in seated:
        raise RefusedError("panel-empty-seat", seat=int(key))
    return seated[key]


def seat_gestures(game: Game) -> Gestures:
    return Gestures(holds_for(player.seat for player in game.players))


def _endings(view: View, change: Change) -> dict[str, moves.EndRound]:
    """By player. A question about an earlier round comes before the running one."""
    asked = view.question.choices if view.question else ()
    choices = asked if any(isinstance(choice.command, moves.EndRound) for choice in asked) else view.endings
    commands = (choice.command for choice in choices)
    return {move.name: move for move in commands if isinstance(move, moves.EndRound) and move.change == change}


def end_round(key: str, change: Change, table: PanelContext) -> None:
    name = player_at(key, table.game).name
    if (ending := _endings(table.snapshot.view, change).get(name)) is None:
        table.game.acting(name)
        raise RefusedError("panel-could-not-calza", name=name)
    table.do(ending)


def answer_with_seat(key: str, table: PanelContext) -> None:
    name, question = player_at(key, table.game).name, table.snapshot.view.question
    for choice in question.choices if question else ():
        if choice.name == name:
            return table.do(choice.command)
    raise RefusedError("panel-not-listed")


@dataclass(frozen=True)
class WhoLost(Mode):
    """`+` turns it into who gained, and `-` back again."""

    change: Change = -1

    @classmethod
    def opened(cls, table: PanelContext, change: Change = -1) -> WhoLost:
        if not _endings(table.snapshot.view, -1):
            table.game.bidding()
        if not _endings(table.snapshot.view, change):
            raise RefusedError("panel-nobody-gains")
        return cls(change)

    def gestures(self, table: PanelContext) -> Gestures:
        return seat_gestures(table.game)

    def press(self, key: str, table: PanelContext) -> Mode | None:
        if key in STEPS:
            return WhoLost.opened(table, 1 if key == "plus" else -1)
        if key.isdigit():
            end_round(key, self.change, table)
        elif key != "undo":
            raise RefusedError("panel-seat-or-undo")
        return None

    def look(self, table: PanelContext) -> Look:
        game, endings = table.game, _endings(table.snapshot.view, self.change)
        asked, other = (
            (note("panel-who-lost"), note("panel-gained-key"))
            if self.change < 0
            else (note("panel-who-gained"), note("panel-lost-key"))
        )
        offered = [player for player in game.players if player.name in endings]
        return seat_look("loser", asked, asked, game, offered, None, other, lit="lose" if self.change < 0 else "gain")


@dataclass(frozen=True)
class WhoseHand(Mode):
    """The camera's question, taken up while the digits would otherwise be bids."""

    def gestures(self, table: PanelContext) -> Gestures:
        return seat_gestures(table.game)

    def press(self, key: str, table: PanelContext) -> Mode | None:
        if key.isdigit():
            answer_with_seat(key, table)
        elif key != "undo":
            raise RefusedError("panel-seat-or-undo")
        return None

    def look(self, table: PanelContext) -> Look:
        game, question = table.game, table.snapshot.view.question
        asked = question.note if question else note("panel-whose-hand")
        return seat_look("loser", asked, asked, game, [one for one in game.playing if not one.computer], None)


def take_up_question(table: PanelContext) -> Mode:
    question = table.snapshot.view.question
    about_a_round = question and any(isinstance(choice.command, moves.EndRound) for choice in question.choices)
    return WhoLost() if about_a_round else WhoseHand()
