"""What each button does in the game itself, when no mode is open over it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from tabletop.panel.display.game_screens import asks_only_for_the_count, may_choose_direction
from tabletop.panel.display.seat_screens import asks_for_a_seat, digits_are_seats
from tabletop.panel.logic.bid_modes import before_computers, put_to_computer
from tabletop.panel.logic.call_modes import CALLS, TypeBid, call_pressed
from tabletop.panel.logic.count_modes import EnterCount, NotADie, dice_on_the_table
from tabletop.panel.logic.lists import Confirm
from tabletop.panel.logic.mode import Mode, PanelContext
from tabletop.panel.logic.new_game import new_game_menu, rematch, unnamed_game_menu
from tabletop.panel.logic.people_menus import SEATS
from tabletop.panel.logic.presses import DIGITS, STEPS, Gestures, holds_for
from tabletop.panel.logic.seat_modes import WhoLost, answer_with_seat, end_round, take_up_question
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
    view, question = table.snapshot.view, table.snapshot.view.question
    die = question.die if question else None
    by_face = {str(choice.face): choice.command for choice in question.choices if choice.face} if question else {}
    if key in STEPS or (key.isdigit() and asks_only_for_the_count(view)):
        return EnterCount.opened_by(key, table)
    if asks_for_a_seat(question):
        return take_up_question(table) if key == "ok" else _name_a_seat(key, table)
    # A yes settles a doubted pass, so OK, which elsewhere only repeats, does not give it.
    if (key == "ok" and view.offers_ok and not table.game.doubted) or (key == "1" and view.offers_no):
        table.do(commands.TrustCamera())
    elif key == "2" and view.offers_no:
        table.do(commands.Deny())
    elif key == "ok" and die is not None:
        return NotADie(die)
    elif key == "ok":
        table.session.repeat()
    elif key in by_face:
        table.do(by_face[key])
    elif key in DIGITS and die is not None:
        table.do(commands.CorrectDie(die, int(key)))
    elif key in DIGITS and question and question.wants_die:
        table.do(commands.AddDie(int(key), owner=question.owner))
    else:
        raise RefusedError("panel-one-or-two" if table.game.doubted else "panel-call-open")
    return None


def _name_a_seat(key: str, table: PanelContext) -> Mode | None:
    if key in STEPS:
        return WhoLost.opened(table, 1 if key == "plus" else -1)
    if key == "ok":
        table.session.repeat()
    elif table.snapshot.view.question:
        answer_with_seat(key, table)
    else:
        end_round(key, -1, table)
    return None


def _pass(table: PanelContext) -> Mode | None:
    if not table.snapshot.preferences.calls_only:
        table.do(moves.Pass())
        return None
    if not before_computers(table.game):
        raise RefusedError("panel-paso-at-the-call")
    return put_to_computer(None, table)


def _bid(key: str, table: PanelContext) -> Mode | None:
    view = table.snapshot.view
    game = replace(table.game, bids=(), passer=None) if view.bids_afresh else table.game
    if key == "ok" and view.question:
        return take_up_question(table)
    if key == "ok":
        table.session.repeat()
    elif key in STEPS and may_choose_direction(game):
        if view.bids_afresh or game.direction != _DIRECTIONS[key]:
            table.arrange(moves.SetDirection(_DIRECTIONS[key]))
    elif table.snapshot.preferences.calls_only:
        if not before_computers(game):
            raise RefusedError("panel-no-bids-logged")
        return TypeBid().press(key, table)
    elif key in DIGITS:
        table.do(moves.PlaceBid(usual_bid(game, int(key))))
    elif game.standing:
        bid = game.standing.bid
        table.do(commands.AmendBid(replace(bid, quantity=bid.quantity + STEPS[key] if key in STEPS else int(key))))
    else:
        raise RefusedError("panel-face-first")
    return None


def _numbers_wanted(table: PanelContext) -> Iterable[int]:
    game, snapshot = table.game, table.snapshot
    if digits_are_seats(snapshot):
        return (player.seat for player in game.players)
    if asks_only_for_the_count(snapshot.view):
        return range(dice_on_the_table(game) + 1)
    types_a_bid = snapshot.preferences.calls_only and not game.call and not game.winner and before_computers(game)
    return range(game.dice_in_play + 1) if types_a_bid else ()


def gestures(table: PanelContext) -> Gestures:
    view = table.snapshot.view
    if view.game is None:
        return Gestures(holds_for(SEATS))
    return Gestures(holds_for(_numbers_wanted(table)) | ({"undo": "redo"} if view.redo else {}))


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
        return None
    if game.winner:
        if key != "ok":
            raise RefusedError("panel-won")
        return rematch(table)
    if key == "paso":
        return _pass(table)
    if key in CALLS:
        return call_pressed(table, CALLS[key])
    if game.call:
        return _answer(key, table)
    return _name_a_seat(key, table) if digits_are_seats(table.snapshot) else _bid(key, table)
