"""Giving one database what others hold beyond it. Backing up, mending and restoring are all this.

Nothing is ever removed, shortened or rewritten, so a merge can be stopped at any point and begun again.
"""

from __future__ import annotations

import errno
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import takewhile
from pathlib import Path

from tabletop.storage import contents
from tabletop.storage.contents import Entry, GameRows, Heading
from tabletop.storage.database import DamagedError, JournalError, has_room, reading

Transaction = Callable[[], AbstractContextManager[sqlite3.Connection]]
_LATEST_GAMES, _EVENTS_A_STEP = 4, 600
_Offers = dict[str, list[tuple[Heading, Path]]]


def _interleaved(present: Sequence[str], offered: Iterable[str]) -> list[str]:
    """Each new game follows the one that it followed where it comes from, so newer games stay the latest."""
    known, leader = set(present), None
    following: dict[str | None, list[str]] = defaultdict(list)
    for game_id in offered:
        if game_id in known:
            leader = game_id
        else:
            following[leader].append(game_id)
    return [*following[None], *(each for game_id in present for each in (game_id, *following.get(game_id, ())))]


def _places_among(target: sqlite3.Connection, present: dict[str, Heading], orders: list[list[str]]) -> dict[str, int]:
    """Every game's number, in order. The games present are moved to theirs."""
    order = list(present)
    for offered in orders:
        order = _interleaved(order, offered)
    numbers = {game_id: number for number, game_id in enumerate(order, 1)}
    if any(heading.number != numbers[game_id] for game_id, heading in present.items()):
        target.execute("UPDATE games SET number = -number")
        target.executemany("UPDATE games SET number = ? WHERE id = ?", ((numbers[key], key) for key in present))
    return numbers


def _places_at_the_end(
    target: sqlite3.Connection, present: dict[str, Heading], orders: list[list[str]]
) -> dict[str, int]:
    """The numbers of the games present and of those that follow them all. Any other waits for a whole merge."""
    (last,) = target.execute("SELECT coalesce(max(number), 0) FROM games").fetchone()
    new = list(takewhile(lambda game_id: game_id not in present, reversed(orders[0])))[::-1]
    return {key: heading.number for key, heading in present.items()} | {key: n for n, key in enumerate(new, last + 1)}


def _batches(wanted: list[str], offers: _Offers) -> Iterator[list[str]]:
    """The latest games together, and then as many at a time as a press could wait for."""
    batch, events = wanted[:_LATEST_GAMES], _EVENTS_A_STEP
    for game_id in wanted[_LATEST_GAMES:]:
        if events >= _EVENTS_A_STEP:
            yield batch
            batch, events = [], 0
        batch.append(game_id)
        events += offers[game_id][0][0].events
    if batch:
        yield batch


def _same(one: Heading, other: Heading | None) -> bool:
    if other is None or one.events != other.events:
        return False
    return one.checksum is None or other.checksum in (None, one.checksum)


class Merge:
    """A fault in a source is noted and passed over. One in the target is raised as it is."""

    def __init__(
        self,
        sources: Sequence[Path],
        target: Transaction,
        *,
        in_play: Callable[[str], bool] = lambda _: False,
        replace_entries: bool = True,
        only_latest: bool = False,
    ) -> None:
        """The sources that know the latest games come first. A game that is `in_play` is left alone.

        With `only_latest`, the cost does not depend on how many games there are.
        """
        self._latest = _LATEST_GAMES if only_latest else None
        self._sources, self._target, self._in_play, self._replace_entries = sources, target, in_play, replace_entries
        self.copied: Counter[Path] = Counter()
        """How many games were added or completed from each source, not counting those whose start was undone."""
        self.changed = False
        self.lost = 0
        """Games of which a source listed more than could be read anywhere."""
        self.conflicts = 0
        """Games that were played on differently in the target."""
        self.damaged: set[Path] = set()
        self.unread: set[Path] = set()
        """Sources that the disk, their permissions or their version kept from being read."""

    def steps(self) -> Iterator[None]:
        """The newest games come first. Nothing is held open between steps."""
        offers: _Offers = defaultdict(list)
        orders, entries = [], dict[str, Entry]()
        for source in self._sources:
            orders.append(self._list(source, offers, entries))
        with self._target() as target:
            self._merge_entries(target, entries)
            listed = (contents.heading_of(target, key) for key in offers) if self._latest else contents.headings(target)
            present = {heading.id: heading for heading in listed if heading}
            differing = {
                game_id
                for game_id, copies in offers.items()
                if not all(_same(heading, present.get(game_id)) for heading, _ in copies)
            }
            number = _places_at_the_end if self._latest else _places_among
            numbers = number(target, present, orders) if differing else {}
        wanted = [game_id for game_id in reversed(numbers) if game_id in differing]
        for at, batch in enumerate(_batches(wanted, offers)):
            if at:
                yield
                if not has_room(self._sources[0].parent):
                    raise OSError(errno.ENOSPC, "there is no room for more games")
            # The newest may be resumed, so they have to decode too.
            copies = {
                key: self._longest(offers[key], present.get(key), decode=not (at or self._latest)) for key in batch
            }
            with self._target() as target:
                for game_id, copy in copies.items():
                    if copy and not self._in_play(game_id):
                        self._add(target, *copy, numbers[game_id])

    @contextmanager
    def _tolerating(self, source: Path) -> Iterator[None]:
        try:
            yield
        except DamagedError:
            self.damaged.add(source)
        except JournalError:
            self.unread.add(source)

    def _list(self, source: Path, offers: _Offers, entries: dict[str, Entry]) -> list[str]:
        order = {}
        with self._tolerating(source), reading(source) as database:
            for heading in contents.headings(database, self._latest):
                offers[heading.id].append((heading, source))
                order[heading.id] = True
        with self._tolerating(source), reading(source) as database:
            for name, entry in contents.entries(database):
                if name not in entries or entry.revision > entries[name].revision:
                    entries[name] = entry
        return list(order)

    def _merge_entries(self, target: sqlite3.Connection, offered: dict[str, Entry]) -> None:
        present = dict(contents.entries(target))
        newer = [
            (name, entry)
            for name, entry in offered.items()
            if name not in present or (self._replace_entries and entry.revision > present[name].revision)
        ]
        contents.save_entries(target, newer)
        self.changed |= bool(newer)

    def _longest(
        self, offers: list[tuple[Heading, Path]], present: Heading | None, decode: bool
    ) -> tuple[GameRows, Path] | None:
        offers = sorted(offers, key=lambda offer: -offer[0].events)
        found, held = None, present.events if present else 0
        for heading, source in offers:
            if _same(heading, present):
                break
            with self._tolerating(source), reading(source) as database:
                found = contents.sound_game(database, heading.id, decode), source
                held = max(held, len(found[0].rows))
                break
        self.lost += held < offers[0][0].events
        return found

    def _add(self, target: sqlite3.Connection, game: GameRows, source: Path, number: int) -> None:
        stored, _ = contents.read_game(target, game.id)
        if stored.continues(game):
            return
        if not game.continues(stored):
            self.conflicts += 1
            return
        contents.save_game(target, game)
        target.execute("UPDATE games SET number = ? WHERE id = ?", (number, game.id))
        self.changed = True
        self.copied[source] += not game.void
