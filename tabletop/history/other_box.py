"""What comes with a backup's games. Each function gives the rows to store, and none changes a row that is here."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from tabletop.history.roster import Entry, GameMarks, Person, Roster
from tabletop.rules.names import folded


def with_its_games(ours: Roster, theirs: Roster, games: Collection[str]) -> list[Entry]:
    """Its results by hand, and what was said of these games. A name put to a seat means whoever bears it here."""
    by_hand = [game for key, game in theirs.by_hand.items() if key not in ours.by_hand]
    entries: list[Entry] = [*by_hand]
    for game_id in ({*games, *(game.id for game in by_hand)} & theirs.games.keys()) - ours.games.keys():
        marks = theirs.games[game_id]
        seats: dict[str, Person | None] = dict.fromkeys(marks.people)
        for seat, key in marks.people.items():
            if (person := theirs.people.get(key or "")) and (name := theirs.after_merges(person).name):
                seats[seat] = ours.bearer(name)
        entries += [person for person in seats.values() if person and person.id not in ours.people]
        entries.append(replace(marks, people={seat: person.id if person else None for seat, person in seats.items()}))
    return entries


def with_its_roster(ours: Roster, theirs: Roster, games: Collection[str]) -> list[Entry]:
    """Every row that is missing here, but for a person whose name somebody here has.

    Only `games`, which came with the backup, can be simulated: one of ours stays real after a rehearsal with its copy.
    """
    held = {(type(entry), entry.id) for entry in ours.entries}
    arrived = {*games, *(theirs.by_hand.keys() - ours.by_hand.keys())}
    held |= {(GameMarks, game) for game in theirs.games.keys() - arrived if theirs.is_simulated(game)}
    names = {folded(person.name) for person in ours.people.values() if person.name}
    missing = (entry for entry in theirs.entries if (type(entry), entry.id) not in held)
    return [entry for entry in missing if not (isinstance(entry, Person) and folded(entry.name) in names)]
