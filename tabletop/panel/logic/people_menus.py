"""The menus that say who plays: a new game from a number, the last table or the roster, and coming and going."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from tabletop import rules
from tabletop.history.roster import is_unnamed
from tabletop.panel.logic.lists import LAST_DIGIT, Confirm, Item, Menu, Pick, by_seat, numbered
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.referee import moves
from tabletop.rules import FULL_HAND, MOST_PLAYERS, Note, Player, RefusedError, Rules, note
from tabletop.rules.names import same_name
from tabletop.text import say

SEATS = range(1, MOST_PLAYERS + 1)


def house_rules(table: PanelContext) -> Rules:
    game = table.snapshot.view.game
    return (game.next_rules or game.rules) if game else Rules()


def dice_menu(title: Note, pick: Callable[[int], Pick], fewest: int, usual: int) -> Menu:
    counts = range(fewest, FULL_HAND + 1)
    items = (Item(n or None, note("panel-hand-of" if n else "panel-no-dice", count=n), pick(n)) for n in counts)
    return Menu(title, tuple(items), counts.index(usual))


def _seat_name(table: PanelContext, seat: int) -> str:
    return say(note("panel-player", seat=seat), table.snapshot.preferences.language)


def _last_table(table: PanelContext) -> tuple[str, ...]:
    """A new game numbers its seats afresh, and a name made from a seat's number follows it."""
    names = enumerate(table.session.regulars().last_table, 1)
    return tuple(_seat_name(table, seat) if is_unnamed(name) else name for seat, name in names)


def _people(people: tuple[str, ...], seated: Iterable[str], pick: Callable[[str], Pick]) -> list[Item]:
    """Those not yet seated. Each keeps their number as the others leave the list, so that it can be learnt."""
    taken = tuple(seated)
    return [
        Item(at if at <= LAST_DIGIT else None, note("panel-text", text=name), pick(name))
        for at, name in enumerate(people, 1)
        if not any(same_name(name, other) for other in taken)
    ]


def _start(names: tuple[str, ...], opener: str | None, table: PanelContext) -> None:
    table.do(moves.Start(names, house_rules(table), starter=opener or table.chance.choice(names)))


def _opener_menu(names: tuple[str, ...], table: PanelContext) -> Menu:
    seats = (Item(at, note("panel-text", text=name), partial(_start, names, name)) for at, name in enumerate(names, 1))
    items = Item(None, note("panel-chance"), partial(_start, names, None)), *seats
    game = table.snapshot.view.game
    warning = (note("panel-ends-this-game"),) if game and not game.winner else ()
    return Menu(note("panel-who-opens"), items, warning=warning, names=names)


def unnamed_game_menu(players: int, table: PanelContext) -> Menu:
    return _opener_menu(tuple(_seat_name(table, seat) for seat in SEATS[:players]), table)


def _seating_menu(people: tuple[str, ...], seated: tuple[str, ...], table: PanelContext) -> Menu:
    """One seat at a time, round to the left."""
    if len(seated) == MOST_PLAYERS:
        return _opener_menu(seated, table)
    seat = len(seated) + 1

    def sit(name: str) -> Pick:
        return partial(_seating_menu, people, (*seated, name))

    done = [Item(None, note("panel-that-is-all", count=len(seated)), partial(_opener_menu, seated))] if seat > 2 else []
    guest = Item(None, note("panel-guest"), sit(_seat_name(table, seat)))
    return Menu(note("panel-who-sits", seat=seat), (*done, *_people(people, seated, sit), guest), names=people)


def new_game_menu(table: PanelContext) -> Menu:
    people, last = table.session.regulars().people, _last_table(table)
    same = [Item(1, note("panel-same-players"), partial(_opener_menu, last))] if len(last) > 1 else []
    chosen = [Item(None, note("panel-from-roster"), partial(_seating_menu, people, ()))] if people else []
    counts = (Item(count, note("panel-players"), partial(unnamed_game_menu, count)) for count in SEATS[1:])
    return Menu(note("panel-new-game"), (*same, *chosen, *counts))


def rematch(table: PanelContext) -> Mode | None:
    if len(names := _last_table(table)) < 2:
        return new_game_menu(table)
    _start(names, None, table)
    return None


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
    offers = (_seat_name(table, seat) for seat in (rules.free_seat(game, after.name), *SEATS))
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
    if absent := _people(people, seated, lambda name: partial(_join_menu, name)):
        choices.append(
            (note("panel-regular-joins"), lambda table: Menu(note("panel-who-joins"), tuple(absent), names=people))
        )
    return numbered(note("panel-come-and-go"), choices)
