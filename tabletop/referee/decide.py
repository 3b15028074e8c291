"""From a position and a move to the next step, by the rules. Nothing here knows of a camera."""

from __future__ import annotations

from dataclasses import replace

from tabletop import rules
from tabletop.referee import moves
from tabletop.referee.events import Step
from tabletop.referee.moves import Move
from tabletop.rules import FULL_HAND, Game
from tabletop.rules.calls import check_partial_count
from tabletop.rules.seating import new_round


def opening(start: moves.Start) -> Step:
    return Step(start, rules.new_game(start.names, start.rules, start.dice, start.starter, start.computers))


def require_call(game: Game) -> None:
    """Refuse unless a call is open, on a bid or on a pass."""
    if not game.doubted:
        rules.open_call(game)


def most_lenient(game: Game) -> Game:
    """The position without the limits that depend on how the last round ended: anybody may have gained a die."""
    players = tuple(
        replace(player, dice=min(player.dice + 1, FULL_HAND)) if player.dice else player for player in game.players
    )
    return replace(game, players=players, palifico=False, rules=replace(game.rules, calza_needs="nothing"))


def play(game: Game, move: Move) -> Step:
    match move:
        case moves.PlaceBid(presumed=True) | moves.Pass(presumed=True) | moves.MakeCall(presumed=True):
            after = play(most_lenient(game), replace(move, presumed=False)).game
            return Step(move, replace(after, players=game.players, palifico=game.palifico, rules=game.rules))
        case moves.Start():
            return opening(move)
        case moves.SetDirection(direction):
            return Step(move, rules.set_direction(game, direction))
        case moves.PlaceBid(bid, by):
            return Step(move, rules.place_bid(game, bid) if by is None else rules.catch_up(game, bid, by))
        case moves.Pass(by):
            return Step(move, rules.make_pass(game, by))
        case moves.MakeCall(kind, caller):
            return Step(move, rules.make_call(game, kind, caller))
        case moves.JudgePass(true):
            return Step(move, *rules.settle_pass(game, true))
        case moves.ShowFaces(faces) if game.doubted:
            return Step(move, *rules.settle_pass(game, rules.pass_is_true(game, faces)))
        case moves.Counted(dice=dice) if game.doubted:
            return Step(move, *rules.settle_pass(game, rules.pass_is_true(game, [r.die.face for r in dice])))
        case moves.ShowFaces(faces):
            return Step(move, *rules.settle(game, rules.count_faces(game, faces)))
        case moves.GiveCount(count, unseen) if unseen:
            check_partial_count(game, count, unseen)
            return Step(move, *rules.settle(game, count))
        case moves.GiveCount(count) | moves.Counted(count):
            return Step(move, *rules.settle(game, count))
        case moves.Unsettled() | moves.InPlay():
            require_call(game)
            return Step(move, game)
        case moves.EndRound(name, change):
            return Step(move, *(rules.lost if change < 0 else rules.gained)(game, name))
        case moves.Missed():
            game.bidding()
            return Step(move, new_round(game, game.opener))
        case moves.EndNow():
            return Step(move, rules.end_now(game))
        case moves.Reroll():
            return Step(move, rules.reroll(game))
        case moves.SetHand(name, dice):
            return Step(move, rules.set_hand(game, name, dice))
        case moves.Leave(name):
            return Step(move, rules.leave(game, name))
        case moves.Join(name, dice, after, computer):
            return Step(move, rules.join(game, name, dice, after, computer))
        case moves.ChangeRules(settings):
            return Step(move, rules.change_rules(game, settings))
        case moves.Rename(name, new_name):
            return Step(move, rules.rename(game, name, new_name))
        case moves.Reseat(names):
            return Step(move, rules.reseat(game, names))
