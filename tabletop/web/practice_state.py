"""A practice game as the JSON that its phone draws. Until the cups are up, it holds no computer's die."""

from __future__ import annotations

from functools import cache
from typing import Any

from tabletop import rules
from tabletop.bots import Choice
from tabletop.bots.lesson import Lesson
from tabletop.bots.practice import YOU, Practice, Shown
from tabletop.bots.review import review
from tabletop.history.odds import odds, pass_odds
from tabletop.referee.view import Ruling
from tabletop.rules import FACES, Bid, Game, Note, note
from tabletop.text import say, verdicts
from tabletop.text.wording import Wording, templates
from tabletop.web.review_routes import review_json

Json = dict[str, Any]
_ABOUT_YOU = {
    "loses-a-die": "practice-you-lose",
    "gains-a-die": "practice-you-gain",
    "loses-a-spare": "practice-you-lose-spare",
    "gains-a-spare": "practice-you-gain-spare",
    "keeps-full-hand": "practice-you-keep",
    "is-out": "practice-you-are-out",
    "wins": "practice-you-win",
    "palifico-round": "practice-your-palifico",
}


@cache
def _bids_in_words(wording: Wording, most: int) -> list[list[str]]:
    return [[say(note("page-bid-alone", bid=Bid(many, face)), wording) for many in range(most + 1)] for face in FACES]


def _move(choice: Choice) -> list[int] | str:
    return [choice.quantity, choice.face] if isinstance(choice, Bid) else choice


def _said(game: Game) -> list[Json]:
    moves: list[tuple[str, Choice]] = [(said.bidder, said.bid) for said in game.bids]
    if game.passer:
        moves.append((game.passer, "paso"))
    if game.call:
        moves.append((game.call.caller, game.call.kind))
    return [{"name": name, "move": _move(choice)} for name, choice in moves]


def _choices(practice: Practice) -> Json:
    game, hand = practice.game, practice.hand
    on_turn = game.turn == YOU
    least = [rules.least_bid(game, face) if on_turn else None for face in FACES]
    weighed = rules.legal_bids(game) if on_turn else []
    cued = practice.cue.choice if isinstance(practice, Lesson) and practice.cue else None

    def suggested(face: int) -> Bid:
        return cued if isinstance(cued, Bid) and cued.face == face else rules.usual_bid(game, face)

    return {
        "faces": [bid and {"least": bid.quantity, "usual": suggested(bid.face).quantity} for bid in least],
        "odds": {f"{bid.quantity}x{bid.face}": odds(game, bid, hand) for bid in weighed},
        "dudo": YOU in rules.callers(game, "dudo"),
        "calza": None if game.rules.calza == "off" else YOU in rules.callers(game, "calza"),
        "paso": on_turn and not rules.pass_refusal(game) if game.rules.paso else None,
        "direction": on_turn and game.rules.direction == "opener" and not game.under_way,
    }


def _aid(practice: Practice) -> Json | None:
    game = practice.game
    if game.passer:
        return None if game.passer == YOU else {"pass": pass_odds(game.rules)}
    if not game.standing:
        return None
    bid = game.standing.bid
    return {"holds": odds(game, bid, practice.hand), "exact": odds(game, bid, practice.hand, exactly=True)}


def _verdict_notes(shown: Shown, after: Game) -> list[Note]:
    def addressed(said: Note) -> Note:
        return note(_ABOUT_YOU[said.key]) if dict(said.details).get("name") == YOU else said

    return [addressed(said) for said in verdicts.verdict_notes(Ruling(shown.verdict, shown.before), after)]


def state_of(practice: Practice, wording: Wording) -> Json:
    shown = practice.shown
    game, hands = (shown.before, shown.hands) if shown else (practice.game, {YOU: practice.hand})
    lesson = practice if isinstance(practice, Lesson) else None
    counts = game.standing and not game.doubted and game.matching_faces(game.standing.bid.face)
    names = [player.name for player in game.players]
    return {
        "you": YOU,
        "players": [
            {
                "name": player.name,
                "seat": player.seat,
                "dice": player.dice,
                "spares": player.spares,
                "level": None if lesson else player.computer,
                "hand": hands.get(player.name),
            }
            for player in game.players
        ],
        "in_play": game.dice_in_play,
        "palifico": game.palifico,
        "wild": game.ones_are_wild,
        "direction": game.direction,
        "turn": None if shown else game.turn,
        "computer_to_move": practice.computer_to_move,
        "said": _said(game),
        "matching": sorted(counts or ()),
        "choices": None if shown else _choices(practice),
        "aid": None if shown else _aid(practice),
        "verdict": shown and [say(said, wording) for said in _verdict_notes(shown, practice.game)],
        "over": practice.over,
        "lesson": lesson
        and {
            "number": lesson.number,
            "of": len(lesson.scenes),
            "says": [say(said, wording) for said in lesson.advice],
            "cue": lesson.cue and _move(lesson.cue.choice),
        },
        "review": review_json(review(names, practice.calls), wording) if practice.over and not lesson else None,
        # These rules may have other words for the faces than the table's have.
        "words": {key: templates(wording)[key] for key in ("word-face", "word-faces", "practice-palifico")},
        "bids": _bids_in_words(wording, game.dice_in_play),
    }
