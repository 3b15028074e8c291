"""Stored games to test with."""

import os
import resource
import sqlite3
from contextlib import closing, contextmanager

from tabletop.referee import moves
from tabletop.referee.referee import Referee
from tabletop.rules import Bid
from tabletop.storage.archive import Archive
from tabletop.storage.journal import open_journal

OPENING = [moves.PlaceBid(Bid(2, 4)), moves.MakeCall("dudo")]
WINNING = [*OPENING, moves.GiveCount(2)]


class Table:
    """A game that is stored under its first player's name, move by move."""

    def __init__(self, journal, name, *script):
        self.journal, self.name, self.referee = journal, name, Referee()
        self.do(moves.Start((name, "Rival"), dice=(2, 1)), *script)

    def do(self, *script):
        for move in script:
            self.journal.append(self.name, self.referee.do(move), 1000.0)

    @property
    def is_stored(self):
        return Archive(self.journal.archive.path).log(self.name) == self.referee.log


def play(places, *names):
    """A whole game for each name in one sitting, which leaves a backup however slow the machine is."""
    with open_journal(places) as journal:
        for name in names:
            settle(journal)
            Table(journal, name, *WINNING)
        settle(journal)


def settle(journal):
    """Until the background has nothing left to do, and whatever it found has been acted on."""
    for _ in range(2):
        assert journal.wait_for_upkeep(120)
        journal.flush()


def stored(path):
    """The oldest first."""
    return [game.id for game in reversed(Archive(path).games())]


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def scribble(path, at, length=4096):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(b"\x5a" * length)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@contextmanager
def full_disk():
    """No file of this process can be written to beyond its first byte."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def read_only(folder):
    """Permissions do not bind root, who steps down for the while."""
    user, paths = os.geteuid(), [folder, *folder.rglob("*")]
    for path in paths:
        path.chmod(0o555 if path.is_dir() else 0o444)
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)
        for path in paths:
            path.chmod(0o755 if path.is_dir() else 0o644)
