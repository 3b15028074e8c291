"""From a log and a command to events, by the rules. Nothing here knows of a camera."""

from __future__ import annotations

from dataclasses import replace

from tabletop import rules
from tabletop.referee import moves
from tabletop.referee.commands import AmendBid, CorrectCall
from tabletop.referee.events import Event, Log, Step, Undone, fold
from tabletop.referee.moves import Move
from tabletop.rules import Game, RefusedError
from tabletop.rules.calls import check_partial_count


def opening(start: moves.Start) -> Step:
    return Step(start, rules.new_game(start.names, start.rules, start.dice, start.starter))


def play(game: Game, move: Move) -> Step:
    match move:
        case moves.Start():
            return opening(move)
        case moves.SetDirection(direction):
            return Step(move, rules.set_direction(game, direction))
        case moves.PlaceBid(bid, by):
            return Step(move, rules.place_bid(game, bid) if by is None else rules.catch_up(game, bid, by))
        case moves.MakeCall(kind, caller):
            return Step(move, rules.make_call(game, kind, caller))
        case moves.ShowFaces(faces):
            return Step(move, *rules.settle(game, rules.count_faces(game, faces)))
        case moves.GiveCount(count, unseen) if unseen:
            check_partial_count(game, count, unseen)
            return Step(move, *rules.settle(game, count))
        case moves.GiveCount(count) | moves.Counted(count):
            return Step(move, *rules.settle(game, count))
        case moves.Unsettled():
            rules.open_call(game)
            return Step(move, game)
        case moves.Reroll():
            return Step(move, rules.reroll(game))
        case moves.SetHand(name, dice):
            return Step(move, rules.set_hand(game, name, dice))
        case moves.Leave(name):
            return Step(move, rules.leave(game, name))
        case moves.Join(name, dice, after):
            return Step(move, rules.join(game, name, dice, after))
        case moves.ChangeRules(settings):
            return Step(move, rules.change_rules(game, settings))
        case moves.Rename(name, new_name):
            return Step(move, rules.rename(game, name, new_name))
        case moves.Reseat(names):
            return Step(move, rules.reseat(game, names))


def amend_bid(log: Log, command: AmendBid) -> list[Event]:
    log.game.bidding()
    last = log.steps[-1].move
    if not isinstance(last, moves.PlaceBid):
        raise RefusedError("no-bid-to-change")
    return [Undone(), play(log.steps[-2].game, replace(last, bid=command.bid))]


def _withdraw_call(log: Log) -> list[Event]:
    """Take the open call back, keeping whatever else was done since it was made."""
    since: list[Move] = []
    while log.steps[-1 - len(since)].game.call:
        since.append(log.steps[-1 - len(since)].move)
    events: list[Event] = [Undone()] * len(since)
    for move in reversed(since[:-1]):
        if not isinstance(move, moves.Unsettled):
            events.append(play(fold(events, log).game, move))
    return events


def correct_call(log: Log, command: CorrectCall) -> list[Event]:
    events = _withdraw_call(log)
    game = fold(events, log).game
    game.in_progress()
    caller, standing = game.acting(command.caller).name, game.standing
    # Whoever must be on turn to call was answering the player before them.
    answers = command.kind == "dudo" or game.rules.calza == "on-turn" or standing is None or standing.bidder == caller
    bidder = standing.bidder if standing and (not answers or game.turn == caller) else game.after(caller, -1)
    if standing != rules.Said(bidder, command.bid) or (answers and game.turn != caller):
        events.append(step := play(game, moves.PlaceBid(command.bid, bidder)))
        game = step.game
    return [*events, play(game, moves.MakeCall(command.kind, caller))]
