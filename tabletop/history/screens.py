"""What the screens of games and players show, as plain data. Unlike the exports, its shape may change."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from tabletop.history.exports import Facts, players_facts
from tabletop.history.nights import Nights
from tabletop.history.odds import known_hands
from tabletop.history.results import Result, result, wins_so_far
from tabletop.history.roster import Roster
from tabletop.history.rounds import Round, is_bluff, settled_rounds
from tabletop.history.statistics import summarise
from tabletop.history.summary_cache import Listing
from tabletop.referee.events import Log
from tabletop.rules import Note
from tabletop.storage.archive import StoredGame
from tabletop.text import Language, say, verdicts

GAMES_A_PAGE = 24
_RACERS, _RACE_POINTS = 5, 40
_NAME_DETAILS = ("name", "caller", "bidder")


def progress(listing: Listing) -> Facts:
    return {"pending": listing.pending, "unreadable": listing.unreadable}


def _heading(game: Result, roster: Roster) -> Facts:
    stored, summary, marks = game.stored, game.summary, roster.marks(game.stored.id)
    return {
        "id": stored.id,
        "number": stored.number,
        "started": stored.started,
        "winner": summary.winner and game.name_now(summary.winner),
        "left_out": marks.left_out,
        "simulated": marks.simulated,
    }


def games_screen(listing: Listing, roster: Roster, page: int, nights: Nights) -> Facts:
    pages = max(1, math.ceil(len(listing.games) / GAMES_A_PAGE))
    page = min(max(page, 1), pages)
    shown = (result(*game, roster) for game in listing.games[(page - 1) * GAMES_A_PAGE : page * GAMES_A_PAGE])
    games = [
        {
            **_heading(game, roster),
            "night": nights.of(game.stored.started).isoformat(),
            "players": [game.name_now(name) for name in game.summary.placings or game.people],
            "rounds": game.summary.rounds,
        }
        for game in shown
    ]
    return {"games": games, "page": page, "pages": pages}


def players_screen(results: Sequence[Result]) -> Facts:
    everyone = players_facts(results, [])
    players = [player for player in everyone if player["id"]]
    racers = [player for player in players if player["wins"]][:_RACERS]
    course = wins_so_far(results, [player["id"] for player in racers], _RACE_POINTS)
    return {
        "players": players,
        "unnamed": len(players) < len(everyone),
        "race": {"names": [player["name"] for player in racers], "course": course},
    }


def game_screen(stored: StoredGame, log: Log, roster: Roster, language: Language) -> Facts:
    """Everyone goes by the name that the roster has for them today."""
    rounds = settled_rounds(log)
    game = result(stored, summarise(log, rounds), roster)
    spelt = {name.casefold(): name for name in game.people}

    def names_in(settled: Round) -> Callable[[str], str]:
        return lambda name: game.name_now(spelt[settled.last_names[name].casefold()])

    return {
        **_heading(game, roster),
        "seats": [
            {"played_as": name, "name": game.name_now(name), "nobody": game.people[name] is None}
            for name in game.summary.placings or game.people
        ],
        "course": _course(rounds, names_in),
        "rounds": [_round(settled, names_in(settled), language) for settled in rounds],
    }


def _course(rounds: Sequence[Round], names_in: Callable[[Round], Callable[[str], str]]) -> list[Facts]:
    """Each player's dice in each round, and what its verdict did to them."""
    rows: dict[str, Facts] = {}
    for at, settled in enumerate(rounds):
        verdict = settled.ruling.verdict
        for player in settled.ruling.before.players:
            fresh = {"name": names_in(settled)(player.name), "dice": [0] * len(rounds), "changes": [0] * len(rounds)}
            row = rows.setdefault(settled.last_names[player.name].casefold(), fresh)
            row["seat"], row["dice"][at] = player.seat, player.dice
            row["changes"][at] = verdict.change if player.name == verdict.player else 0
    return list(rows.values())


def _round(settled: Round, name_now: Callable[[str], str], language: Language) -> Facts:
    def words(*notes: Note) -> str:
        return " ".join(say(Note(said.key, tuple(map(renamed, said.details))), language) for said in notes)

    def renamed(detail: tuple[str, object]) -> tuple[str, object]:
        key, value = detail
        return (key, name_now(str(value))) if key in _NAME_DETAILS else detail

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
                "bidder": name_now(bid.bidder),
                "seat": game.player(bid.bidder).seat,
                "bid": [bid.bid.quantity, bid.bid.face],
                "chance": bid.chance,
                "knew_hand": bid.knew_hand,
                "bluff": is_bluff(bid),
            }
            for bid in settled.bids
        ],
        "call": words(verdicts.call_note(ruling)),
        "count": words(verdicts.count_note(ruling), verdicts.outcome_note(ruling)),
        "counted": ruling.verdict.count,
        "unseen": ruling.unseen,
        "unlogged_bids": settled.unlogged_bids,
        "change": ruling.verdict.change,
        "result": words(verdicts.change_note(ruling)),
        "sequel": words(*verdicts.sequel_notes(ruling, settled.after)),
        "hands": [
            {"name": name_now(name), "seat": game.player(name).seat, "faces": faces} for name, faces in hands.items()
        ],
        "other_faces": sorted(others if ruling.dice else settled.faces),
        "pictured": ruling.evidence is not None,
        "dice": [
            {"x": die.x, "y": die.y, "size": die.size, "face": die.face}
            for die in (reading.die for reading in ruling.dice)
            if die.x >= 0
        ],
    }
