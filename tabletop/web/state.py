"""A snapshot as the JSON that pages draw. Watchers get it too, so it holds no hidden die and no code."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from typing import get_args

from tabletop.history.odds import odds
from tabletop.history.roster import is_unnamed
from tabletop.referee.view import View
from tabletop.rules import (
    FACES,
    SWITCHES,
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
    pass_refusal,
    passers,
    usual_bid,
)
from tabletop.session import Snapshot
from tabletop.text import Wording, say, verdicts
from tabletop.web.answers import questions_of
from tabletop.web.reveal_state import Json, pair, reveal_of


def settings_of(rules: Rules) -> dict[str, str]:
    return {switch: rules.setting(switch) for switch in SWITCHES}


def _offers(game: Game) -> list[Json | None]:
    """For each face, the least legal quantity and the one to suggest."""
    least = (least_bid(game, face) for face in FACES)
    return [{"least": bid.quantity, "usual": usual_bid(game, bid.face).quantity} if bid else None for bid in least]


@lru_cache(maxsize=1)
def _calls(game: Game, wording: Wording) -> Json:
    """For each kind: why nobody may call it, who may on the logged bid, and whose bid each would be calling."""
    return {
        kind: {
            "barred": (why := call_barred(game, kind)) and say(why, wording),
            "callers": callers(game, kind),
            "bidders": {player.name: bidders(game, kind, player.name) for player in game.playing},
        }
        for kind in get_args(CallKind)
    }


def odds_of_bids(game: Game, hand: Sequence[int] = ()) -> dict[str, float]:
    """Of the standing bid and each legal one, for somebody who knows only `hand`."""
    weighed = [*legal_bids(game), *([game.standing.bid] if game.standing else [])]
    return {f"{bid.quantity}x{bid.face}": round(odds(game, bid, hand), 4) for bid in weighed}


def _choices(game: Game, aid: bool, wording: Wording) -> Json:
    standing = game.standing
    return {
        "faces": _offers(game),
        "amend": standing and _offers(replace(game, bids=game.bids[:-1], turn=standing.bidder, passer=None)),
        "pass_barred": (why := pass_refusal(game)) and say(why, wording),
        "passers": passers(game),
        "odds": odds_of_bids(game) if aid else None,
    }


def _player(player: Player) -> Json:
    return {
        "name": player.name,
        "seat": player.seat,
        "dice": player.dice,
        "spares": player.spares,
        "computer": player.computer,
    }


def _game(game: Game, wording: Wording) -> Json:
    return {
        "players": [_player(player) for player in game.players],
        "turn": game.turn,
        "winner": game.winner,
        "leaders": game.leaders if game.winner else None,
        "win": game.winner and say(verdicts.win_note(game), wording),
        "roll": game.roll,
        "in_play": game.dice_in_play,
        "bids": [{"bidder": said.bidder, "bid": pair(said.bid)} for said in game.bids],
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


def _as_it_stands(view: View) -> Game | None:
    """Without what was said in a round that has ended with no verdict."""
    game = view.game
    return replace(game, bids=(), passer=None) if game and view.bids_afresh and not game.call else game


def state_of(snapshot: Snapshot) -> Json:
    view, preferences, wording = snapshot.view, snapshot.preferences, snapshot.wording
    game = _as_it_stands(view)

    def words(said: Note) -> str:
        return say(said, wording)

    notices = [*snapshot.notices, *([view.prompt] if view.prompt else [])]
    of_the_round = {
        "missed": view.missed,
        "turn_known": not (view.missed or view.uncalled),
        "may_turn": view.offers_direction,
    }
    return {
        "game_id": snapshot.game_id,
        "game": game and _game(game, wording) | of_the_round,
        "placings": view.placings,
        "choices": _choices(game, preferences.aid, wording) if game and game.turn and not game.call else None,
        "calls": _calls(game, wording) if game and game.turn else None,
        "thinking": view.computer_to_move,
        "reveal": reveal_of(snapshot),
        "uncalled": view.uncalled and {"rows": view.uncalled.rows, "wild": view.uncalled.wild},
        **questions_of(view, wording),
        "news": view.news and words(view.news),
        "wording": wording,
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
