"""Downloading a backup, and bringing one in by the page or by `tabletop restore`."""

import sqlite3
from contextlib import closing

import pytest

from tabletop.referee import commands, moves
from tabletop.rules import Bid
from tabletop.storage.archive import Archive
from tabletop.storage.database import VERSION
from tabletop.storage.journal import Journal, open_journal
from tabletop.storage.places import Places
from tabletop.web import backup_routes
from tests.history.club import Club
from tests.history.games import quick_game, readings
from tests.storage.games import OPENING, WINNING, Table, play, restore, scribble, sql, stored, verify


@pytest.fixture
def ours(places):
    club = Club(places)
    yield club
    club.session.close()


@pytest.fixture
def theirs(tmp_path):
    club = Club(Places(tmp_path / "other box"))
    yield club
    club.session.close()


def download(club):
    return club.client.post("/history/backup/download").content


def upload(club, backup, query=""):
    answer = club.client.post(f"/history/backup/upload{query}", content=backup).json()
    return answer.get("refused") or " ".join(answer["report"])


def test_restored_games_are_backed_up_before_restore_ends(places, tmp_path):
    with closing(Journal(elsewhere := tmp_path / "copy.sqlite3")) as journal:
        for number in range(13):
            Table(journal, str(number), *WINNING, at=float(number))
    play(places, "Ours")
    assert restore(places, elsewhere) == "13 games were brought in.\n"
    places.journal.write_bytes(bytes(100) + places.journal.read_bytes()[100:])
    with open_journal(places) as journal:
        assert (stored(places.journal), journal.notice.key) == ([*map(str, range(13)), "Ours"], "games-mended")


def test_a_game_is_completed_or_named_but_never_shortened_or_rewritten(places, tmp_path):
    with closing(Journal(elsewhere := tmp_path / "copy.sqlite3")) as journal:
        longer = Table(journal, "Ana", *WINNING)
        Table(journal, "Ben")
        Table(journal, "Cy", *WINNING)
        Table(journal, "Garbled", *WINNING)
    sql(elsewhere, "UPDATE events SET body = '{}' WHERE game = 'Garbled'")
    with closing(Journal(places.journal)) as longer.journal:
        Table(longer.journal, "Ana", *OPENING)
        kept = [Table(longer.journal, "Ben", *OPENING), Table(longer.journal, "Cy", moves.Reroll())]
    completed, different, unreadable = restore(places, elsewhere).splitlines()
    assert (completed, unreadable[:17]) == ("1 unfinished game was brought up to date.", "1 game is damaged")
    assert different.startswith("Game 3 of 1970-01-01 (Cy and Rival) went on differently")
    assert restore(places, elsewhere).splitlines() == [different, unreadable]
    assert all(table.is_stored for table in (longer, *kept))


def test_restore_refuses_what_it_cannot_use(places, tmp_path):
    assert "holds no games and no backup" in restore(places)
    play(places, "Ana")
    (text := tmp_path / "game.txt").write_text("players Ana, Ben\n" * 20)
    sql(newer := tmp_path / "newer.sqlite3", f"PRAGMA user_version = {VERSION + 1}")
    for path, cause in [(text, "is damaged"), (newer, "newer Tabletop"), (tmp_path, "is not a file")]:
        assert cause in restore(places, path)
    with open_journal(places):
        assert "Stop it first" in restore(places)
    assert restore(places).startswith("Nothing to restore")
    scribble(places.journal, 4096, 4 * 4096)
    assert restore(places).endswith("Games kept: 1.\n")


def other_clubs_backup(theirs):
    for day, placings in (("02", ("Sam", "Ben")), ("04", ("Samantha", "Player 2")), ("09", ("Test", "Ben"))):
        theirs.at(f"2025-03-{day} 20:00")
        last = theirs.play(*placings)
    named = theirs.export("games")[1]["id"]
    for do, details in [
        ("merge", {"person": theirs.id("Sam"), "into": theirs.id("Samantha")}),
        ("hide", {"person": theirs.id("Ben"), "hidden": True}),
        ("name-seats", {"game": named, "names": {"Player 2": "Dee"}}),
        ("leave-out", {"game": last, "left_out": True}),
        ("result", {"night": "2025-03-05", "placings": ["Dee", "Ben"]}),
        ("season", {"name": "Theirs", "first": "2025-01-01", "last": "2025-12-31"}),
    ]:
        assert theirs.edit(do, **details) is None
    theirs.session.prefer(language="es", recording=True)
    return download(theirs)


def test_another_boxs_games_come_in_by_date_and_change_nothing_else(ours, theirs):
    backup = other_clubs_backup(theirs)
    ours.at("2025-03-03 20:00")
    ours.play("Sam", "Ben")
    ours.at("2025-03-07 20:00")
    start, *rest = quick_game("Ben", "Sam")
    ours.session.do(start)
    before = ours.session.snapshot
    assert upload(ours, backup) == "4 games were brought in."
    assert upload(ours, backup) == "Every game in that backup is here already."
    ours.restart()
    assert (ours.session.snapshot.game_id, ours.session.snapshot.preferences) == (before.game_id, before.preferences)
    for command in rest:
        ours.session.do(command)
    listed = [(game["night"][-1], game["winner"], game["left_out"]) for game in ours.data("games")["games"]]
    winners = {"2": "Sam", "3": "Sam", "4": "Samantha", "5": "Dee", "7": "Ben", "9": "Test"}
    assert listed[::-1] == [(day, winner, winner == "Test") for day, winner in winners.items()]
    assert (ours.tallies()["Dee"], ours.data("league")["seasons"]) == ((2, 1), [])
    assert {"Ben", "Sam"} <= set(ours.session.regulars().people)


