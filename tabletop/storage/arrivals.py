"""Bringing another file's games into the journal, by date. No game is removed, shortened or rewritten."""

from __future__ import annotations

import heapq
import re
import sqlite3
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path

from tabletop.storage import contents, dates
from tabletop.storage.contents import Entry, GameRows, StoredGame
from tabletop.storage.database import DamagedError, reading

Transaction = Callable[[], AbstractContextManager[sqlite3.Connection]]
_GAME_ID = re.compile(r"[\w -]{1,64}")


@dataclass
class Arrivals:
    added: list[str] = field(default_factory=list)
    completed: list[str] = field(default_factory=list)
    different: list[str] = field(default_factory=list)
    """Games that went on otherwise in the file than here, where they stay as they were."""
    unreadable: int = 0


def _sound(source: Path, heading: StoredGame, decode: bool) -> GameRows:
    with reading(source) as stored:
        game = contents.sound_game(stored, heading, decode)
        well_typed = all(isinstance(at, float) and isinstance(body, str) for at, _, body in game.rows)
        if not (well_typed and _GAME_ID.fullmatch(game.id) and dates.plausible(*(at for at, _, _ in game.rows))):
            raise ValueError("a game's id or dates are garbled")
        return game


def _stands_within(game: GameRows, other: GameRows) -> bool:
    """A downloaded backup lacks the hidden dice of a round in progress, and is no different game for that."""
    later = iter(other.log().steps)
    return all(step in later for step in game.log().steps)


def _place_by_date(
    journal: sqlite3.Connection, offered: list[StoredGame], added: set[str], entries: dict[str, Entry]
) -> None:
    """A clock can be wrong, so no game goes before one that it follows here or in the file that `offered` it."""

    def started(game: StoredGame) -> float:
        right = entries.get(dates.PREFIX + game.id)
        return dates.corrected(game, right and right.value).started

    here = {game.id: game for game in contents.headings(journal)}
    shared = [game for game in offered if game.id in here]
    earliest = zip(accumulate(map(started, shared), max), shared, strict=True)
    arrived = [(date, game.number, game.id) for date, game in earliest if game.id in added]
    present = [(started(game), game.number, game.id) for game in reversed(here.values()) if game.id not in added]
    order = (game_id for *_, game_id in heapq.merge(arrived, present, key=lambda game: game[:2]))
    journal.execute("UPDATE games SET number = -number")
    journal.executemany("UPDATE games SET number = ? WHERE id = ?", enumerate(order, 1))


def bring_in(
    source: Path,
    target: Transaction,
    *,
    foreign: bool = False,
    decode: bool = False,
    in_play: Collection[str] = (),
) -> Arrivals:
    """Raises JournalError if the source lists no games, and whatever writing to the target does.

    A `foreign` game is marked as brought in. One that is `in_play` is not completed. Only with `decode` is each game
    seen to load, and a different one named.
    """
    arrivals, offered, entries = Arrivals(), list[StoredGame](), contents.readable_entries(source)
    try:
        with reading(source) as stored:
            offered.extend(contents.headings(stored))
    except DamagedError:
        if not offered:
            raise
        arrivals.unreadable += offered[-1].number - 1
    with target() as journal:
        held = {(game.id, game.events): game.checksum for game in contents.headings(journal)}
        entries.update(contents.entries(journal))

    for heading in reversed(offered):
        key = heading.id, heading.events
        if (key in held and heading.checksum in (None, held[key])) or (foreign and heading.void):
            continue
        try:
            game = _sound(source, heading, decode)
        except DamagedError:
            arrivals.unreadable += 1
            continue
        with target() as journal:
            ours = contents.read_game(journal, game.id) if contents.heading_of(journal, game.id) else GameRows(game.id)
            if game.continues(ours) and game.rows != ours.rows and game.id not in in_play:
                contents.save_game(journal, replace(game, brought_in=foreign or game.brought_in))
                (arrivals.completed if ours.rows else arrivals.added).append(game.id)
                continue
        if decode and not (ours.continues(game) or _stands_within(game, ours)):
            arrivals.different.append(game.id)

    if arrivals.added:
        with target() as journal:
            _place_by_date(journal, offered[::-1], {*arrivals.added}, entries)
    return arrivals
