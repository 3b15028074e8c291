"""The main menu, and its lines about the game in progress: its rules, its hands and its direction."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import get_args

from tabletop.panel.logic.box_menu import box_menu
from tabletop.panel.logic.lists import Confirm, Item, Menu, by_seat, numbered
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.new_game import new_game_menu
from tabletop.panel.logic.people_menus import come_and_go_menu, dice_menu
from tabletop.panel.logic.rules_menus import house_rules, rules_menu
from tabletop.panel.logic.seat_modes import WhoLost
from tabletop.referee import moves
from tabletop.rules import Direction, Game, Player, Rules, note


def _adopt(wanted: Rules, table: PanelContext) -> None:
    if changes := wanted.differences(house_rules(table)):
        table.arrange(moves.ChangeRules(changes))


def _rules_menu(table: PanelContext) -> Menu:
    title = note("panel-rules-next" if table.game.under_way else "panel-rules")
    return rules_menu(title, house_rules(table), lambda rules: partial(_adopt, rules))


def _send_round(direction: Direction, table: PanelContext) -> None:
    if table.snapshot.view.bids_afresh or direction != table.game.direction:
        table.arrange(moves.SetDirection(direction))


def _direction_menu(table: PanelContext) -> Menu:
    """Given late, it passes the bids already logged to those who really made them."""
    choices = ((note(f"panel-to-the-{way}"), partial(_send_round, way)) for way in get_args(Direction))
    return numbered(note("panel-direction-ask"), choices, get_args(Direction).index(table.game.direction))


def _ask_to_reroll(table: PanelContext) -> Confirm:
    return Confirm(note("panel-reroll-ask"), lambda table: table.do(moves.Reroll()))


def _ask_to_end(table: PanelContext) -> Confirm:
    return Confirm(note("panel-end-now-ask"), lambda table: table.do(moves.EndNow()))


def _set_hand(player: Player, dice: int, table: PanelContext) -> Mode | None:
    def fix(table: PanelContext) -> None:
        table.arrange(moves.SetHand(player.name, dice))

    if dice == player.dice:
        return None
    if not dice:
        return Confirm(note("panel-out-ask", name=player.name), fix)
    fix(table)
    return None


def _hand_menu(player: Player, table: PanelContext) -> Menu:
    title = note("panel-dice-of", name=player.name)
    return dice_menu(title, lambda dice: partial(_set_hand, player, dice), 0, player.dice)


def _fix_menu(table: PanelContext) -> Menu:
    return by_seat(note("panel-whose-hand"), table.game.players, lambda player: partial(_hand_menu, player))


def _game_items(game: Game) -> Iterator[Item]:
    yield Item(2, note("panel-rules"), _rules_menu)
    yield Item(3, note("panel-reroll"), _ask_to_reroll)
    yield Item(4, note("panel-fix-hand"), _fix_menu)
    yield Item(5, note("panel-come-and-go"), come_and_go_menu)
    yield Item(7, note("panel-somebody-lost"), WhoLost.opened)
    yield Item(8, note("panel-end-now"), _ask_to_end)
    if game.rules.direction == "opener":
        yield Item(9, note("panel-rule-direction"), _direction_menu)


def main_menu(table: PanelContext) -> Menu:
    """Lines keep their digits when those that need a game in progress are left out."""
    game = table.snapshot.view.game
    always = Item(1, note("panel-new-game"), new_game_menu), Item(6, note("panel-box"), box_menu)
    items = *always, *(_game_items(game) if game and not game.winner else ())
    return Menu(note("panel-menu"), tuple(sorted(items, key=lambda item: item.digit or 0)))
