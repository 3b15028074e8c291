"""A snapshot as the JSON that pages draw. It is built from the view alone, which holds no hidden die."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any

from tabletop.history.odds import bid_odds, public_odds
from tabletop.referee.view import Ruling
from tabletop.reveal.report import Reading
from tabletop.rules import (
    FACES,
    SWITCHES,
    Bid,
    CallKind,
    Game,
    Note,
    RefusedError,
    Rules,
    least_bid,
    legal_bids,
    make_call,
    note,
    usual_bid,
)
from tabletop.session import Snapshot
from tabletop.text import say, verdicts

Json = dict[str, Any]
Say = Callable[[Note], str]


def settings_of(rules: Rules) -> dict[str, str]:
    return {switch: rules.setting(switch) for switch in SWITCHES}


def _pair(bid: Bid) -> list[int]:
    return [bid.quantity, bid.face]


def _offers(game: Game) -> list[Json | None]:
    """For each face, the least legal quantity and the one to suggest."""
    least = (least_bid(game, face) for face in FACES)
    return [{"least": bid.quantity, "usual": usual_bid(game, bid.face).quantity} if bid else None for bid in least]


def _may_call(game: Game, kind: CallKind, name: str) -> bool:
    try:
        make_call(game, kind, name)
    except RefusedError:
        return False
    return True


def _choices(game: Game, aid: bool) -> Json:
    standing = game.standing
    weighed = [*legal_bids(game), *([standing.bid] if standing else [])] if aid else []
    return {
        "faces": _offers(game),
        "amend": standing and _offers(replace(game, bids=game.bids[:-1], turn=standing.bidder)),
        "calza": [player.name for player in game.playing if _may_call(game, "calza", player.name)],
        "odds": {f"{bid.quantity}x{bid.face}": round(public_odds(game, bid), 4) for bid in weighed} if aid else None,
    }


def _game(game: Game) -> Json:
    return {
        "players": [{"name": player.name, "seat": player.seat, "dice": player.dice} for player in game.players],
        "turn": game.turn,
        "winner": game.winner,
        "roll": game.roll,
        "in_play": game.dice_in_play,
        "bids": [{"bidder": said.bidder, "bid": _pair(said.bid)} for said in game.bids],
        "call": game.call and asdict(game.call),
        "palifico": game.palifico,
        "wild": game.ones_are_wild,
        "rules": settings_of(game.rules),
        "next_rules": game.next_rules and settings_of(game.next_rules),
    }


def _die(reading: Reading, game: Game, face: int) -> Json:
    die = reading.die
    counts = "match" if die.face == face else "wild" if die.face in game.matching_faces(face) else None
    place = {"x": round(float(die.x)), "y": round(float(die.y)), "size": round(float(die.size))}
    return {"id": reading.id, "face": die.face, "owner": reading.owner, "counts": counts, **place}


def _open_call(snapshot: Snapshot, game: Game, words: Say) -> Json | None:
    view, said, call = snapshot.view, game.standing, game.call
    if not said or not call:
        return None
    sides = {die: len(crop) for die, crop in snapshot.crops.items()}
    return {
        "bid": _pair(said.bid),
        "said": words(note("said-call", caller=call.caller, call=call.kind, bidder=said.bidder, bid=said.bid)),
        "dice": [_die(reading, game, said.bid.face) | {"crop": sides.get(reading.id)} for reading in view.dice],
        "tally": view.tally,
        "size": snapshot.picture_size,
        "question": view.question and {"text": words(view.question.note), "die": view.question.die},
        "offers_ok": view.offers_ok,
    }


@lru_cache(maxsize=1)
def _odds(ruling: Ruling) -> list[Json]:
    return [
        {"bidder": odds.bidder, "bid": _pair(odds.bid), "chance": round(odds.chance, 4), "knew_hand": odds.knew_hand}
        for odds in bid_odds(ruling)
    ]


def _verdict(ruling: Ruling, game: Game, words: Say) -> Json:
    verdict = ruling.verdict
    return {
        "bid": _pair(verdict.bid),
        "said": words(verdicts.call_note(ruling)),
        "dice": [_die(reading, ruling.before, verdict.bid.face) for reading in ruling.dice],
        "tally": ruling.tally,
        "picture": ruling.evidence and f"/api/evidence/{ruling.evidence}",
        "verdict": {
            "count": verdict.count,
            "unseen": ruling.unseen,
            "player": verdict.player,
            "change": verdict.change,
            "counted": words(verdicts.count_note(ruling)),
            "outcome": words(verdicts.outcome_note(ruling)),
            "result": words(verdicts.change_note(ruling)),
            "sequel": [words(sequel) for sequel in verdicts.sequel_notes(ruling, game)],
            "odds": _odds(ruling),
        },
    }


def state_of(snapshot: Snapshot) -> Json:
    view, game, preferences = snapshot.view, snapshot.view.game, snapshot.preferences

    def words(said: Note) -> str:
        return say(said, preferences.language)

    notices = [*snapshot.notices, *([view.prompt] if view.prompt else [])]
    return {
        "game_id": snapshot.game_id,
        "game": game and _game(game),
        "choices": _choices(game, preferences.aid) if game and game.turn and not game.call else None,
        "reveal": game and (_verdict(view.ruling, game, words) if view.ruling else _open_call(snapshot, game, words)),
        "preferences": asdict(preferences),
        "notices": [{"key": notice.key, "text": words(notice)} for notice in notices],
        "live_view": snapshot.live_view,
        "from_another_day": snapshot.from_another_day,
        "can_undo": snapshot.can_undo,
        "invite": snapshot.address and {"address": snapshot.address, "code": snapshot.code},
    }
