"""The recordings on disk: their names, the cap on their size, and which of them may leave the box."""

from __future__ import annotations

import re
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

from tabletop.storage.archive import Archive

FILM, RECORD, TABLE = "film.mkv", "game.txt", "table.png"
SPARE_MB = 500
"""So much of the disk is always left for the games themselves."""
_NAME = re.compile(r"(\d{4,})-([0-9a-f]{32})")


@dataclass(frozen=True, order=True)
class Recording:
    """A game, or the part of one between two interruptions."""

    number: int
    """The clock cannot be trusted to order them."""
    game_id: str
    folder: Path

    @property
    def size(self) -> int:
        return sum(file.stat().st_size for file in self.folder.iterdir())


class Recordings:
    """Each method may raise OSError."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def all(self) -> list[Recording]:
        """The oldest first."""
        named = ((_NAME.fullmatch(path.name), path) for path in self._folder.glob("*-*") if path.is_dir())
        return sorted(Recording(int(name[1]), name[2], path) for name, path in named if name)

    def begin(self, game_id: str) -> Recording:
        number = max((recording.number for recording in self.all()), default=0) + 1
        (folder := self._folder / f"{number:04}-{game_id}").mkdir(parents=True)
        return Recording(number, game_id, folder)

    def make_room(self, cap_mb: float, game_id: str) -> bool:
        """Delete the oldest of other games until all fit under the cap, and say whether more may be written."""
        sizes = {recording: recording.size for recording in self.all()}
        for old in [recording for recording in sizes if recording.game_id != game_id]:
            if sum(sizes.values()) > cap_mb * 1e6:
                shutil.rmtree(old.folder)
                del sizes[old]
        return sum(sizes.values()) <= cap_mb * 1e6 and shutil.disk_usage(self._folder).free > SPARE_MB * 1e6

    def of_ended_games(self, archive: Archive) -> list[list[Recording]]:
        """Each game's parts, the newest game first. Raises JournalError.

        A film shows what players peeked at. So a game is held back until it is won, or until it has been given up for
        another that has had a verdict, after which a stray undo no longer brings it back.
        """
        games: dict[str, list[Recording]] = {}
        for recording in self.all():
            if (recording.folder / RECORD).is_file():
                games[recording.game_id] = [*games.pop(recording.game_id, []), recording]
        stored = archive.games() if games else []
        ended = {game.id for game in stored}
        for game in archive.on_table() if games else []:
            log = archive.standing_log(game)
            ended -= set() if log.game.winner else {game.id}
            if log.verdicts:
                break
        return [parts for game_id, parts in reversed(games.items()) if game_id in ended]


def pack(parts: list[Recording], report: zipfile.ZipFile) -> list[str]:
    """Gives the path of each part's record within the report."""
    for part in parts:
        for name in (RECORD, FILM, TABLE) if (part.folder / TABLE).exists() else (RECORD, FILM):
            report.write(part.folder / name, f"recordings/{part.number:04}/{name}")
    return [f"recordings/{part.number:04}/{RECORD}" for part in parts]
