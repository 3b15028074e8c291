"""Where an owner's data lives."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

import platformdirs

SERVICE_STATE = Path("/var/lib/tabletop")
SIMULATED_FOLDER = "simulated"
BACKUP_NAME = "games-{}.sqlite3"


def numbered(folder: Path, form: str) -> list[tuple[int, Path]]:
    """What the folder holds under names such as "games-{}.sqlite3", the highest first. The clock cannot order them."""
    pattern = re.escape(form).replace(r"\{\}", "([0-9]+)")
    names = (re.fullmatch(pattern, path.name) for path in folder.glob(form.format("*")))
    return sorted(((int(name[1]), folder / name[0]) for name in names if name), reverse=True)


def next_numbered(folder: Path, form: str) -> Path:
    return folder / form.format(max((number for number, _ in numbered(folder, form)), default=0) + 1)


@dataclass(frozen=True)
class Places:
    root: Path

    @classmethod
    def find(cls, given: Path | None = None) -> Places:
        """The folder given, else the one in TABLETOP_STATE_DIR, else the installed service's, else the user's own."""
        named = given or os.environ.get("TABLETOP_STATE_DIR")
        usual = SERVICE_STATE if SERVICE_STATE.is_dir() else platformdirs.user_state_path("tabletop", appauthor=False)
        return cls(Path(named or usual).expanduser().absolute())  # importing lgpio changes the working directory

    @property
    def journal(self) -> Path:
        return self.root / "games.sqlite3"

    @property
    def backups(self) -> Path:
        return self.root / "backups"

    def backup_files(self) -> list[Path]:
        """The newest first."""
        return [path for _, path in numbered(self.backups, BACKUP_NAME)]

    @property
    def lock(self) -> Path:
        return self.root / "games.lock"

    @property
    def evidence(self) -> Path:
        return self.root / "evidence"

    @property
    def recordings(self) -> Path:
        return self.root / "recordings"

    @property
    def calibration(self) -> Path:
        return self.root / "calibration.json"

    @property
    def hotspot(self) -> Path:
        return self.root / "hotspot.json"

    @property
    def settings(self) -> Path:
        return self.root / "settings.toml"