def test_another_boxs_earlier_games_respell_nobody_and_undo_no_merge(ours, theirs):
    theirs.at("2025-03-01 20:00")
    theirs.play("Sam", "Samantha", "BEN")
    ours.play("Sam", "Ben")
    ours.play("Samantha", "Ben")
    ours.edit("merge", person=ours.id("Sam"), into=ours.id("Samantha"))
    upload(ours, download(theirs))
    assert ours.tallies() == {"Samantha": (3, 2), "Sam": (1, 1), "Ben": (3, 0)}


def test_a_new_card_takes_everything_but_the_filming(ours, theirs):
    upload(ours, other_clubs_backup(theirs))
    preferences = ours.session.snapshot.preferences
    assert (preferences.language, preferences.recording) == ("es", False)
    assert ours.data("league", season="all")["season"] == theirs.data("league", season="all")["season"]
    assert ours.data("people") == theirs.data("people")


def test_a_box_with_games_takes_the_roster_only_if_asked(ours, theirs):
    ours.play("Eve", "Flo")
    upload(ours, other_clubs_backup(theirs), "?roster")
    assert (ours.tallies()["Samantha"], ours.data("league")["seasons"][0]["name"]) == ((2, 2), "Theirs")
    assert ours.session.snapshot.preferences.language == "en"


@pytest.mark.parametrize("hiding", ["a photo of one hand", "an undone verdict"])
def test_a_downloaded_backup_holds_no_hidden_die_and_no_secret(ours, places, tmp_path, hiding):
    (places.root / "page-secret").write_text("SECRET" * 4)
    ours.play("Ana", "Ben")
    ours.session.do(moves.Start(("Ana", "Ben"), dice=(3, 2)))
    for move in (moves.PlaceBid(Bid(1, 2)), moves.MakeCall("dudo"), moves.GiveCount(0)) * 2:
        ours.session.do(move)
    ours.session.do(commands.Undo())
    hands = {"Ana": (5, 6)} if "photo" in hiding else {"Ana": (5, 6), "Ben": (3, 3)}
    ours.session.do(commands.Judge(readings(hands), owner="Ana" if "photo" in hiding else None))
    while ours.session.log.game.call or ours.session.log.game.roll > 2:
        ours.session.do(commands.Undo())
    assert "chances" in str(sql(places.journal, "SELECT body FROM events"))
    (file := tmp_path / "backup.sqlite3").write_bytes(backup := download(ours))
    assert (b"chances" in backup, b"SECRET" in backup) == (False, False)
    verify(file)
    assert [len(Archive(file).log(game).verdicts) for game in stored(file)] == [1, 1]
    assert upload(ours, backup) == "Every game in that backup is here already."


def test_the_page_knows_when_a_backup_was_last_downloaded(ours):
    ours.play("Ana", "Ben")
    assert [ours.data("backup")[key] for key in ("downloaded", "since")] == [None, 1]
    download(ours)
    then = ours.now
    ours.at("2025-03-08 20:00")
    ours.play("Ana", "Ben")
    ours.restart()
    assert [ours.data("backup")[key] for key in ("downloaded", "since", "games")] == [then, 1, 2]


def test_an_upload_that_cannot_be_used_is_named_and_changes_nothing(ours, theirs, tmp_path, monkeypatch):
    theirs.play("Cy", "Dee")
    ours.play("Ana", "Ben")
    backup, before = download(theirs), ours.export("games")

    one_damaged = "1 game is damaged in the backup, and could not be brought in."

    def changed(script):
        (file := tmp_path / "changed.sqlite3").write_bytes(backup)
        with closing(sqlite3.connect(file)) as database:
            database.executescript(script)
        return file.read_bytes()

    for body, why in [
        (b"", "backup-not-one"),
        (b"a photo" * 1000, "backup-not-one"),
        (changed("DROP TABLE games"), "backup-not-one"),
        (changed("ALTER TABLE games RENAME TO real; CREATE VIEW games AS SELECT * FROM real"), "backup-not-one"),
        (changed(f"PRAGMA user_version = {VERSION + 1}"), "backup-newer"),
        (changed("UPDATE games SET started = 1e300"), one_damaged),
        (changed("UPDATE games SET checksum = NULL; UPDATE events SET at = 'noon'"), one_damaged),
    ]:
        assert upload(ours, body) == why
    monkeypatch.setattr(backup_routes, "MOST_BACKUP_MB", 0)
    assert upload(ours, backup) == "page-too-large"
    assert (ours.export("games"), ours.session.snapshot.notices) == (before, ())
