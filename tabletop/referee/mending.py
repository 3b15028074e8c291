"""Putting right a bid, a call or a verdict. Each function gives the steps as they would have been without the slip."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import takewhile

from tabletop import rules
from tabletop.referee import moves
from tabletop.referee.commands import CorrectCall
from tabletop.referee.decide import play
from tabletop.referee.events import Step
from tabletop.referee.rewriting import Steps, followed_by, last_index, round_start, then
from tabletop.rules import Bid, Call, Game, RefusedError, Said
from tabletop.rules.bidding import outbids


def _bid_indexes(steps: Steps, count: int) -> list[int]:
    """Where the last `count` bids stand."""
    indexes = [at for at, step in enumerate(steps) if isinstance(step.move, moves.PlaceBid)]
    return indexes[len(indexes) - count :]


def amended_bid(steps: Steps, bid: Bid, making: Callable[[Steps, moves.Move], Steps] = then) -> Steps:
    game = steps[-1].game
    game.bidding()
    if not game.bids:
        raise RefusedError("no-bid-to-change")
    (at,) = _bid_indexes(steps, 1)
    move = steps[at].move
    assert isinstance(move, moves.PlaceBid)
    return followed_by(making(steps[:at], replace(move, bid=bid)), steps[at + 1 :])


def _logging(game: Game, said: Said) -> moves.PlaceBid:
    """A legal raise by the player on turn is an ordinary bid. Any other shows that bids went unlogged."""
    in_order = said.bidder == game.turn and said.bid in rules.legal_bids(game)
    return moves.PlaceBid(said.bid, None if in_order else said.bidder)


def _displaced(game: Game, said: Said) -> int:
    """How many of the last logged bids cannot have come before this one, and so were logged in error."""
    if said in game.bids:
        return game.bids[::-1].index(said) + 1
    if game.standing is None:
        return 0
    return int((game.standing.bidder == said.bidder and not game.passer) or not outbids(game, said.bid))


def caught_up(steps: Steps, move: moves.PlaceBid | moves.Pass) -> Steps:
    """Catching up with something that is already logged says that it was credited to the wrong player."""
    game = steps[-1].game
    if move.by and not game.call and (at := _logged_already(steps, move)):
        speaker = steps[at].game.passer or steps[at].game.bids[-1].bidder
        rightly = speaker == game.player(move.by).name
        with suppress(RefusedError):
            mended = followed_by(steps[: at + rightly], _housekeeping(steps[at:]))
            return mended if rightly else then(mended, move)
    return then(steps, move)


def _logged_already(steps: Steps, move: moves.PlaceBid | moves.Pass) -> int | None:
    """Where it stands in the running round. No bid is made twice, and no pass follows straight on another."""
    game, said = steps[-1].game, _said_in_round(steps)
    if isinstance(move, moves.Pass):
        return max(said) if game.passer and move.by and game.player(move.by).name in (game.passer, game.turn) else None
    return max(
        (at for at, one in said.items() if isinstance(one, moves.PlaceBid) and one.bid == move.bid), default=None
    )


def _housekeeping(steps: Steps) -> list[Step]:
    return [step for step in steps if not isinstance(step.move, moves.PlaceBid | moves.Pass)]


def _said_in_round(steps: Steps) -> dict[int, moves.PlaceBid | moves.Pass]:
    """The running round's bids and passes, by where they stand."""
    running = enumerate(steps[(first := round_start(steps)) :], first)
    return {at: step.move for at, step in running if isinstance(step.move, moves.PlaceBid | moves.Pass)}


def _as_logged(steps: Steps, call: moves.Move) -> Steps:
    """The steps before a call, without what that call did to the bids."""
    if not isinstance(call, moves.MakeCall) or call.logged is None:
        return steps[:-1] if steps[-1].with_call else steps
    said = list(_said_in_round(steps).items())
    alike = sum(1 for _ in takewhile(lambda pair: pair[0][1] == pair[1], zip(said, call.logged, strict=False)))
    at = said[alike][0] if alike < len(said) else len(steps)
    with suppress(RefusedError):
        return followed_by(reduce(then, call.logged[alike:], steps[:at]), _housekeeping(steps[at:]))
    return steps


def _called(steps: Steps, said: Said, call: Call, earlier_bids: int) -> Steps:
    """Log this call against this bid. No call is open in `steps`."""
    game = steps[-1].game
    calling = moves.MakeCall(call.kind, call.caller, tuple(_said_in_round(steps).values()))
    if game.passer == said.bidder:  # the pass was really this bid
        at = max(_said_in_round(steps))
        steps = followed_by(steps[:at], steps[at + 1 :])
        game = steps[-1].game
    this_round = game if game.standing == said else replace(game, bids=game.bids[earlier_bids:])
    if wrong := _bid_indexes(steps, _displaced(this_round, said)):
        at = wrong[0]
        housekeeping = _housekeeping(steps[at:])
        # In the bid's own place if it can be: the bidder, or the dice for the bid, may have come later.
        with suppress(RefusedError):
            right = steps[: at + 1] if said in this_round.bids else then(steps[:at], _logging(steps[at - 1].game, said))
            mended = then(followed_by(right, housekeeping), calling)
            if mended[-1].game.standing == said:
                return mended
        steps = followed_by(steps[:at], housekeeping)
        game = steps[-1].game
    # With nothing logged, even the opener's bid may have come after a whole lap of others.
    catching_up = _logging(game, said) if len(game.bids) > earlier_bids else moves.PlaceBid(said.bid, said.bidder)
    return then((*steps, replace(play(game, catching_up), with_call=True)), calling)


def _bidder(game: Game, command: CorrectCall) -> str:
    if barred := rules.call_barred(game, command.kind, command.caller):
        raise RefusedError.because(barred)
    possible = rules.bidders(game, command.kind, command.caller)
    named = possible[0] if command.bidder is None else game.acting(command.bidder).name
    if named not in possible:
        raise RefusedError("not-the-bidder", name=named, call=command.kind, possible=possible)
    return named


def corrected_call(steps: Steps, command: CorrectCall, earlier_bids: int = 0) -> Steps:
    """The first `earlier_bids` may be those of a round that ended with no verdict, so the call mends none of them."""
    game = steps[-1].game
    game.in_progress()
    said, call = Said(_bidder(game, command), command.bid), Call(command.kind, game.acting(command.caller).name)
    at = last_index(steps, lambda step: isinstance(step.move, moves.MakeCall)) if game.call else len(steps)
    before, since = _as_logged(steps[:at], steps[at].move) if game.call else steps, steps[at + 1 :]
    with suppress(RefusedError):
        mended = followed_by(_called(before, said, call, earlier_bids), since)
        if (mended[-1].game.standing, mended[-1].game.call) == (said, call):
            return mended
    # The call may only be possible after the changes to the table that followed it.
    dice_given = [step for step in since if isinstance(step.move, moves.Unsettled | moves.InPlay)]
    arranged = followed_by(before, (step for step in since if step not in dice_given))
    return followed_by(_called(arranged, said, call, earlier_bids), dice_given)


def rearranged(mended: Steps, arrangements: Steps) -> Steps:
    """What the table had arranged after a verdict, made again now that the verdict is another or is in doubt."""
    for step in arrangements:
        try:
            mended = followed_by(mended, [step])
        except RefusedError:
            # After a win nothing is left to arrange, and the next opener will choose the direction afresh.
            if not mended[-1].game.winner and not isinstance(step.move, moves.SetDirection):
                raise RefusedError("undo-first") from None
    return mended
