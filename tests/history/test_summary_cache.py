import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tabletop.history.cache_file import CacheFile
from tabletop.history.summary_cache import CACHE_NAME, SummaryCache
from tabletop.referee import commands
from tests.history.test_statistics import FIRST, SECOND, START


@pytest.fixture
def reads(session, monkeypatch):
    """Three whole games are stored. This lists the games that are read from then on."""
    for command in [START, *FIRST, *SECOND] * 3:
        session.do(command)
    read, log = [], session.archive.log
    monkeypatch.setattr(session.archive, "log", lambda game_id: read.append(game_id) or log(game_id))
    return read


def winners(listing):
    return [summary.winner for _, summary in listing.games]


def test_after_a_restart_only_a_changed_game_is_read(session, reads):
    first = SummaryCache(session.archive).listing()
    assert SummaryCache(session.archive).listing() == first
    assert len(reads) == 3
    session.do(commands.Undo())
    assert winners(SummaryCache(session.archive).listing()) == [None, "Ben", "Ben"]
    assert reads[3:] == [session.snapshot.game_id]


def test_short_of_time_it_gives_the_newest_and_carries_on(session, reads):
    summaries = SummaryCache(session.archive)
    listings = [summaries.listing(within_s=0) for _ in range(3)]
    assert [listing.pending for listing in listings] == [2, 1, 0]
    assert [stored.number for stored, _ in listings[1].games] == [3, 2]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:90],
        lambda data: b"\xff\0",
        lambda data: b"3" + data[1:],
        lambda data: data.replace(b'"Ben"', b'"Bin"'),
    ],
    ids=["cut", "binary", "older", "one letter"],
)
def test_a_damaged_cache_is_rebuilt(session, places, reads, damage):
    first, cache = SummaryCache(session.archive).listing(), places.root / CACHE_NAME
    whole = cache.read_bytes()
    cache.write_bytes(damage(whole))
    assert SummaryCache(session.archive).listing() == first
    assert (len(reads), cache.read_bytes()) == (6, whole)


def test_a_cache_that_cannot_be_written_is_kept_in_memory(session, places, reads):
    (places.root / CACHE_NAME).mkdir()
    summaries = SummaryCache(session.archive)
    assert winners(summaries.listing()) == winners(summaries.listing()) == ["Ben"] * 3
    assert len(reads) == 3
    assert not list(places.root.glob("*.new"))


def test_a_damaged_game_is_counted_and_the_rest_are_listed(session, places, reads):
    with closing(sqlite3.connect(places.journal)) as database, database:
        database.execute("UPDATE events SET body = '{' WHERE number = 2")
    listing = SummaryCache(session.archive).listing()
    assert (winners(listing), listing.unreadable) == (["Ben", "Ben"], 1)


def test_a_game_without_a_settled_round_is_not_listed(session):
    for command in [START, *FIRST[:3]]:
        session.do(command)
    assert SummaryCache(session.archive).listing().games == []


def test_a_rebuild_lists_the_games_once_and_writes_a_few_times(session, monkeypatch):
    for command in [START, *FIRST] * 40:
        session.do(command)
    listed, written, games = [], [], session.archive.games
    monkeypatch.setattr(session.archive, "games", lambda most=None: listed.append(most) or games(most))
    monkeypatch.setattr(CacheFile, "save", lambda _, summaries: written.append(len(summaries)))
    summaries = SummaryCache(session.archive)
    while (listing := summaries.listing(within_s=0)).pending:
        pass
    assert (len(listing.games), listed.count(None), written[-1]) == (40, 1, 40)
    assert sum(written) <= 4 * 40


def test_a_game_played_during_a_rebuild_is_listed(session, reads):
    summaries = SummaryCache(session.archive)
    summaries.listing(within_s=0)
    for command in [START, *FIRST]:
        session.do(command)
    assert winners(summaries.listing()) == [None, "Ben", "Ben", "Ben"]


def test_nobody_waits_for_another_callers_reading(session, reads, monkeypatch):
    summaries, meanwhile = SummaryCache(session.archive), []

    def between_two_games(_):
        monkeypatch.setattr(time, "sleep", lambda _: None)
        with ThreadPoolExecutor() as other:
            meanwhile.append(other.submit(summaries.listing, 0).result(60).pending)

    monkeypatch.setattr(time, "sleep", between_two_games)
    assert (summaries.listing().pending, meanwhile, len(reads)) == (0, [1], 3)


def test_recent_games_are_read_however_short_the_time(session, reads):
    second = session.archive.games()[1]
    assert SummaryCache(session.archive).listing(within_s=0, back_to=second.started).pending == 1
