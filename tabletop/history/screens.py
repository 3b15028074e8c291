"""What the screens of games and players show, as plain data. Unlike the exports, its shape may change."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence

from tabletop.history.exports import Facts, players_facts
from tabletop.history.nights import Nights
from tabletop.history.odds import known_hands
from tabletop.history.overruling import Overruled
from tabletop.history.past_games import Past
from tabletop.history.results import Result, people_in, result, wins_so_far
from tabletop.history.roster import Roster
from tabletop.history.rounds import Round, is_bluff, settled_rounds
from tabletop.history.statistics import summarise
from tabletop.history.summary_cache import Listing
from tabletop.referee.events import Log
from tabletop.rules import Note, note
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
        "winners": game.winners,
        "by_hand": game.by_hand,
        "ended": summary.ended,
        "left_out": marks.left_out or bool(summary.computers and not marks.with_computers),
        "deleted": marks.deleted,
        "simulated": roster.can_never_count(stored.id),
    }


def games_screen(past: Past, page: int, nights: Nights, deleted: bool = False) -> Facts:
    binned = [game for game in past.with_deleted if past.roster.is_deleted(game.stored.id)]
    listed = binned if deleted else past.results
    pages = max(1, math.ceil(len(listed) / GAMES_A_PAGE))
    page = min(max(page, 1), pages)
    shown = listed[(page - 1) * GAMES_A_PAGE : page * GAMES_A_PAGE]
    games = [
        {
            **_heading(game, past.roster),
            "night": nights.of(game.stored.started).isoformat(),
            "players": [game.name_now(name) for name in game.summary.placings or game.people],
            "rounds": game.summary.rounds,
        }
        for game in shown
    ]
    return {"games": games, "page": page, "pages": pages, "deleted": len(binned)}


def players_screen(results: Sequence[Result]) -> Facts:
    everyone = players_facts(results, [])
    computers = {person.id for person in people_in(results).values() if person.is_computer}
    players: list[Facts] = [player | {"computer": player["id"] in computers} for player in everyone if player["id"]]
    racers = [player for player in players if player["wins"]][:_RACERS]
    course = wins_so_far(results, [player["id"] for player in racers], _RACE_POINTS)
    return {
        "players": players,
        "unnamed": len(players) < len(everyone),
        "race": {"names": [player["name"] for player in racers], "course": course},
    }


def result_screen(game: Result, roster: Roster) -> Facts:
    """All that there is to show of a result by hand."""
    summary = game.summary
    places = dict(zip(summary.placings, summary.places, strict=True))
    seats = [
        {
            "played_as": name,
            "name": game.name_now(name),
            "place": places.get(name),
            "nobody": game.people[name] is None,
            "computer": name in summary.computers,
        }
        for name in summary.placings or game.people
    ]
    return {**_heading(game, roster), "seats": seats, "course": [], "rounds": []}


def game_screen(
    stored: StoredGame, log: Log, roster: Roster, language: Language, overruled: Mapping[int, Sequence[Overruled]] = {}
) -> Facts:
    """Everyone goes by the name that the roster has for them today."""
    rounds = settled_rounds(log)
    game = result(stored, summarise(log, rounds), roster)

    def names_in(settled: Round) -> Callable[[str], str]:
        return lambda name: game.name_now(settled.last_names.get(name, name))

    def marks(settled: Round) -> list[str]:
        return [say(_overruled_note(mark, game), language) for mark in overruled.get(settled.number, ())]

    return {
        **result_screen(game, roster),
        "course": _course(rounds, names_in),
        "rounds": [_round(settled, names_in(settled), language) | {"overruled": marks(settled)} for settled in rounds],
    }


def _overruled_note(mark: Overruled, game: Result) -> Note:
    name = game.name_now(mark.player) if mark.player else "?"
    if mark.change is None:
        unknown = "-unread" if mark.what in ("die", "struck") and mark.was is None else ""
        return note(f"history-overruled-{mark.what}{unknown}", name=name, was=mark.was, now=mark.now)
    outcome = note(f"history-earlier-{('lost', 'kept', 'gained')[mark.change + 1]}", name=name)
    earlier = outcome if mark.was is None else note("history-earlier-count", count=mark.was, outcome=outcome)
    return note(f"history-overruled-{mark.what}", earlier=earlier)


def _course(rounds: Sequence[Round], names_in: Callable[[Round], Callable[[str], str]]) -> list[Facts]:
    """Each player's dice in each round, and what its verdict did to them."""
    rows: dict[str, Facts] = {}
    for at, settled in enumerate(rounds):
        verdict = settled.ruling.verdict
        for player in settled.ruling.before.players:
            fresh = {"name": names_in(settled)(player.name), "dice": [0] * len(rounds), "changes": [0] * len(rounds)}
            row = rows.setdefault(settled.last_names[player.name], fresh)
            row["seat"], row["dice"][at] = player.seat, player.dice
            row["changes"][at] = verdict.change if player.name == verdict.player else 0
    return list(rows.values())


def _round(settled: Round, name_now: Callable[[str], str], language: Language) -> Facts:
    def words(*notes: Note) -> str:
        return " ".join(say(Note(said.key, tuple(map(renamed, said.details))), language) for said in notes)

    def renamed(detail: tuple[str, object]) -> tuple[str, object]:
        key, value = detail
        if key == "names" and isinstance(value, tuple):
            return key, tuple(map(name_now, value))
        return (key, name_now(str(value))) if key in _NAME_DETAILS else detail

    ruling, game, called = settled.ruling, settled.ruling.before, settled.ruling.verdict.bid
    hands = known_hands(ruling)
    # A die that may or may not match is among the unseen, so that the ringed dice on the screen add up to the count.
    counted = [reading for reading in ruling.dice if reading.id not in ruling.doubtful]
    others = [reading.die.face for reading in counted if reading.owner not in hands]
    return {
        "number": settled.number,
        "in_play": game.dice_in_play,
        "palifico": game.palifico,
        "face": called and called.face,
        "matching": sorted(game.matching_faces(called.face)) if called else [],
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
        "passes": [*map(name_now, settled.passes)],
        "spares": [[name_now(player.name), player.spares] for player in game.players if player.spares],
        "call": words(verdicts.call_note(ruling)),
        "count": words(*verdicts.finding_notes(ruling)[:-1]),
        "counted": settled.announced,
        "bound": settled.bound,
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
            for die in (reading.die for reading in counted)
            if die.x >= 0
        ],
    }
