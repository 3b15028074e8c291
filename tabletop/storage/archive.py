"""Reading the stored games. Any thread or process may, while a game is being played."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tabletop.referee.events import Event, Log
from tabletop.storage import codec, contents, dates
from tabletop.storage.contents import GameRows
from tabletop.storage.database import DamagedError, JournalError, opened, version_of

__all__ = ["Archive", "JournalError", "StoredGame"]

_GAMES = f"""
SELECT value, games.* FROM games LEFT JOIN preferences ON name = '{dates.PREFIX}' || id
WHERE NOT void ORDER BY number DESC
"""


@dataclass(frozen=True)
class StoredGame:
    number: int
    """From 1 with no gaps, in the order played. The clock cannot be trusted to order them."""
    id: str
    started: float
    updated: float
    events: int
    checksum: int | None = None
    """With `events`, it changes whenever the game does."""


class Archive:
    """Every method raises JournalError if the file cannot be read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.source: Path | None = path
        """The file that is read. Until a damaged journal has been mended it is the best backup, or none."""
        self.damaged = False
        """The journal has turned out not to hold what was written, and takes no write until it has been mended."""

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError) as error:
            raise DamagedError(f"{self.path} is damaged: something stored in it makes no sense.") from error

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with opened(self.source) as database:
                yield database
        except OSError as error:
            raise JournalError(f"{self.path} cannot be read: {error.strerror}.") from error
        except DamagedError:
            self.damaged = True
            raise

    def games(self, most: int | None = None, own_only: bool = False) -> list[StoredGame]:
        """The newest first."""
        listed: list[StoredGame] = []
        with self._decoding(), self._reading() as database:
            (count,) = database.execute("SELECT count(*) FROM games WHERE NOT void").fetchone()
            for later, (right_dates, *columns) in enumerate(database.execute(_GAMES)):
                if len(listed) == most:
                    break
                game = contents.Heading(*columns)
                if not (own_only and game.brought_in):
                    when = dates.corrected(game.started, game.updated, game.events, right_dates)
                    listed.append(StoredGame(count - later, str(game.id), *when, int(game.events), game.checksum))
        return listed

    def on_table(self) -> list[StoredGame]:
        """The latest two that were played at this box, the newest first."""
        return self.games(contents.ON_TABLE, own_only=True)

    def brought_in(self) -> set[str]:
        """The ids of the games that came from other boxes."""
        with self._reading() as database:
            return {game.id for game in contents.headings(database) if game.brought_in}

    def fingerprint(self) -> object:
        """It differs after any game has changed, arrived, moved or been given another date."""
        with self._reading() as database:
            checksum = "checksum" if version_of(database) > 1 else "events"
            order = database.execute(f"SELECT total({checksum} * number) FROM games").fetchone()
            return contents.extent(database), order

    def game_rows(self, game_id: str) -> GameRows:
        """Empty if there is no such game."""
        with self._reading() as database:
            return contents.read_game(database, game_id)

    def log(self, game_id: str) -> Log:
        """Empty if there is no such game."""
        with self._decoding():
            return contents.fold_rows(self.game_rows(game_id).rows)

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
        with self._reading() as database:
            return {name: entry.value for name, entry in contents.entries(database).items()}
