"""What a live table settles for itself: hands, names, seats, rules and the direction.

A change that revises an earlier one takes its place, so that a change and its reversal leave nothing behind.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

from tabletop.referee import moves
from tabletop.referee.decide import opening, play
from tabletop.referee.events import Step
from tabletop.referee.missed_round import played_again
from tabletop.referee.rewriting import Steps, followed_by, last_index, round_start, then, with_name
from tabletop.rules import Game, RefusedError, Rules
from tabletop.rules.names import checked_name, same_name

_VOIDING = moves.Reroll, moves.Missed

Revision = Callable[[Game], moves.Move | None]
"""The move that brings a position to what the table wants, or None if it is so already."""


def in_order(changes: Sequence[moves.Arrangement], game: Game) -> list[moves.Arrangement]:
    """The same changes. Whoever gives up a name that another takes first goes by a spare one meanwhile."""
    ordered, names = list(changes), _order(game)
    spare_names = (name for number in count() if (name := f"#{number}") not in names)
    for at, move in reversed(list(enumerate(changes))):
        if isinstance(move, moves.Rename) and any(same_name(move.name, name) for name in names):
            earlier = [other for other in changes[:at] if isinstance(other, moves.Rename)]
            taken = any(same_name(other.new_name, move.name) for other in earlier)
            if taken and not any(same_name(other.name, move.name) for other in earlier):
                spare = next(spare_names)
                ordered[at - len(changes)] = replace(move, name=spare)
                ordered.insert(0, replace(move, new_name=spare))
    return ordered


def arranged(steps: Steps, changes: Iterable[moves.Arrangement]) -> Steps:
    for move in changes:
        match move:
            case moves.SetHand():
                steps = _with_hand(steps, move)
            case moves.ChangeRules():
                steps = _with_rules(steps, move)
            case moves.Reseat():
                steps = _with_seats(steps, move)
            case moves.SetDirection():
                steps = _with_direction(steps, move)
            case moves.Rename():
                steps = _renamed(steps, move)
            case moves.Join() | moves.Leave():
                steps = then(steps, move)
    return steps


def _revised(steps: Steps, earlier: Callable[[moves.Move], bool], revision: Revision) -> Steps:
    """Make a change in the place of this round's last one of its kind, unless play since then has rested on that."""

    def changed(before: Steps) -> Steps:
        move = revision(before[-1].game)
        return then(before, move) if move else before

    def play_so_far(game: Game) -> object:
        return game.roll, game.bids, game.passer, game.turn, game.call, game.rules, game.palifico, game.direction

    at = last_index(steps, lambda step: step.verdict or isinstance(step.move, _VOIDING) or earlier(step.move))
    if earlier(steps[at].move):
        played_on = any(isinstance(step.move, moves.PlaceBid | moves.MakeCall) for step in steps[at:])
        with suppress(RefusedError):
            mended = followed_by(changed(steps[:at]), steps[at + 1 :])
            as_wanted = revision(mended[-1].game) is None
            if as_wanted and (not played_on or play_so_far(mended[-1].game) == play_so_far(steps[-1].game)):
                return mended
    return changed(steps)


def _with_hand(steps: Steps, move: moves.SetHand) -> Steps:
    return _revised(
        steps,
        lambda other: isinstance(other, moves.SetHand) and same_name(other.name, move.name),
        lambda game: None if game.player(move.name).dice == move.dice else move,
    )


def _coming_rules(game: Game) -> Rules:
    return game.next_rules or game.rules


def _with_rules(steps: Steps, move: moves.ChangeRules) -> Steps:
    wanted = _coming_rules(play(steps[-1].game, move).game)
    if len(steps) == 1 and isinstance(start := steps[0].move, moves.Start):
        return (opening(replace(start, rules=wanted)),)

    def revision(game: Game) -> moves.ChangeRules | None:
        settings = wanted.differences(_coming_rules(game))
        return moves.ChangeRules(settings) if settings else None

    return _revised(steps, lambda other: isinstance(other, moves.ChangeRules), revision)


def _order(game: Game) -> tuple[str, ...]:
    return tuple(player.name for player in game.players)


def _with_seats(steps: Steps, move: moves.Reseat) -> Steps:
    wanted = play(steps[-1].game, move).game
    if len(steps) == 1 and isinstance(start := steps[0].move, moves.Start):
        dice = start.dice and tuple(player.dice for player in wanted.players)
        computers = start.computers and tuple(player.computer for player in wanted.players)
        return (opening(replace(start, names=_order(wanted), dice=dice, starter=wanted.opener, computers=computers)),)
    return _revised(
        steps,
        lambda other: isinstance(other, moves.Reseat),
        lambda game: None if _order(game) == _order(wanted) else move,
    )


def _with_direction(steps: Steps, move: moves.SetDirection) -> Steps:
    """It goes before the round's first bid. Bids that were logged the wrong way round pass to their real bidders."""
    game = steps[-1].game
    play(replace(game, bids=(), passer=None, call=None), move)
    if game.direction == move.direction:
        return steps
    first = round_start(steps)
    at = next((at for at in range(first, len(steps)) if _directs_or_bids(steps[at])), len(steps))
    later = [step for step in steps[at:] if not isinstance(step.move, moves.SetDirection)]
    return played_again(then(steps[:at], move) if move.direction == "right" else steps[:at], later)


def _directs_or_bids(step: Step) -> bool:
    return isinstance(step.move, moves.SetDirection | moves.PlaceBid | moves.Pass)


def _renamed(steps: Steps, move: moves.Rename) -> Steps:
    """The player has had the new name ever since they sat down, unless somebody else had it meanwhile."""
    game = steps[-1].game
    name = game.player(move.name).name
    new_name = checked_name(move.new_name, (other for other in _order(game) if other != name))

    def seated(step: Step, wanted: str) -> bool:
        return any(same_name(other, wanted) for other in _order(step.game))

    first = 0 if all(seated(step, name) for step in steps) else last_index(steps, lambda s: not seated(s, name)) + 1
    if same_name(name, new_name) or not any(seated(step, new_name) for step in steps[first:]):
        return (*steps[:first], *with_name(steps[first:], name, new_name))
    if game.winner:
        raise RefusedError("name-taken", name=new_name)
    return then(steps, move)
