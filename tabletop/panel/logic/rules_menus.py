"""The rules' menu, for a game in progress or a new one: the presets first, and then every switch."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tabletop.panel.logic.lists import Confirm, Menu, Pick, numbered
from tabletop.panel.logic.mode import PanelContext
from tabletop.rules import PRESETS, SWITCHES, Note, Rules, note

Adopt = Callable[[Rules], Pick]

_CHOSEN_AT_THE_START = "start-dice"
"""Changing it deals nothing again, so New game has a line of its own for it."""


def house_rules(table: PanelContext) -> Rules:
    game = table.snapshot.view.game
    return (game.next_rules or game.rules) if game else Rules()


def _presets(now: Rules) -> dict[str, Rules]:
    return {name: replace(preset, start_dice=now.start_dice) for name, preset in PRESETS.items()}


def name_of(rules: Rules) -> Note:
    names = (name for name, preset in _presets(rules).items() if preset == rules)
    return next((note(f"panel-preset-{name}") for name in names), note("panel-own-rules"))


def _switch_menu(now: Rules, adopt: Adopt, switch: str, table: PanelContext) -> Menu:
    values = SWITCHES[switch]
    choices = ((note(f"panel-is-{value}"), adopt(now.switched([(switch, value)]))) for value in values)
    return numbered(note(f"panel-rule-{switch}"), choices, values.index(now.setting(switch)))


def _switches_menu(now: Rules, adopt: Adopt, table: PanelContext) -> Menu:
    switches = (switch for switch in SWITCHES if switch != _CHOSEN_AT_THE_START)
    choices = ((note(f"panel-rule-{switch}"), partial(_switch_menu, now, adopt, switch)) for switch in switches)
    return numbered(note("panel-house-rules"), choices)


def _explain(name: str, adopt: Pick, table: PanelContext) -> Confirm:
    return Confirm(note(f"panel-about-{name}"), adopt, head=note(f"panel-preset-{name}"))


def rules_menu(title: Note, now: Rules, adopt: Adopt) -> Menu:
    presets = _presets(now)
    choices = [(note(f"panel-preset-{name}"), partial(_explain, name, adopt(rules))) for name, rules in presets.items()]
    cursor = list(presets.values()).index(now) if now in presets.values() else len(presets)
    return numbered(title, [*choices, (note("panel-house-rules"), partial(_switches_menu, now, adopt))], cursor)
