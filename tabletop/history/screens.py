"""What each history screen shows, as plain data. Unlike the exports, its shape may change."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tabletop.history.exports import Facts, player_facts
from tabletop.history.odds import known_hands
from tabletop.history.rounds import Round, is_bluff, settled_rounds
from tabletop.history.statistics import standings, wins_so_far
from tabletop.history.summary_cache import Listing
from tabletop.referee.events import Log
from tabletop.storage.archive import StoredGame
from tabletop.text import Language, say, verdicts

GAMES_A_PAGE = 24
_RACERS, _RACE_POINTS = 5, 40


def games_screen(listing: Listing, page: int) -> Facts:
    pages = max(1, math.ceil(len(listing.games) / GAMES_A_PAGE))
    page = min(max(page, 1), pages)
    games = [
        {
            "id": stored.id,
            "number": stored.number,
            "started": stored.started,
            "players": list(summary.scores),
            "winner": summary.winner,
            "rounds": summary.rounds,
        }
        for stored, summary in listing.games[(page - 1) * GAMES_A_PAGE : page * GAMES_A_PAGE]
    ]
    return {"games": games, "page": page, "pages": pages, **_progress(listing)}


def players_screen(listing: Listing) -> Facts:
    summaries = [summary for _, summary in listing.games]
    scores = standings(summaries)
    racers = [name for name, score in scores.items() if score.wins][:_RACERS]
    return {
        "players": [player_facts(name, score) for name, score in scores.items()],
        "race": {"names": racers, "course": wins_so_far(summaries[::-1], racers, _RACE_POINTS)},
        **_progress(listing),
    }


def _progress(listing: Listing) -> Facts:
    return {"pending": listing.pending, "unreadable": listing.unreadable}


def game_screen(stored: StoredGame, log: Log, language: Language) -> Facts:
    rounds = settled_rounds(log)
    return {
        "id": stored.id,
        "number": stored.number,
        "started": stored.started,
        "winner": log.game.winner,
        "course": _course(rounds),
        "rounds": [_round(settled, language) for settled in rounds],
    }


def _course(rounds: Sequence[Round]) -> list[Facts]:
    """Each player's dice in each round, and what its verdict did to them."""
    rows: dict[str, Facts] = {}
    for at, settled in enumerate(rounds):
        verdict = settled.ruling.verdict
        for player in settled.ruling.before.players:
            name = settled.last_names[player.name]
            row = rows.setdefault(name, {"name": name, "dice": [0] * len(rounds), "changes": [0] * len(rounds)})
            row["seat"], row["dice"][at] = player.seat, player.dice
            row["changes"][at] = verdict.change if player.name == verdict.player else 0
    return list(rows.values())


def _round(settled: Round, language: Language) -> Facts:
    ruling, game = settled.ruling, settled.ruling.before
    hands = known_hands(ruling)
    # Doubtful dice are shown as they were read, so that the dice on the screen add up to the count.
    others = [reading.die.face for reading in ruling.dice if reading.owner not in hands]
    return {
        "number": settled.number,
        "in_play": game.dice_in_play,
        "palifico": game.palifico,
        "face": ruling.verdict.bid.face,
        "matching": sorted(game.matching_faces(ruling.verdict.bid.face)),
        "bids": [
            {
                "bidder": bid.bidder,
                "seat": game.player(bid.bidder).seat,
                "bid": [bid.bid.quantity, bid.bid.face],
                "chance": bid.chance,
                "knew_hand": bid.knew_hand,
                "bluff": is_bluff(bid),
            }
            for bid in settled.bids
        ],
        "call": say(verdicts.call_note(ruling), language),
        "count": " ".join(say(part(ruling), language) for part in (verdicts.count_note, verdicts.outcome_note)),
        "counted": ruling.verdict.count,
        "change": ruling.verdict.change,
        "result": say(verdicts.change_note(ruling), language),
        "sequel": " ".join(say(said, language) for said in verdicts.sequel_notes(ruling, settled.after)),
        "hands": [{"name": name, "seat": game.player(name).seat, "faces": faces} for name, faces in hands.items()],
        "other_faces": sorted(others if ruling.dice else settled.faces),
        "pictured": ruling.evidence is not None,
        "dice": [
            {"x": die.x, "y": die.y, "size": die.size, "face": die.face}
            for die in (reading.die for reading in ruling.dice)
            if die.x >= 0
        ],
    }
