"""Bringing another file's games into the journal, by date. No game is removed, shortened or rewritten."""

from __future__ import annotations

import heapq
import re
import sqlite3
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from tabletop.storage import contents, dates
from tabletop.storage.contents import GameRows, Heading, Pause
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


def _sound(source: Path, heading: Heading, decode: bool) -> GameRows:
    with reading(source) as stored:
        game = contents.sound_game(stored, heading.id, decode)
        well_typed = all(isinstance(at, float) and isinstance(body, str) for at, _, body in game.rows)
        if not (well_typed and _GAME_ID.fullmatch(game.id) and dates.plausible(*(at for at, _, _ in game.rows))):
            raise ValueError("a game's id or dates are garbled")
        return game


def _stands_within(game: GameRows, other: GameRows) -> bool:
    """A downloaded backup lacks the hidden dice of a round in progress, and is no different game for that."""
    steps, others = (contents.fold_rows(each.rows).steps for each in (game, other))
    later = iter(others)
    return all(step in later for step in steps)


def _place_by_date(
    target: sqlite3.Connection, arrived: dict[str, Heading], started: Callable[[Heading], float]
) -> None:
    """Each box's games keep their own order, since a clock can be wrong."""
    present = [game for game in contents.headings(target) if game.id not in arrived][::-1]
    order = heapq.merge(arrived.values(), present, key=lambda game: (started(game), game.number))
    target.execute("UPDATE games SET number = -number")
    target.executemany("UPDATE games SET number = ? WHERE id = ?", enumerate((game.id for game in order), 1))


def bring_in(
    source: Path,
    target: Transaction,
    *,
    foreign: bool = False,
    decode: bool = False,
    in_play: Collection[str] = (),
    pause: Pause = lambda: None,
) -> Arrivals:
    """Raises JournalError if the source lists no games, and whatever writing to the target does.

    A `foreign` game is marked as brought in. One that is `in_play` is not completed.
    """
    arrivals, offered, entries = Arrivals(), list[Heading](), contents.readable_entries(source)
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
        pause()
        try:
            game = _sound(source, heading, decode)
        except DamagedError:
            arrivals.unreadable += 1
            continue
        with target() as journal:
            ours = contents.read_game(journal, game.id)
            if game.continues(ours) and game != ours and game.id not in in_play:
                contents.save_game(journal, game, foreign or bool(heading.brought_in))
                (arrivals.completed if ours.rows else arrivals.added).append(game.id)
                continue
        if not (ours.continues(game) or _stands_within(game, ours)):
            arrivals.different.append(game.id)

    def started(game: Heading) -> float:
        right = entries.get(dates.PREFIX + game.id)
        usable = right.value if right and dates.is_correction(right.value) else None
        return dates.corrected(game.started, game.updated, game.events, usable)[0]

    if added := set(arrivals.added):
        with target() as journal:
            _place_by_date(journal, {game.id: game for game in reversed(offered) if game.id in added}, started)
    return arrivals
