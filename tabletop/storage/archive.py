"""Reading the stored games. Any thread or process may, while a game is being played."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tabletop.referee.events import Event, Log
from tabletop.storage import codec, contents, dates
from tabletop.storage.contents import GameRows, StoredGame
from tabletop.storage.database import DamagedError, JournalError, reading

__all__ = ["Archive", "JournalError", "StoredGame"]

_GAMES = f"""
SELECT value, games.* FROM games LEFT JOIN preferences ON name = '{dates.PREFIX}' || id
WHERE NOT void ORDER BY number DESC
"""


class Archive:
    """Every method raises JournalError if the file cannot be read."""

    def __init__(self, path: Path, on_damage: Callable[[], None] = lambda: None) -> None:
        self.path, self._on_damage = path, on_damage
        self.source: Path | None = path
        """The file that is read. While the disk keeps the journal from being recovered, it may be a backup or none."""

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError) as error:
            raise DamagedError(f"{self.path} is damaged: something stored in it makes no sense.") from error

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with reading(self.source) as database:
                yield database
        except DamagedError:
            self._on_damage()
            raise

    def games(self, most: int | None = None, own_only: bool = False) -> list[StoredGame]:
        """The newest first, with their corrected dates, and numbered from 1 with no gaps."""
        listed: list[StoredGame] = []
        with self.reading() as database:
            count = contents.count_games(database)
            for later, (right_dates, *columns) in enumerate(database.execute(_GAMES)):
                if len(listed) == most:
                    break
                game = contents.checked_heading((count - later, *columns[1:]))
                if not (own_only and game.brought_in):
                    listed.append(dates.corrected(game, right_dates))
        return listed

    def on_table(self) -> list[StoredGame]:
        """The latest two that were played at this box, the newest first."""
        return self.games(contents.ON_TABLE, own_only=True)

    def fingerprint(self) -> object:
        """It differs after any game has changed, arrived, moved or been given another date."""
        with self.reading() as database:
            return [*contents.inventory(database).items()]

    def game_rows(self, game_id: str) -> GameRows:
        """Empty if there is no such game."""
        with self.reading() as database:
            return (
                contents.read_game(database, game_id) if contents.heading_of(database, game_id) else GameRows(game_id)
            )

    def log(self, game_id: str) -> Log:
        """Empty if there is no such game."""
        with self._decoding():
            return self.game_rows(game_id).log()

    def events(self, game_id: str) -> list[Event]:
        """All that was stored, also what was undone, so this may hold dice that are hidden again."""
        with self._decoding():
            return [codec.decode(kind, body) for _, kind, body in self.game_rows(game_id).rows]

    def standing_log(self, game: StoredGame) -> Log:
        """A listed game's, which is never empty."""
        try:
            log = self.log(game.id)
        except DamagedError:
            log = Log()
        if not log.steps:
            raise DamagedError(f"{self.path} is damaged: game {game.number} has lost its moves, or one has changed.")
        return log

    def preferences(self) -> dict[str, str]:
        """Every entry. Each value is JSON."""
        with self.reading() as database:
            return {name: entry.value for name, entry in contents.entries(database).items()}
