"""The profile of the table's dice, kept from night to night."""

from __future__ import annotations

import logging
from pathlib import Path

from tabletop.session.game_session import GameSession
from tabletop.vision.profile import DiceProfile
from tabletop.vision.profile_format import MOST_BYTES, ProfileError, from_bytes, to_bytes

_log = logging.getLogger(__name__)


class ProfileFile:
    """A profile is soon learnt again, so one that cannot be read or written stops no game."""

    def __init__(self, session: GameSession, path: Path) -> None:
        self._session, self._path, self._saved = session, path, DiceProfile()
        try:
            with path.open("rb") as file:
                self._saved = from_bytes(file.read(MOST_BYTES + 1))
        except FileNotFoundError:
            pass
        except (OSError, ProfileError) as error:
            _log.warning("%s is not used: %s", path, error)
        session.know_dice(self._saved)

    def save_if_changed(self) -> None:
        if (profile := self._session.dice_profile) is self._saved:
            return
        self._saved, new = profile, self._path.with_suffix(".new")
        try:
            new.write_bytes(to_bytes(profile))
            new.replace(self._path)
        except OSError as error:
            _log.warning("The profile of the dice was not saved: %s", error)
