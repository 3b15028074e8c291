"""A snapshot as the JSON that pages draw. Watchers get it too, so it holds no hidden die and no code."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any, get_args

from tabletop.history.odds import bid_odds, public_odds
from tabletop.history.roster import is_unnamed
from tabletop.referee.view import Ruling, View
from tabletop.reveal.report import Reading
from tabletop.rules import (
    FACES,
    SWITCHES,
    Bid,
    CallKind,
    Game,
    Note,
    Player,
    Rules,
    bidders,
    call_barred,
    callers,
    least_bid,
    legal_bids,
    note,
    usual_bid,
)
from tabletop.session import Snapshot
from tabletop.text import Language, say, verdicts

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


@lru_cache(maxsize=1)
def _calls(game: Game, language: Language) -> Json:
    """For each kind: why nobody may call it, who may on the logged bid, and whose bid each would be calling."""
    return {
        kind: {
            "barred": (why := call_barred(game, kind)) and say(why, language),
            "callers": callers(game, kind),
            "bidders": {player.name: bidders(game, kind, player.name) for player in game.playing},
        }
        for kind in get_args(CallKind)
    }


def _choices(game: Game, aid: bool) -> Json:
    standing = game.standing
    weighed = [*legal_bids(game), *([standing.bid] if standing else [])] if aid else []
    return {
        "faces": _offers(game),
        "amend": standing and _offers(replace(game, bids=game.bids[:-1], turn=standing.bidder)),
        "direction": game.rules.direction == "opener" and not standing,
        "odds": {f"{bid.quantity}x{bid.face}": round(public_odds(game, bid), 4) for bid in weighed} if aid else None,
    }


def _player(player: Player) -> Json:
    return {
        "name": player.name,
        "seat": player.seat,
        "dice": player.dice,
        "spares": player.spares,
        "computer": player.computer,
    }


def _game(game: Game) -> Json:
    return {
        "players": [_player(player) for player in game.players],
        "turn": game.turn,
        "winner": game.winner,
        "leaders": game.leaders if game.winner else None,
        "roll": game.roll,
        "in_play": game.dice_in_play,
        "bids": [{"bidder": said.bidder, "bid": _pair(said.bid)} for said in game.bids],
        "under_way": game.under_way,
        "passer": game.passer,
        "call": game.call and asdict(game.call),
        "palifico": game.palifico,
        "wild": game.ones_are_wild,
        "matching": sorted(game.matching_faces(game.standing.bid.face)) if game.standing else [],
        "direction": game.direction,
        "rules": settings_of(game.rules),
        "next_rules": game.next_rules and settings_of(game.next_rules),
    }


def _die(reading: Reading, game: Game, face: int) -> Json:
    die = reading.die
    counts = "match" if die.face == face else "wild" if die.face in game.matching_faces(face) else None
    place = {"x": round(float(die.x)), "y": round(float(die.y)), "size": round(float(die.size))}
    return {"id": reading.id, "face": die.face, "owner": reading.owner, "counts": counts, **place}


def call_id(snapshot: Snapshot) -> str | None:
    """Names the open call for as long as its dice lie on the table, whatever else changes."""
    game = snapshot.view.game
    return f"{snapshot.game_id}.{game.roll}" if game and game.call else None


def _question(view: View, words: Say) -> Json | None:
    """Each answer but a face comes with the command that gives it."""
    if not (question := view.question):
        return None
    answers: list[Json] = []
    if question.die is not None:
        strike = {"id": question.die, "face": None}
        answers.append({"label": words(note("page-not-a-die")), "do": "correct-die", "details": strike})
    if view.offers_ok:
        answers.append({"label": words(note("page-yes" if view.offers_no else "page-ok")), "do": "trust-camera"})
    if view.offers_no:
        answers.append({"label": words(note("page-no")), "do": "deny"})
    about = {"key": question.note.key, "die": question.die, "owner": question.owner}
    return {"text": words(question.note), "answers": answers, **about}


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
        "call": call_id(snapshot),
        "total": view.total,
        "wanted": view.wanted,
        "question": _question(view, words),
    }


@lru_cache(maxsize=1)
def _odds(ruling: Ruling) -> list[Json]:
    return [
        {"bidder": odds.bidder, "bid": _pair(odds.bid), "chance": round(odds.chance, 4), "knew_hand": odds.knew_hand}
        for odds in bid_odds(ruling)
    ]


def _verdict(ruling: Ruling, game: Game, words: Say) -> Json:
    verdict, counted = ruling.verdict, verdicts.count_note(ruling)
    shown = dict(counted.details)["count"]
    assert isinstance(shown, Bid)
    return {
        "bid": _pair(verdict.bid),
        "said": words(verdicts.call_note(ruling)),
        "dice": [_die(reading, ruling.before, verdict.bid.face) for reading in ruling.dice],
        "tally": ruling.tally,
        "picture": ruling.evidence and f"/api/evidence/{ruling.evidence}",
        "verdict": {
            "player": verdict.player,
            "change": verdict.change,
            "shown": shown.quantity,
            "bound": counted.key.removeprefix("count-"),
            "counted": words(counted),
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
        "placings": view.placings,
        "choices": _choices(game, preferences.aid) if game and game.turn and not game.call else None,
        "calls": _calls(game, preferences.language) if game and game.turn else None,
        "reveal": game and (_verdict(view.ruling, game, words) if view.ruling else _open_call(snapshot, game, words)),
        "preferences": asdict(preferences),
        "notices": [{"key": notice.key, "text": words(notice)} for notice in notices],
        "live_view": snapshot.live_view,
        "from_another_day": snapshot.from_another_day,
        "undo": {
            "takes_back": view.undo and words(note("page-takes-back", what=view.undo)),
            "puts_back": view.redo and words(note("page-puts-back", what=view.redo)),
            "warning": view.undo_warning and words(view.undo_warning),
            "done": view.undone and words(view.undone),
        },
        "unnamed": bool(game and any(is_unnamed(player.name) for player in game.players)),
        "address": snapshot.address,
    }
