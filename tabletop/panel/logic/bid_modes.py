"""In calls-only play, the one bid or pass that a computer player has to answer."""

from __future__ import annotations

from dataclasses import dataclass

from tabletop.panel.display.seat_screens import seat_look
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.presses import Gestures
from tabletop.panel.logic.seat_modes import player_at, seat_gestures
from tabletop.panel.output import Look
from tabletop.referee import moves
from tabletop.rules import Bid, Game, Player, RefusedError, note


def before_computers(game: Game) -> list[Player]:
    """The people whose bids a computer player answers."""
    return [one for one in game.playing if not one.computer and game.player(game.after(one.name)).computer]


def _move(bid: Bid | None, name: str) -> moves.Move:
    return moves.PlaceBid(bid, name) if bid else moves.Pass(name)


def put_to_computer(bid: Bid | None, table: PanelContext) -> Mode | None:
    """With no bid, it is a pass."""
    first, *others = before_computers(table.game)
    if others:
        return WhoSaidIt(bid)
    table.do(_move(bid, first.name))
    return None


@dataclass(frozen=True)
class WhoSaidIt(Mode):
    bid: Bid | None

    def gestures(self, table: PanelContext) -> Gestures:
        return seat_gestures(table.game)

    def press(self, key: str, table: PanelContext) -> Mode | None:
        if key.isdigit() and (player := player_at(key, table.game)) in before_computers(table.game):
            table.do(_move(self.bid, player.name))
        elif key != "undo":
            raise RefusedError("panel-not-listed" if key.isdigit() else "panel-seat-or-undo")
        return None

    def look(self, table: PanelContext) -> Look:
        asked = note("panel-who-bid", bid=self.bid) if self.bid else note("panel-who-passed")
        return seat_look("bidder", asked, asked, table.game, before_computers(table.game), None)
