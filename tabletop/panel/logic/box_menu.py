"""The menu of the box itself: reaching the page, language, sound, the way of playing, the camera and power."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from tabletop.panel.display.invitations import invitations
from tabletop.panel.logic.lists import MENU_LIGHTS, READING_S, Card, Confirm, Item, Menu, Pick, numbered
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.output import Look, Screen
from tabletop.rules import Note, RefusedError, note
from tabletop.text import LANGUAGES, cause_of


def _preferring(**changes: object) -> Pick:
    return lambda table: table.session.prefer(**changes)


def _page_card(table: PanelContext) -> Card:
    if not (screens := invitations(table.snapshot, note("panel-page-head"), turned_by_hand=True)):
        raise RefusedError("panel-no-page")
    return Card(screens)


@dataclass(frozen=True)
class _HotspotOpening(Mode):
    """It turns into the card of QR codes once the hotspot is up."""

    @property
    def patience(self) -> float:
        return READING_S

    def _card(self, table: PanelContext) -> Card | None:
        return _page_card(table) if table.snapshot.hotspot and table.snapshot.address else None

    def press(self, key: str, table: PanelContext) -> Mode | None:
        return card.press(key, table) if (card := self._card(table)) else None

    def look(self, table: PanelContext) -> Look:
        if card := self._card(table):
            return card.look(table)
        opening = note("panel-hotspot-opening")
        screen = Screen(note("panel-hotspot"), (opening,), notices=table.snapshot.notices)
        return Look("menu", screen, MENU_LIGHTS, (opening,))

    def expire(self, table: PanelContext) -> None:
        """The hotspot opens whether or not anybody watches."""


def _open_hotspot(open_hotspot: Callable[[], None], table: PanelContext) -> Mode:
    table.check_at_the_box()
    open_hotspot()
    return _HotspotOpening()


def _ask_to_open_hotspot(open_hotspot: Callable[[], None], table: PanelContext) -> Mode:
    if table.snapshot.hotspot:
        return _page_card(table)
    return Confirm(note("panel-hotspot-ask"), partial(_open_hotspot, open_hotspot))


def _power_off(switch_off: Callable[[], None], table: PanelContext) -> Card:
    table.check_at_the_box()
    try:
        switch_off()
    except OSError as error:
        raise RefusedError("panel-still-on", cause=cause_of(error)) from error
    return Card((Screen(note("panel-power-off"), (note("panel-goodbye"),)),))


def _power_menu(switch_off: Callable[[], None], table: PanelContext) -> Menu:
    choices: list[tuple[Note, Pick]] = [
        (note("panel-play-on"), lambda table: None),
        (note("panel-power-off"), partial(_power_off, switch_off)),
    ]
    return numbered(note("panel-power-off-ask"), choices)


def _logging_menu(table: PanelContext) -> Menu:
    choices = [
        (note("panel-every-bid"), _preferring(calls_only=False)),
        (note("panel-calls-only"), _preferring(calls_only=True)),
    ]
    return numbered(note("panel-logging"), choices, int(table.snapshot.preferences.calls_only))


def _ask_to_film(table: PanelContext) -> Confirm:
    return Confirm(note("panel-film-ask"), _preferring(recording=True))


def _ask_to_forget_dice(table: PanelContext) -> Confirm:
    return Confirm(note("panel-forget-dice-ask"), lambda table: table.session.forget_dice())


def _camera_menu(table: PanelContext) -> Menu:
    stop, start = (note("panel-film-off"), _preferring(recording=False)), (note("panel-film-on"), _ask_to_film)
    film = stop if table.snapshot.preferences.recording else start
    return numbered(note("panel-camera"), [film, (note("panel-forget-dice"), _ask_to_forget_dice)])


def box_menu(table: PanelContext) -> Menu:
    """Lines keep their digits when one is left out."""
    now = table.snapshot.preferences
    other = LANGUAGES[(LANGUAGES.index(now.language) + 1) % len(LANGUAGES)]
    switch_off, open_hotspot = table.box.power_off, table.box.open_hotspot
    power = [Item(4, note("panel-power-off"), partial(_power_menu, switch_off))] if switch_off else []
    hotspot = [Item(7, note("panel-hotspot"), partial(_ask_to_open_hotspot, open_hotspot))] if open_hotspot else []
    items = (
        Item(1, note("panel-page"), _page_card),
        Item(2, note(f"panel-language-{other}"), _preferring(language=other)),
        Item(3, note("panel-unmute" if now.muted else "panel-mute"), _preferring(muted=not now.muted)),
        *power,
        Item(5, note("panel-logging"), _logging_menu),
        Item(6, note("panel-camera"), _camera_menu),
        *hotspot,
    )
    return Menu(note("panel-box"), items)
