"""What each button does in the game itself, when no mode is open over it."""

from __future__ import annotations

from dataclasses import replace

from tabletop.panel.display.game_screens import asks_for_a_missing_die, asks_only_for_the_count, may_choose_direction
from tabletop.panel.logic.call_modes import CALLS, call_pressed
from tabletop.panel.logic.count_modes import EnterCount, NotADie
from tabletop.panel.logic.lists import Confirm
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.new_game import new_game_menu, rematch, unnamed_game_menu
from tabletop.panel.logic.people_menus import SEATS
from tabletop.panel.logic.presses import DIGITS, STEPS, Gestures, holds_for
from tabletop.referee import commands, moves
from tabletop.rules import MOST_PLAYERS, Direction, RefusedError, note, usual_bid

_DIRECTIONS: dict[str, Direction] = {"minus": "left", "plus": "right"}


def _before_any_game(key: str, table: PanelContext) -> Mode:
    if key.isdigit() and int(key) in SEATS[1:]:
        return unnamed_game_menu(int(key), table)
    raise RefusedError("panel-ask-players", most=MOST_PLAYERS)


def _resume_or_new(key: str, table: PanelContext) -> Mode | None:
    if key == "2":
        return new_game_menu(table)
    if key not in ("1", "ok"):
        raise RefusedError("panel-resume-keys")
    table.session.resume()
    return None


def _undo(table: PanelContext, doubtful: bool) -> Mode | None:
    view = table.snapshot.view
    question = view.undo_warning or (note("panel-undo-ask", what=view.undo) if doubtful and view.undo else None)
    if question:
        return Confirm(question, lambda table: table.do(commands.Undo(sure=True)))
    table.do(commands.Undo())
    return None


def _answer(key: str, table: PanelContext) -> Mode | None:
    view = table.snapshot.view
    die = view.question.die if view.question else None
    if key in STEPS or (key.isdigit() and asks_only_for_the_count(view)):
        return EnterCount.opened_by(key, table.game)
    if (key == "ok" and view.offers_ok) or (key == "1" and view.offers_no):
        table.do(commands.TrustCamera())
    elif key == "2" and view.offers_no:
        table.do(commands.Deny())
    elif key == "ok" and die is not None:
        return NotADie(die)
    elif key == "ok":
        table.session.repeat()
    elif key in DIGITS and die is not None:
        table.do(commands.CorrectDie(die, int(key)))
    elif key in DIGITS and view.question and asks_for_a_missing_die(view.question):
        table.do(commands.AddDie(int(key), owner=view.question.owner))
    else:
        raise RefusedError("panel-call-open")
    return None


def _bid(key: str, table: PanelContext) -> None:
    game = table.game
    if key == "ok":
        table.session.repeat()
    elif key in STEPS and may_choose_direction(game):
        if game.direction != _DIRECTIONS[key]:
            table.arrange(moves.SetDirection(_DIRECTIONS[key]))
    elif table.snapshot.preferences.calls_only:
        raise RefusedError("panel-no-bids-logged")
    elif key in DIGITS:
        table.do(moves.PlaceBid(usual_bid(game, int(key))))
    elif game.standing:
        bid = game.standing.bid
        table.do(commands.AmendBid(replace(bid, quantity=bid.quantity + STEPS[key] if key in STEPS else int(key))))
    else:
        raise RefusedError("panel-face-first")


def gestures(table: PanelContext) -> Gestures:
    view = table.snapshot.view
    if view.game is None:
        return Gestures(holds_for(SEATS))
    counts = holds_for(range(view.game.dice_in_play + 1)) if asks_only_for_the_count(view) else {}
    return Gestures(counts | ({"undo": "redo"} if view.redo else {}))


def press(key: str, table: PanelContext, backing_out: bool = False) -> Mode | None:
    """Act on a press, and return the mode that it opens, if any. `backing_out` follows an UNDO that left the menu."""
    game = table.snapshot.view.game
    if game is None:
        return _before_any_game(key, table)
    if table.snapshot.from_another_day and not game.winner:
        return _resume_or_new(key, table)
    if key == "undo":
        return _undo(table, backing_out)
    if key == "redo":
        table.do(commands.Redo())
    elif game.winner:
        if key != "ok":
            raise RefusedError("panel-won", winner=game.winner)
        return rematch(table)
    elif key in CALLS:
        return call_pressed(table, CALLS[key])
    elif game.call:
        return _answer(key, table)
    else:
        _bid(key, table)
    return None
