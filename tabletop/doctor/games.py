"""The stored games and their backups."""

from __future__ import annotations

from collections.abc import Iterator

from tabletop.doctor.finding import Finding
from tabletop.storage import contents, recovery
from tabletop.storage.archive import Archive
from tabletop.storage.database import DamagedError, JournalError, NewerError, reading
from tabletop.storage.last_writes import LastWrites
from tabletop.storage.places import Places
from tabletop.text import say

_MEND = "Stop the referee (sudo systemctl stop tabletop), run tabletop restore, and start it again."
_RECENT_GAMES = 5


def _journal(places: Places) -> Finding:
    if recovery.has_vanished(places.journal):
        return Finding("games", "fail", f"{places.journal} is missing or empty, but there were games in it.", _MEND)
    last = LastWrites(places.journal)  # first, since a game in play adds to it last
    with reading(places.journal) as stored:
        contents.refuse_unknown_kinds(stored)
        contents.verify(stored)
        lost, held = recovery.loss(last, stored), contents.count_games(stored)
    if lost:
        remedy = "Start Tabletop, which takes what it can from the backups. If this happens again, replace the card."
        return Finding("games", "warn", say(lost), remedy)
    return Finding("games", "ok", f"{held} stored.")


def _backups(places: Places) -> Finding:
    archive, files = Archive(places.journal), places.backup_files()
    make_one = "Start Tabletop, which makes one if the disk has room for a copy of the games."
    if not files and not archive.games(1):
        return Finding("backups", "skip", "There are no games yet.")
    if not files:
        return Finding("backups", "warn", "There is none.", make_one)
    try:
        with reading(files[0]) as backup:
            contents.verify(backup)
            backed_up = {heading.id: heading.events for heading in contents.headings(backup)}
    except DamagedError as error:
        return Finding("backups", "warn", str(error), "Start Tabletop again, which makes another.")
    with reading(places.journal) as journal:
        stored = {heading.id: heading.events for heading in contents.headings(journal)}
    if missing := sum(stored.get(game_id, 0) < events for game_id, events in backed_up.items()):
        return Finding("backups", "fail", f"{files[0]} holds more than the journal, of {missing} of its games.", _MEND)
    for game in archive.games(_RECENT_GAMES):
        if backed_up.get(game.id, 0) < game.events and archive.standing_log(game).game.winner:
            return Finding("backups", "warn", f"Game {game.number} is finished, but in no backup.", make_one)
    return Finding("backups", "ok", f"{len(files)} in {places.backups}, and the newest is sound and up to date.")


def games(places: Places) -> Iterator[Finding]:
    try:
        yield (journal := _journal(places))
        if journal.level != "fail":
            yield _backups(places)
    except DamagedError as error:
        yield Finding("games", "fail", str(error), _MEND)
    except NewerError as error:
        yield Finding("games", "fail", str(error), "Run the installer of the newer release.")
    except (JournalError, OSError) as error:
        yield Finding("games", "fail", str(error), "See the disk's line above.")
