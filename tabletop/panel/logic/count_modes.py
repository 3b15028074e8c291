"""The modes over an open call: the count given by eye, and striking out something that is no die."""

from __future__ import annotations

from dataclasses import dataclass

from tabletop.panel.display.game_screens import call_head, call_lights, closeup
from tabletop.panel.display.seat_screens import hold_hint
from tabletop.panel.logic.call_modes import CALLS, call_pressed
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.numbers import Number
from tabletop.panel.logic.presses import STEPS, Gestures, holds_for
from tabletop.panel.output import Lights, Look, Screen
from tabletop.referee import commands, moves
from tabletop.rules import Game, RefusedError, note, open_call


def dice_on_the_table(game: Game) -> int:
    """The most that people can count. The box adds the computer players' dice."""
    return sum(player.dice for player in game.players if not player.computer)


@dataclass(frozen=True)
class EnterCount(Mode):
    count: Number

    @classmethod
    def opened_by(cls, key: str, table: PanelContext) -> EnterCount:
        """`+` starts at the least count that makes the bid, `-` just short of it, and a digit at itself."""
        game = table.game
        needed = open_call(game)[0].bid.quantity - table.snapshot.view.computers_total
        if key not in STEPS:
            return cls(Number(0))._typed(key, game)
        return cls(Number(min(max(0, needed - (key == "minus")), dice_on_the_table(game))))

    @property
    def patience(self) -> float:
        return 60

    def gestures(self, table: PanelContext) -> Gestures:
        most = dice_on_the_table(table.game)
        return Gestures(holds_for(range(most + 1)), self.count.next_digits(most))

    def press(self, key: str, table: PanelContext) -> Mode | None:
        if key in STEPS or key.isdigit():
            return self._typed(key, table.game)
        if key in CALLS:
            return call_pressed(table, CALLS[key])
        if key == "ok":
            table.do(moves.GiveCount(self.count.value))
        return None

    def _typed(self, key: str, game: Game) -> EnterCount:
        most = dice_on_the_table(game)
        if not 0 <= (count := self.count.after(key, most)).value <= most:
            raise RefusedError("bad-count", in_play=most)
        return EnterCount(count)

    def look(self, table: PanelContext) -> Look:
        game, count = table.game, self.count.value
        face = open_call(game)[0].bid.face
        asked = note("panel-how-many-wild" if len(game.matching_faces(face)) > 1 else "panel-how-many", face=face)
        hints = note("panel-count-keys"), *hold_hint(range(dice_on_the_table(game) + 1))
        if dice_on_the_table(game) < game.dice_in_play:
            hints = note("panel-box-adds", count=table.snapshot.view.computers_total), *hints
        lights: Lights = {**call_lights(game), "lose": "on", "gain": "on"}
        screen = Screen(call_head(game), (asked,), str(count), hints)
        return Look("count", screen, lights, (asked, note("panel-count-is", count=count)), count)


@dataclass(frozen=True)
class NotADie(Mode):
    """OK alone could be taken for "yes, that face", so striking a die out takes a second OK."""

    die: int

    @property
    def confirms(self) -> bool:
        return True

    def press(self, key: str, table: PanelContext) -> Mode | None:
        if key in STEPS:
            return EnterCount.opened_by(key, table)
        if key in CALLS:
            return call_pressed(table, CALLS[key])
        if key != "undo":
            table.do(commands.CorrectDie(self.die, int(key) if key.isdigit() else None))
        return None

    def look(self, table: PanelContext) -> Look:
        asked = note("panel-not-a-die")
        screen = Screen(call_head(table.game), (asked,), closeup=closeup(table.snapshot, self.die))
        return Look("not-a-die", screen, {**call_lights(table.game), "lose": "blink"}, (asked,))
