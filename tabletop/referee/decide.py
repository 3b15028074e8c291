"""From a position and a move to the next step, by the rules. Nothing here knows of a camera."""

from __future__ import annotations

from tabletop import rules
from tabletop.referee import moves
from tabletop.referee.events import Step
from tabletop.referee.moves import Move
from tabletop.rules import Game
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
