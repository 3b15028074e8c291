"""What each button does in the game itself, when no mode is open over it."""

from __future__ import annotations

from dataclasses import replace

from tabletop.panel.display.game_screens import asks_for_a_missing_die
from tabletop.panel.logic.call_modes import CALLS, EnterCount, NotADie, call_pressed
from tabletop.panel.logic.menus import new_game_menu, opener_menu, rematch
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.presses import DIGITS, STEPS
from tabletop.referee import commands, moves
from tabletop.rules import RefusedError, usual_bid


def _before_any_game(key: str, table: PanelContext) -> Mode:
    if key in DIGITS[1:]:
        return opener_menu(table, int(key))
    raise RefusedError("panel-ask-players")


def _resume_or_new(key: str, table: PanelContext) -> Mode | None:
    if key == "2":
        return new_game_menu(table)
    if key not in ("1", "ok"):
        raise RefusedError("panel-resume-keys")
    table.session.resume()
    return None


def _answer(key: str, table: PanelContext) -> Mode | None:
    view = table.snapshot.view
    die = view.question.die if view.question else None
    if key in STEPS:
        return EnterCount.opened_by(key, table.game)
    if key == "ok" and view.offers_ok:
        table.do(commands.TrustCamera())
    elif key == "ok" and die is not None:
        return NotADie(die)
    elif key in DIGITS and die is not None:
        table.do(commands.CorrectDie(die, int(key)))
    elif key in DIGITS and view.question and asks_for_a_missing_die(view.question):
        table.do(commands.AddDie(int(key)))
    else:
        raise RefusedError("panel-call-open")
    return None


def _bid(key: str, table: PanelContext) -> None:
    game = table.game
    if key in DIGITS:
        table.do(moves.PlaceBid(usual_bid(game, int(key))))
    elif key in STEPS and game.standing:
        bid = game.standing.bid
        table.do(commands.AmendBid(replace(bid, quantity=bid.quantity + STEPS[key])))
    else:
        raise RefusedError("panel-face-first" if key in STEPS else "panel-hold-ok")


def press(key: str, table: PanelContext) -> Mode | None:
    """Act on a press, and return the mode that it opens, if any."""
    game = table.snapshot.view.game
    if game is None:
        return _before_any_game(key, table)
    if table.snapshot.from_another_day and not game.winner:
        return _resume_or_new(key, table)
    if key == "undo":
        table.do(commands.Undo())
    elif game.winner:
        if key != "ok":
            raise RefusedError("panel-won", winner=game.winner)
        return rematch(table)
    elif key in CALLS:
        return call_pressed(game, CALLS[key])
    elif game.call:
        return _answer(key, table)
    else:
        _bid(key, table)
    return None
