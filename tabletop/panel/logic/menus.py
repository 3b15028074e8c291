"""What is on the menu."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from tabletop import rules
from tabletop.panel.display.game_screens import join_screen
from tabletop.panel.logic.lists import Card, Item, Menu
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.output import Screen
from tabletop.referee import moves
from tabletop.referee.commands import Command
from tabletop.rules import FULL_HAND, MOST_PLAYERS, PRESETS, SWITCHES, Game, Note, Player, RefusedError, Rules, note
from tabletop.text import LANGUAGES, say

Pick = Callable[[PanelContext], Mode | None]
_SEATS = range(1, MOST_PLAYERS + 1)


def _doing(command: Command) -> Pick:
    return lambda table: table.do(command)


def _numbered(title: Note, choices: Iterable[tuple[Note, Pick]], cursor: int = 0) -> Menu:
    items = (Item(at if at in _SEATS else None, label, pick) for at, (label, pick) in enumerate(choices, 1))
    return Menu(title, tuple(items), cursor)


def _seats(title: Note, players: Iterable[Player], pick: Callable[[Player], Pick]) -> Menu:
    return Menu(title, tuple(Item(one.seat, note("panel-text", text=one.name), pick(one)) for one in players))


def _house_rules(table: PanelContext) -> Rules:
    game = table.snapshot.view.game
    return (game.next_rules or game.rules) if game else Rules()


def _seat_name(table: PanelContext, seat: int) -> str:
    return say(note("panel-player", seat=seat), table.snapshot.preferences.language)


def _is_seat_name(name: str) -> bool:
    made_up = (say(note("panel-player", seat=seat), language) for seat in _SEATS for language in LANGUAGES)
    return name.casefold() in map(str.casefold, made_up)


def _is_free(name: str, game: Game) -> bool:
    return all(player.name.casefold() != name.casefold() for player in game.players)


def _same_players(table: PanelContext) -> tuple[str, ...]:
    """A new game closes gaps between seats, and a name made from a seat's number follows it."""
    players = enumerate(table.game.players, 1)
    return tuple(_seat_name(table, seat) if _is_seat_name(player.name) else player.name for seat, player in players)


def _start(names: tuple[str, ...], opener: str | None, table: PanelContext) -> None:
    table.do(moves.Start(names, _house_rules(table), starter=opener or table.chance.choice(names)))


def opener_menu(table: PanelContext, players: int | None = None) -> Menu:
    """For a new game of that many players, or of the same ones."""
    names = tuple(_seat_name(table, seat) for seat in _SEATS[:players]) if players else _same_players(table)
    seats = (Item(at, note("panel-text", text=name), partial(_start, names, name)) for at, name in enumerate(names, 1))
    return Menu(note("panel-who-opens"), (Item(None, note("panel-chance"), partial(_start, names, None)), *seats))


def new_game_menu(table: PanelContext) -> Menu:
    game = table.snapshot.view.game
    same = [Item(1, note("panel-same-players"), opener_menu)] if game and len(game.players) > 1 else []
    counts = (Item(count, note("panel-players"), partial(opener_menu, players=count)) for count in _SEATS[1:])
    return Menu(note("panel-new-game"), (*same, *counts))


def rematch(table: PanelContext) -> Mode | None:
    if len(table.game.players) < 2:
        return new_game_menu(table)
    _start(_same_players(table), None, table)
    return None


def _adopt(wanted: Rules, table: PanelContext) -> None:
    if changes := wanted.differences(_house_rules(table)):
        table.do(moves.ChangeRules(changes))


def _switch_menu(switch: str, table: PanelContext) -> Menu:
    now, values = _house_rules(table), SWITCHES[switch]
    choices = ((note(f"panel-is-{value}"), partial(_adopt, now.switched([(switch, value)]))) for value in values)
    return _numbered(note(f"panel-rule-{switch}"), choices, values.index(now.setting(switch)))


def _switches_menu(table: PanelContext) -> Menu:
    choices = ((note(f"panel-rule-{switch}"), partial(_switch_menu, switch)) for switch in SWITCHES)
    return _numbered(note("panel-house-rules"), choices)


