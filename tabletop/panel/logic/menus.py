"""The main menu, and its lines about the game in progress: rules, a reroll and fixing a hand."""

from __future__ import annotations

from functools import partial

from tabletop.panel.logic.box_menu import box_menu
from tabletop.panel.logic.lists import Confirm, Item, Menu, by_seat, numbered
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.people_menus import come_and_go_menu, dice_menu, house_rules, new_game_menu
from tabletop.referee import moves
from tabletop.rules import PRESETS, SWITCHES, Player, Rules, note


def _adopt(wanted: Rules, table: PanelContext) -> None:
    if changes := wanted.differences(house_rules(table)):
        table.arrange(moves.ChangeRules(changes))


def _switch_menu(switch: str, table: PanelContext) -> Menu:
    now, values = house_rules(table), SWITCHES[switch]
    choices = ((note(f"panel-is-{value}"), partial(_adopt, now.switched([(switch, value)]))) for value in values)
    return numbered(note(f"panel-rule-{switch}"), choices, values.index(now.setting(switch)))


def _switches_menu(table: PanelContext) -> Menu:
    choices = ((note(f"panel-rule-{switch}"), partial(_switch_menu, switch)) for switch in SWITCHES)
    return numbered(note("panel-house-rules"), choices)


def _rules_menu(table: PanelContext) -> Menu:
    presets = [(note(f"panel-preset-{name}"), partial(_adopt, preset)) for name, preset in PRESETS.items()]
    now = house_rules(table)
    cursor = list(PRESETS.values()).index(now) if now in PRESETS.values() else len(PRESETS)
    title = note("panel-rules-next" if table.game.bids else "panel-rules")
    return numbered(title, [*presets, (note("panel-house-rules"), _switches_menu)], cursor)


def _ask_to_reroll(table: PanelContext) -> Confirm:
    return Confirm(note("panel-reroll-ask"), lambda table: table.do(moves.Reroll()))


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


def main_menu(table: PanelContext) -> Menu:
    """Lines keep their digits when those that need a game in progress are left out."""
    game = table.snapshot.view.game
    in_game = (
        Item(2, note("panel-rules"), _rules_menu),
        Item(3, note("panel-reroll"), _ask_to_reroll),
        Item(4, note("panel-fix-hand"), _fix_menu),
        Item(5, note("panel-come-and-go"), come_and_go_menu),
    )
    first, last = Item(1, note("panel-new-game"), new_game_menu), Item(6, note("panel-box"), box_menu)
    return Menu(note("panel-menu"), (first, *(in_game if game and not game.winner else ()), last))
