"""A replayed record for scripts, and for people."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from tabletop.referee.events import Step
from tabletop.referee.moves import Counted, GiveCount
from tabletop.referee.view import ruling_at
from tabletop.replay.filmed import Filmed
from tabletop.replay.replayer import Replayed
from tabletop.rules import Game, Player, Verdict, note
from tabletop.text import isolated, say
from tabletop.text.verdicts import call_note, open_call_note, verdict_notes, win_note


def _camera(filmed: Filmed) -> dict[str, object] | None:
    step = filmed.verdict
    if not (step and step.verdict and isinstance(step.move, Counted)):
        return None
    ruled = {"player": step.verdict.player, "change": step.verdict.change, "count": step.verdict.count}
    return {**ruled, "unseen": step.move.unseen, "decided_s": filmed.decided_s}


def _round(step: Step, verdict: Verdict, filmed: Filmed) -> dict[str, object]:
    return {
        "bid": verdict.bid and [verdict.bid.quantity, verdict.bid.face],
        "bidder": verdict.bidder,
        "call": verdict.call,
        "caller": verdict.caller,
        "palifico": verdict.palifico,
        **({"paso": True} if verdict.paso else {}),
        "count": verdict.count,
        "unseen": step.move.unseen if isinstance(step.move, Counted | GiveCount) else 0,
        "player": verdict.player,
        "change": verdict.change,
        "decided_s": step.move.decided_s if isinstance(step.move, Counted) else None,
        "camera": _camera(filmed),
        "asked_s": filmed.asked_s,
    }


def _has_spares(replayed: Replayed) -> bool:
    return any(step.game.rules.calza_spare for step in replayed.log.steps)


def facts(name: str, replayed: Replayed) -> dict[str, object]:
    """The object that `tabletop replay --json` prints."""
    game = replayed.log.game if replayed.log.steps else None
    players, standing = (game.players, game.standing) if game else ((), None)
    return {
        "record": name,
        "players": [player.name for player in players],
        "dice": [player.dice for player in players],
        **({"spares": [player.spares for player in players]} if _has_spares(replayed) else {}),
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
        "reveals": [{"at_s": told.at_s, "faces": list(told.faces)} for told in replayed.notes.reveals],
    }


def _standing(game: Game) -> str:
    if game.winner:
        return say(win_note(game)) if len(game.leaders) > 1 else f"Winner: {isolated(game.winner)}."
    palifico, turn = "Palifico. " if game.palifico else "", isolated(game.in_progress())
    if game.call:
        return palifico + say(open_call_note(game))
    if game.passer:
        return f"{palifico}{say(note('said-pass', name=game.passer))} {turn} to bid or doubt the pass."
    if not (said := game.standing):
        return f"{palifico}{turn} to open."
    return f"{palifico}{say(note('said-bid', bidder=said.bidder, bid=said.bid))} {turn} to bid or call."


def _hand(player: Player) -> str:
    return f"{isolated(player.name)} {player.dice}" + (f"+{player.spares}" if player.spares else "")


def story(replayed: Replayed) -> Iterator[str]:
    """A line for each settled round, then how the game stands."""
    log = replayed.log
    settled = [(ruling, step.game) for index, step in enumerate(log.steps) if (ruling := ruling_at(log, index))]
    for number, (ruling, game) in enumerate(settled, 1):
        yield f"{number:3}. " + " ".join(map(say, (call_note(ruling), *verdict_notes(ruling, game))))
    if log.steps:
        yield "Dice: " + ", ".join(map(_hand, log.game.players)) + "."
        yield _standing(log.game)
    if replayed.question:
        yield say(replayed.question)


def complaint(name: str, replayed: Replayed) -> str | None:
    if replayed.error is None:
        return None
    return say(replayed.error) if replayed.line is None else f"{name}, line {replayed.line}: {say(replayed.error)}"
