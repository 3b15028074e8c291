"""A replayed record for scripts, and for people."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from tabletop.referee.events import Step
from tabletop.referee.moves import Counted
from tabletop.referee.view import ruling_at
from tabletop.replay.record_run import Filmed
from tabletop.replay.replayer import Replayed
from tabletop.rules import Game, Verdict, note
from tabletop.text import isolated, say
from tabletop.text.verdicts import call_note, verdict_notes


def _camera(filmed: Filmed) -> dict[str, object] | None:
    step = filmed.verdict
    if not (step and step.verdict and isinstance(step.move, Counted)):
        return None
    ruled = {"player": step.verdict.player, "change": step.verdict.change, "count": step.verdict.count}
    return {**ruled, "unseen": step.move.unseen, "decided_s": filmed.decided_s}


def _round(step: Step, verdict: Verdict, filmed: Filmed) -> dict[str, object]:
    return {
        "bid": [verdict.bid.quantity, verdict.bid.face],
        "bidder": verdict.bidder,
        "call": verdict.call,
        "caller": verdict.caller,
        "palifico": verdict.palifico,
        "count": verdict.count,
        "player": verdict.player,
        "change": verdict.change,
        "decided_s": step.move.decided_s if isinstance(step.move, Counted) else None,
        "camera": _camera(filmed),
        "asked_s": filmed.asked_s,
    }


def facts(name: str, replayed: Replayed) -> dict[str, object]:
    """The object that `tabletop replay --json` prints."""
    game = replayed.log.game if replayed.log.steps else None
    players, standing = (game.players, game.standing) if game else ((), None)
    return {
        "record": name,
        "players": [player.name for player in players],
        "dice": [player.dice for player in players],
        "turn": game and game.turn,
        "bid": standing and [standing.bid.quantity, standing.bid.face],
        "palifico": bool(game and game.palifico),
        "winner": game and game.winner,
        "placings": list(replayed.log.placings or ()) or None,
        "question": replayed.question and say(replayed.question),
        "error": replayed.error and {"line": replayed.line, "message": say(replayed.error)},
        "rounds": [
            _round(step, step.verdict, replayed.filmed.get(before.game.roll, Filmed()))
            for before, step in pairwise(replayed.log.steps)
            if step.verdict
        ],
    }


def _standing(game: Game) -> str:
    if game.winner:
        return f"Winner: {isolated(game.winner)}."
    palifico, turn = "Palifico. " if game.palifico else "", isolated(game.in_progress())
    if not (said := game.standing):
        return f"{palifico}{turn} to open."
    if call := game.call:
        return palifico + say(note("said-call", caller=call.caller, call=call.kind, bidder=said.bidder, bid=said.bid))
    return f"{palifico}{say(note('said-bid', bidder=said.bidder, bid=said.bid))} {turn} to bid or call."


def story(replayed: Replayed) -> Iterator[str]:
    """A line for each settled round, then how the game stands."""
    log = replayed.log
    settled = [(ruling, step.game) for index, step in enumerate(log.steps) if (ruling := ruling_at(log, index))]
    for number, (ruling, game) in enumerate(settled, 1):
        yield f"{number:3}. " + " ".join(map(say, (call_note(ruling), *verdict_notes(ruling, game))))
    if log.steps:
        yield "Dice: " + ", ".join(f"{isolated(player.name)} {player.dice}" for player in log.game.players) + "."
        yield _standing(log.game)
    if replayed.question:
        yield say(replayed.question)


def complaint(name: str, replayed: Replayed) -> str | None:
    if replayed.error is None:
        return None
    return say(replayed.error) if replayed.line is None else f"{name}, line {replayed.line}: {say(replayed.error)}"