def _rules_menu(table: PanelContext) -> Menu:
    presets = [(note(f"panel-preset-{name}"), partial(_adopt, preset)) for name, preset in PRESETS.items()]
    now = _house_rules(table)
    cursor = list(PRESETS.values()).index(now) if now in PRESETS.values() else len(PRESETS)
    title = note("panel-rules-next" if table.game.bids else "panel-rules")
    return _numbered(title, [*presets, (note("panel-house-rules"), _switches_menu)], cursor)


def _dice_menu(title: Note, pick: Callable[[int], Pick], fewest: int, usual: int) -> Menu:
    counts = range(fewest, FULL_HAND + 1)
    items = (Item(n or None, note("panel-hand-of" if n else "panel-no-dice", count=n), pick(n)) for n in counts)
    return Menu(title, tuple(items), counts.index(usual))


def _hand_menu(player: Player, table: PanelContext) -> Menu:
    title = note("panel-dice-of", name=player.name)
    return _dice_menu(title, lambda dice: _doing(moves.SetHand(player.name, dice)), 0, player.dice)


def _fix_menu(table: PanelContext) -> Menu:
    return _seats(note("panel-whose-hand"), table.game.players, lambda player: partial(_hand_menu, player))


def _leave_menu(table: PanelContext) -> Menu:
    return _seats(note("panel-who-leaves"), table.game.players, lambda player: _doing(moves.Leave(player.name)))


def _join(after: Player, dice: int, table: PanelContext) -> None:
    offers = (_seat_name(table, seat) for seat in (rules.free_seat(table.game, after.name), *_SEATS))
    table.do(moves.Join(next(name for name in offers if _is_free(name, table.game)), dice, after.name))


def _newcomer_menu(after: Player, table: PanelContext) -> Menu:
    fewest_held = min(player.dice for player in table.game.playing)
    return _dice_menu(note("panel-joins-with"), lambda dice: partial(_join, after, dice), 1, fewest_held)


def _join_menu(table: PanelContext) -> Menu:
    table.game.bidding()
    if len(table.game.players) == MOST_PLAYERS:
        raise RefusedError("table-full", most=MOST_PLAYERS)
    return _seats(note("panel-joins-after"), table.game.players, lambda player: partial(_newcomer_menu, player))


def _players_menu(table: PanelContext) -> Menu:
    return _numbered(note("panel-come-and-go"), [(note("panel-leave"), _leave_menu), (note("panel-join"), _join_menu)])


def _page_card(table: PanelContext) -> Card:
    if not table.snapshot.address:
        raise RefusedError("panel-no-page")
    return Card(join_screen(table.snapshot, note("panel-page-head")))


def _power_off(switch_off: Callable[[], None], table: PanelContext) -> Card:
    try:
        switch_off()
    except OSError as error:
        raise RefusedError("panel-still-on", cause=error.strerror or str(error)) from error
    return Card(Screen(note("panel-power-off"), (note("panel-goodbye"),)))


def _power_menu(switch_off: Callable[[], None], table: PanelContext) -> Menu:
    choices: list[tuple[Note, Pick]] = [
        (note("panel-play-on"), lambda table: None),
        (note("panel-power-off"), partial(_power_off, switch_off)),
    ]
    return _numbered(note("panel-power-off-ask"), choices)


def _box_menu(table: PanelContext) -> Menu:
    now = table.snapshot.preferences
    other = LANGUAGES[(LANGUAGES.index(now.language) + 1) % len(LANGUAGES)]
    choices: list[tuple[Note, Pick]] = [
        (note("panel-page"), _page_card),
        (note(f"panel-language-{other}"), lambda table: table.session.prefer(language=other)),
        (note("panel-unmute" if now.muted else "panel-mute"), lambda table: table.session.prefer(muted=not now.muted)),
    ]
    if table.power_off:
        choices.append((note("panel-power-off"), partial(_power_menu, table.power_off)))
    return _numbered(note("panel-box"), choices)


def main_menu(table: PanelContext) -> Menu:
    """Lines keep their digits when those that need a game in progress are left out."""
    game = table.snapshot.view.game
    in_game = (
        Item(2, note("panel-rules"), _rules_menu),
        Item(3, note("panel-reroll"), _doing(moves.Reroll())),
        Item(4, note("panel-fix-hand"), _fix_menu),
        Item(5, note("panel-come-and-go"), _players_menu),
    )
    first, last = Item(1, note("panel-new-game"), new_game_menu), Item(6, note("panel-box"), _box_menu)
    return Menu(note("panel-menu"), (first, *(in_game if game and not game.winner else ()), last))
