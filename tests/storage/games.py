"""Stored games to test with."""

import os
import resource
import shutil
import sqlite3
from contextlib import closing, contextmanager

from typer.testing import CliRunner

from tabletop.cli import app
from tabletop.referee import moves
from tabletop.referee.referee import Referee
from tabletop.rules import Bid
from tabletop.storage import contents as stored_contents
from tabletop.storage.archive import Archive
from tabletop.storage.database import reading
from tabletop.storage.journal import open_journal
from tabletop.storage.places import Places

OPENING = [moves.PlaceBid(Bid(2, 4)), moves.MakeCall("dudo")]
WINNING = [*OPENING, moves.GiveCount(2)]


class Table:
    """A game that is stored under its first player's name, move by move."""

    def __init__(self, journal, name, *script, at=1000.0):
        self.journal, self.name, self.referee, self.at = journal, name, Referee(), at
        self.do(moves.Start((name, "Rival"), dice=(2, 1)), *script)

    def do(self, *script):
        for move in script:
            self.journal.append(self.name, self.referee.do(move), self.at)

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
    assert journal.wait_for_upkeep(120)
    journal.flush()
    assert journal.wait_for_upkeep(120)


def restore(places, *arguments):
    """What `tabletop restore` prints."""
    result = CliRunner().invoke(
        app, ["restore", "--state-dir", *map(str, (places.root, *arguments))], catch_exceptions=False
    )
    return result.output


def unplugged(places, tmp_path):
    """The folder as a power cut would leave it."""
    return Places(shutil.copytree(places.root, tmp_path / "power-cut"))


def stored(path):
    """The oldest first."""
    return [game.id for game in reversed(Archive(path).games())]


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def verify(path):
    with reading(path) as database:
        stored_contents.verify(database)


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
