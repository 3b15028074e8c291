"""The open call, or the standing verdict, as the JSON that pages draw."""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache
from typing import Any

from tabletop.history.odds import bid_odds
from tabletop.referee.view import Ruling
from tabletop.reveal.report import Reading
from tabletop.rules import Bid, Game, note
from tabletop.session import Snapshot
from tabletop.text import Wording, say, verdicts

Json = dict[str, Any]


def pair(bid: Bid) -> list[int]:
    return [bid.quantity, bid.face]


def call_id(snapshot: Snapshot) -> str | None:
    """Names the open call for as long as its dice lie on the table, whatever else changes."""
    game = snapshot.view.game
    return f"{snapshot.game_id}.{game.roll}" if game and game.call else None


def _die(reading: Reading, bid: Bid | None, ringed: Collection[int]) -> Json:
    die = reading.die
    counts = "wild" if bid and die.face != bid.face else "match"
    return {
        "id": reading.id,
        "face": die.face,
        "owner": reading.owner,
        "counts": counts if reading.id in ringed else None,
        "computers": reading.source == "computer",
        "x": round(float(die.x)),
        "y": round(float(die.y)),
        "size": round(float(die.size)),
    }


def _open_call(snapshot: Snapshot, game: Game) -> Json:
    view, sides = snapshot.view, {die: len(crop) for die, crop in snapshot.crops.items()}
    bid = game.standing.bid if game.standing and not game.doubted else None
    return {
        "bid": bid and pair(bid),
        "passer": game.doubted,
        "said": say(verdicts.open_call_note(game), snapshot.wording),
        "dice": [_die(reading, bid, view.ringed) | {"crop": sides.get(reading.id)} for reading in view.dice],
        "tally": view.tally,
        "picture": snapshot.photo and f"/api/evidence/{snapshot.photo}",
        "size": snapshot.picture_size,
        "call": call_id(snapshot),
        "total": view.total,
        "computers_total": view.computers_total,
        "wanted": view.wanted,
        "marked": view.question.marked if view.question else (),
        "correctable": True,
    }


@lru_cache(maxsize=1)
def _odds(ruling: Ruling) -> list[Json]:
    return [
        {"bidder": odds.bidder, "bid": pair(odds.bid), "chance": round(odds.chance, 4), "knew_hand": odds.knew_hand}
        for odds in bid_odds(ruling)
    ]


def _count(ruling: Ruling, wording: Wording) -> Json | None:
    counted = verdicts.count_note(ruling)
    if not isinstance(shown := dict(counted.details).get("count"), Bid):
        return None
    in_doubt = ruling.unseen and ruling.dice and note("page-in-doubt", sure=len(ruling.ringed), unseen=ruling.unseen)
    return {
        "shown": shown.quantity,
        "bound": counted.key.removeprefix("count-"),
        "words": say(counted, wording),
        "in_doubt": say(in_doubt, wording) if in_doubt else None,
    }


def _verdict(ruling: Ruling, game: Game, wording: Wording) -> Json:
    verdict = ruling.verdict
    return {
        "bid": verdict.bid and pair(verdict.bid),
        "passer": verdict.bidder if verdict.paso else None,
        "said": say(verdicts.call_note(ruling), wording),
        "dice": [_die(r, verdict.bid, ruling.ringed) | {"doubtful": r.id in ruling.doubtful} for r in ruling.dice],
        "tally": ruling.tally,
        "picture": ruling.evidence and f"/api/evidence/{ruling.evidence}",
        "marked": (),
        "correctable": bool(verdict.call) and any(reading.source != "computer" for reading in ruling.dice),
        "verdict": {
            "player": verdict.player,
            "change": verdict.change,
            "spare": verdict.spare,
            "count": _count(ruling, wording),
            "outcome": verdict.call and say(verdicts.outcome_note(ruling), wording),
            "result": say(verdicts.change_note(ruling), wording),
            "sequel": [say(sequel, wording) for sequel in verdicts.sequel_notes(ruling, game)],
            "odds": _odds(ruling),
        },
    }


def reveal_of(snapshot: Snapshot) -> Json | None:
    game, ruling = snapshot.view.game, snapshot.view.ruling
    if game and ruling:
        return _verdict(ruling, game, snapshot.wording)
    return _open_call(snapshot, game) if game and game.call else None
