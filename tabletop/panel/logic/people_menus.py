"""The menus that list people, and those for coming and going during a game."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from tabletop import rules
from tabletop.panel.logic.lists import LAST_DIGIT, Confirm, Item, Menu, Pick, by_seat, numbered
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.referee import moves
from tabletop.rules import FULL_HAND, MOST_PLAYERS, Note, Player, RefusedError, note
from tabletop.rules.names import same_name
from tabletop.text import say

SEATS = range(1, MOST_PLAYERS + 1)


def dice_menu(title: Note, pick: Callable[[int], Pick], fewest: int, usual: int) -> Menu:
    counts = range(fewest, FULL_HAND + 1)
    items = (Item(n or None, note("panel-hand-of" if n else "panel-no-dice", count=n), pick(n)) for n in counts)
    return Menu(title, tuple(items), counts.index(usual))


def seat_name(table: PanelContext, seat: int) -> str:
    return say(note("panel-player", seat=seat), table.snapshot.preferences.language)


def people_items(people: tuple[str, ...], seated: Iterable[str], pick: Callable[[str], Pick]) -> list[Item]:
    """Those not yet seated. Each keeps their number as the others leave the list, so that it can be learnt."""
    taken = tuple(seated)
    return [
        Item(at if at <= LAST_DIGIT else None, note("panel-text", text=name), pick(name))
        for at, name in enumerate(people, 1)
        if not any(same_name(name, other) for other in taken)
    ]


def _leave(player: Player, table: PanelContext) -> Mode | None:
    def leave(table: PanelContext) -> None:
        table.arrange(moves.Leave(player.name))

    if player.dice:
        return Confirm(note("panel-leave-ask", name=player.name), leave)
    leave(table)
    return None


def _leave_menu(table: PanelContext) -> Menu:
    return by_seat(note("panel-who-leaves"), table.game.players, lambda player: partial(_leave, player))


def _join(name: str | None, after: Player, dice: int, table: PanelContext) -> None:
    game = table.game
    offers = (seat_name(table, seat) for seat in (rules.free_seat(game, after.name), *SEATS))
    free = (offer for offer in offers if not any(same_name(offer, player.name) for player in game.players))
    table.arrange(moves.Join(name or next(free), dice, after.name))


def _newcomer_menu(name: str | None, after: Player, table: PanelContext) -> Menu:
    fewest_held = min(player.dice for player in table.game.playing)
    title = note("panel-joins-with", seat=rules.free_seat(table.game, after.name))
    return dice_menu(title, lambda dice: partial(_join, name, after, dice), 1, fewest_held)


def _join_menu(name: str | None, table: PanelContext) -> Menu:
    game = table.game
    game.bidding()
    if len(game.players) == MOST_PLAYERS:
        raise RefusedError("table-full", most=MOST_PLAYERS)
    return by_seat(note("panel-joins-after"), game.players, lambda player: partial(_newcomer_menu, name, player))


def come_and_go_menu(table: PanelContext) -> Menu:
    choices: list[tuple[Note, Pick]] = [
        (note("panel-leave"), _leave_menu),
        (note("panel-join"), partial(_join_menu, None)),
    ]
    people, seated = table.session.regulars().people, (player.name for player in table.game.players)
    if absent := people_items(people, seated, lambda name: partial(_join_menu, name)):
        choices.append(
            (note("panel-regular-joins"), lambda table: Menu(note("panel-who-joins"), tuple(absent), names=people))
        )
    return numbered(note("panel-come-and-go"), choices)
