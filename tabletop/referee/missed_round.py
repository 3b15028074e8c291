"""A round that ended with nobody pressing anything.

Its loser may show only at the next reveal. Until then the table goes on logging bids, and the referee has the wrong
opener, hands and standing bid. So it takes whatever could be legal, and plays it again once the ending is known.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from tabletop import rules
from tabletop.referee import moves
from tabletop.referee.decide import most_lenient
from tabletop.referee.events import Step
from tabletop.referee.rewriting import Steps, followed_by, last_index, round_start, then
from tabletop.rules import Direction, RefusedError


def place_after(steps: Steps, bids: int) -> int:
    """Where the ending belongs, if only so many of the running round's bids were really made in it."""
    game, running = steps[-1].game, range(round_start(steps), len(steps))
    if (later := len(game.bids) - bids) > 0:
        return [at for at in running if isinstance(steps[at].move, moves.PlaceBid)][-later]
    return next((at for at in running if steps[at].game.call), len(steps))


def bid_since(steps: Steps, at: int) -> bool:
    return any(isinstance(step.move, moves.PlaceBid) for step in steps[at:])


def open_gap(steps: Steps) -> int | None:
    """Where a `Missed` stands that can still be made good: it began this round, or the last if nobody has bid since."""
    began = round_start(steps) - 1
    if steps[began].verdict and not steps[-1].game.under_way:
        began = round_start(steps[:began]) - 1
    return began if isinstance(steps[began].move, moves.Missed) and not steps[-1].game.winner else None


def _first_legal(*attempts: Callable[[], Steps]) -> Steps:
    """If none is, the first one's refusal is raised."""
    for attempt in attempts:
        with suppress(RefusedError):
            return attempt()
    return attempts[0]()


def _called_on_another(steps: Steps, call: moves.MakeCall) -> Steps:
    """The bid was credited to whoever seemed to be on turn, and the caller shows that it was somebody else's."""
    game, at = steps[-1].game, last_index(steps, lambda step: isinstance(step.move, moves.PlaceBid | moves.Pass))
    bid = steps[at].move
    if not (game.standing and call.caller and isinstance(bid, moves.PlaceBid)) or (bid.by and not bid.presumed):
        return then(steps, call)
    bidder = next(iter(rules.bidders(most_lenient(game) if call.presumed else game, call.kind, call.caller)), None)
    credited = then(steps[:at], replace(bid, by=bidder, presumed=call.kind == "calza"))
    return then(followed_by(credited, steps[at + 1 :]), call)


def leniently(steps: Steps, move: moves.Move) -> Steps:
    """The move as it stands if that is legal, and otherwise as one that only has to be possible."""
    game = steps[-1].game
    match move:
        case moves.PlaceBid(bid, by, presumed) if presumed or by is None:
            caught_up = moves.PlaceBid(bid, game.turn, presumed=True)
            return _first_legal(lambda: then(steps, moves.PlaceBid(bid)), lambda: then(steps, caught_up))
        case moves.Pass(by, presumed) if presumed or by is None:
            able = rules.passers(most_lenient(game))
            passed = moves.Pass(game.turn if game.turn in able else next(iter(able), None), presumed=True)
            return _first_legal(lambda: then(steps, moves.Pass()), lambda: then(steps, passed))
        case moves.MakeCall():
            calls = replace(move, presumed=False), replace(move, presumed=True)
            return _first_legal(*(partial(way, steps, call) for way in (then, _called_on_another) for call in calls))
        case _:
            return then(steps, move)


def played_again(steps: Steps, later: Iterable[Step], dropping: bool = False) -> Steps:
    """Plain bids and dudos go to whoever is now on turn. With `dropping`, a move now impossible is left out."""
    for step in later:
        move = step.move
        if isinstance(move, moves.MakeCall) and move.kind == "dudo":
            move = replace(move, caller=None)
        try:
            *earlier, again = leniently(steps, move)
        except RefusedError:
            if dropping:
                continue
            raise
        steps = (*earlier, replace(again, evidence=step.evidence, with_call=step.with_call))
    return steps


def with_ending(steps: Steps, at: int, ending: moves.Move, direction: Direction = "left") -> Steps:
    """The round ends at this place, and what was logged since belongs to the next, which runs in `direction`.

    The camera's word is refused if the table's own moves contradict it.
    """
    later = [step for step in steps[at:] if not isinstance(step.move, moves.Missed)]
    if not bid_since(steps, at):  # a call on a bid that nobody logged
        later = [step for step in later if isinstance(step.move, moves.Arrangement)]
    ended = then(steps[:at], ending)
    if direction == "right" and not ended[-1].game.winner:
        ended = then(ended, moves.SetDirection(direction))
    return played_again(ended, later, dropping=not (isinstance(ending, moves.EndRound) and ending.by_camera))


def logged_meanwhile(steps: Steps, at: int, move: moves.Move, direction: Direction) -> Steps:
    """A move made while the ending at this place is unknown. A count cannot wait for it, and leaves a gap there."""
    if not bid_since(steps, at):
        return leniently(steps, move) if isinstance(move, moves.PlaceBid) else then(steps, move)
    if isinstance(move, moves.GiveCount | moves.ShowFaces | moves.JudgePass):
        return then(with_ending(steps, at, moves.Missed(), direction), move)
    return leniently(steps, move)
