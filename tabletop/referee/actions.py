"""What to call each thing that undo can take back. Each note is a phrase to follow "Took back"."""

from __future__ import annotations

from tabletop.referee import commands, moves
from tabletop.referee.commands import Command
from tabletop.referee.events import Log
from tabletop.rules import Game, Note, note


def _call_note(game: Game) -> Note:
    assert game.call
    if game.doubted:
        return note("action-doubt", caller=game.call.caller, name=game.doubted)
    assert game.standing
    return note("action-call", caller=game.call.caller, call=game.call.kind, bid=game.standing.bid)


def _arrangement_note(move: moves.Arrangement) -> Note:
    match move:
        case moves.SetDirection():
            return note("action-direction")
        case moves.SetHand(name):
            return note("action-hand", name=name)
        case moves.Leave(name):
            return note("action-leave", name=name)
        case moves.Join(name):
            return note("action-join", name=name)
        case moves.ChangeRules():
            return note("action-rules")
        case moves.Rename(name, new_name):
            return note("action-rename", name=name, new_name=new_name)
        case moves.Reseat():
            return note("action-seats")


def ending_note(ending: moves.EndRound, game: Game) -> Note:
    return note("action-lost" if ending.change < 0 else "action-gained", name=game.player(ending.name).name)


def step_note(log: Log) -> Note:
    """The log's last step, which is not its start."""
    step = log.steps[-1]
    if step.verdict and isinstance(step.move, moves.EndRound):
        return ending_note(step.move, step.game)
    if step.verdict:
        return note("action-verdict", call=step.verdict.call, caller=step.verdict.caller)
    if isinstance(step.move, moves.Arrangement):
        return _arrangement_note(step.move)
    if isinstance(step.move, moves.PlaceBid) and (said := step.game.standing):
        return note("action-bid", bidder=said.bidder, bid=said.bid)
    if isinstance(step.move, moves.Pass):
        return note("action-pass", name=step.game.passer)
    if isinstance(step.move, moves.InPlay):
        return note("action-answer")
    if isinstance(step.move, moves.EndNow):
        return note("action-end")
    if isinstance(step.move, moves.MakeCall):
        return _call_note(step.game)
    if isinstance(step.move, moves.Unsettled):
        return note("action-corrected-die" if step.move.correction else "action-photo")
    return note("action-reroll")


def action_note(command: Command, before: Log, after: Log) -> Note:
    """A command, given the log before it and after it."""
    match command:
        case commands.Arrange((move,)):
            return _arrangement_note(move)
        case commands.Arrange():
            return note("action-arrangements")
        case commands.AmendBid():
            return note("action-amended-bid")
        case commands.CorrectCall() if before.game.call:
            return note("action-corrected-call")
        case commands.CorrectCall() | moves.MakeCall():
            return _call_note(next(step.game for step in reversed(after.steps) if step.game.call))
        case commands.CorrectDie():
            return note("action-corrected-die")
        case commands.AddDie():
            return note("action-added-die")
        case commands.TrustCamera() | commands.Deny() if before.game.doubted:
            return step_note(after)
        case commands.TrustCamera() | commands.Deny() | commands.NameHand() | commands.SayInPlay():
            return note("action-answer")
        case moves.EndRound():
            return ending_note(command, before.game)
        case moves.Reroll():
            return note("action-reroll")
        case _:
            return _arrangement_note(command) if isinstance(command, moves.Arrangement) else step_note(after)
