import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from tabletop.history import roster_edits, roster_store
from tabletop.history.roster import Person, Roster, is_unnamed
from tabletop.history.roster_store import Regulars
from tabletop.referee import commands, moves
from tabletop.rules import Bid
from tabletop.storage.journal import Journal
from tests.history.club import Club
from tests.history.games import quick_game
from tests.storage.games import restore

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.mark.parametrize("name", ["Player 1", "player  10", "JUGADOR 3"])
def test_a_numbered_player_is_nobody(name):
    assert is_unnamed(name)


@pytest.mark.parametrize("name", ["Player", "Player One", "Player 1b", "Ana 2", "Player {seat}"])
def test_anyone_else_is_somebody(name):
    assert not is_unnamed(name)


def test_the_most_recent_come_first_and_the_last_table_keeps_its_order(session):
    assert session.regulars() == Regulars()
    for names in (("Ana", "Ben", "Cy"), ("Dee", "Player 2", "ana")):
        session.do(moves.Start(names))
    assert session.regulars() == Regulars(("Dee", "Ana", "Ben", "Cy"), ("Dee", "Player 2", "Ana"))


def test_a_start_that_is_taken_back_adds_nobody(club):
    club.play("Ana", "Ben")
    club.session.do(moves.Start(("Typo", "Ben")))
    assert "Typo" in club.session.regulars().people
    club.session.do(commands.Undo(sure=True))
    assert club.session.regulars() == Regulars(("Ana", "Ben"), ("Ana", "Ben"))


def test_names_match_without_case_and_respell_nobody(club):
    club.play("Ana", "Ben")
    game = club.play("ANA", "ben")
    assert club.session.regulars().people == ("Ana", "Ben")
    assert club.data(f"games/{game}")["rounds"][0]["result"] == "Ben loses a die."
    assert club.tallies() == {"Ana": (2, 2), "Ben": (2, 0)}
    assert club.data("players")["race"] == {"names": ["Ana"], "course": [[0, [0]], [1, [1]], [2, [2]]]}


def test_neither_an_earlier_result_by_hand_nor_the_passing_of_games_respells_anybody(club, monkeypatch):
    club.play("Ana", "Ben")
    club.edit("result", night="2025-03-01", placings=["ben", "Cy"])
    club.play("ANA", "cy")
    assert club.tallies() == {"Ana": (2, 2), "Ben": (2, 1), "Cy": (2, 0)}
    club.play("ana", "Ben")
    monkeypatch.setattr(roster_store, "RECENT_GAMES", 1)
    club.data("games")
    assert club.session.regulars().people == ("Ana", "Ben", "Cy")


def test_an_earlier_result_by_hand_between_merged_names_takes_no_game_away(club):
    club.play("Anna", "Ben")
    club.play("Ana", "Ben")
    club.edit("merge", person=club.id("Anna"), into=club.id("Ana"))
    club.edit("result", night="2025-03-01", placings=["Anna", "Ana"])
    assert club.tallies() == {"Ana": (3, 2), "Anna": (1, 1), "Ben": (2, 0)}


def test_a_rename_keeps_the_id_and_the_games_and_frees_the_name(club):
    game, ben = club.play("Ben", "Ana"), club.id("Ben")
    assert club.edit("rename", person=ben, name=" Benjamin ") is None
    assert club.session.regulars().last_table == ("Benjamin", "Ana")
    club.play("Ben", "Benjamin")
    club.restart()
    assert club.tallies() == {"Benjamin": (2, 1), "Ben": (1, 1), "Ana": (1, 0)}
    assert club.id("Benjamin") == ben != club.id("Ben")
    assert club.data(f"games/{game}")["rounds"][0]["sequel"].endswith("Benjamin wins!")
    exported = club.export("games")[0]
    assert (exported["placings"], exported["people"]["Ben"]) == (["Ben", "Ana"], {"id": ben, "name": "Benjamin"})


def test_two_people_can_swap_names(club):
    club.play("Ana", "Ben")
    ana, ben = club.id("Ana"), club.id("Ben")
    for person, name in ((ana, "X"), (ben, "Ana"), (ana, "Ben"), (ana, "BEN")):
        assert club.edit("rename", person=person, name=name) is None
    club.play("Ben", "Ana")
    assert club.tallies() == {"BEN": (2, 2), "Ana": (2, 0)}


def test_a_rename_before_the_first_verdict_takes_the_game_along(club):
    start, *rest = quick_game("Bne", "Ana")
    club.session.do(start)
    assert club.edit("rename", person=club.id("Bne"), name="Ben") is None
    for command in rest:
        club.session.do(command)
    assert club.tallies() == {"Ben": (1, 1), "Ana": (1, 0)}


def test_a_merged_name_goes_on_matching_until_it_is_separated(club):
    club.play("Benny", "Ana")
    club.play("Ana", "Ben")
    benny = club.id("Benny")
    assert club.edit("merge", person=benny, into=club.id("Ben")) is None
    club.play("Benny", "Ana")
    assert club.tallies() == {"Ben": (3, 2), "Ana": (3, 1)}
    assert club.session.regulars() == Regulars(("Ben", "Ana"), ("Ben", "Ana"))
    assert club.edit("separate", person=benny) is None
    assert club.tallies() == {"Benny": (2, 2), "Ana": (3, 1), "Ben": (1, 0)}


def test_a_merged_name_can_go_to_somebody_new_without_its_games(club):
    club.play("Benny", "Ana")
    club.play("Ana", "Ben")
    club.edit("merge", person=club.id("Benny"), into=club.id("Ben"))
    assert club.edit("add", name="Benny") is None
    club.play("Benny", "Ben")
    assert club.tallies() == {"Ben": (3, 1), "Ana": (2, 1), "Benny": (1, 1)}


def test_a_merged_name_that_sits_beside_its_person_is_somebody_else_from_then_on(club, monkeypatch):
    club.play("Anna", "Ben")
    club.play("Ana", "Ben")
    club.edit("merge", person=club.id("Anna"), into=club.id("Ana"))
    club.play("Ana", "Anna")
    assert club.session.regulars().last_table == ("Ana", "Anna")
    assert club.tallies() == {"Ana": (3, 3), "Ben": (2, 0), "Anna": (1, 0)}
    club.play("Anna", "Ben")
    assert club.tallies() == {"Ana": (3, 3), "Ben": (3, 0), "Anna": (2, 1)}
    monkeypatch.setattr(roster_store, "RECENT_GAMES", 1)
    club.restart()
    assert club.session.regulars().last_table == ("Anna", "Ben")


def test_two_people_in_a_game_that_has_no_verdict_yet_cannot_be_merged(club):
    club.session.do(moves.Start(("Ana", "Anna")))
    assert club.edit("merge", person=club.id("Anna"), into=club.id("Ana")) == "roster-met-unnumbered"


def test_a_player_who_is_renamed_to_a_leavers_name_is_not_that_leaver(club):
    club.session.do(moves.Start(("Fay", "Gus", "Hal"), dice=(1, 1, 1)))
    for change in (moves.Leave("Fay"), moves.Rename("Gus", "Fay")):
        club.session.do(commands.Arrange((change,)))
    for move in (moves.PlaceBid(Bid(1, 2), by="Hal"), moves.MakeCall("dudo"), moves.GiveCount(0)):
        club.session.do(move)
    assert club.tallies() == {"Gus": (1, 1), "Fay": (1, 0), "Hal": (1, 0)}
    assert [(row["name"], row["points"]) for row in club.data("tonight")["rows"]] == [
        ("Gus", 2),
        ("Hal", 1),
        ("Fay", 0),
    ]


def test_somebody_who_left_their_first_game_is_offered_again(club):
    club.session.do(moves.Start(("Ana", "Ben", "Cy")))
    club.session.do(moves.Leave("Cy"))
    assert club.session.regulars() == Regulars(("Ana", "Ben", "Cy"), ("Ana", "Ben"))
    club.play("Ana", "Ben")
    club.restart()
    assert "Cy" in club.session.regulars().people


def test_a_person_with_no_games_can_be_deleted_and_brought_back(club):
    game = club.play("Ana", "Test")
    club.edit("add", name="Cy")
    cy, test = club.id("Cy"), club.id("Test")
    assert club.edit("delete-person", person=test, deleted=True) == "roster-has-games"
    assert club.edit("delete-person", person=cy, deleted=True) is None
    assert (club.session.regulars().people, club.data("people")["deleted"]) == (
        ("Ana", "Test"),
        [{"id": cy, "name": "Cy"}],
    )
    club.edit("delete-person", person=cy, deleted=False)
    club.edit("delete-game", game=game, deleted=True)
    assert club.session.regulars().people == ("Cy",)
    assert club.edit("rename", person=cy, name="Test") is None
    club.edit("delete-game", game=game, deleted=False)
    assert club.tallies() == {"Ana": (1, 1), "Test (2)": (1, 0)}


def test_names_are_put_to_one_games_unnamed_players(club):
    club.play("Ana", "Player 2")
    game = club.play("Jugador 1", "Player 2", "Cy")
    assert club.tallies() == {"Ana": (1, 1), "Cy": (1, 0)}
    assert club.edit("name-seats", game=game, names={"Jugador 1": "ana", "Player 2": "Dee", "Cy": ""}) is None
    assert club.tallies() == {"Ana": (2, 2), "Dee": (1, 0)}
    assert club.session.regulars().last_table == ("Ana", "Dee", "Cy")
    club.edit("rename", person=club.id("Dee"), name="Di")
    assert club.data("games")["games"][0]["players"] == ["Ana", "Di", "Cy"]
    assert club.edit("name-seats", game=game, names={"Cy": "Cy"}) is None
    assert club.tallies()["Cy"] == (1, 0)


def test_people_can_be_added_beforehand_and_hidden(club):
    club.play("Ana", "Ben")
    assert club.edit("add", name="Cy") is club.edit("hide", person=club.id("Ana"), hidden=True) is None
    assert club.session.regulars().people == ("Ben", "Cy")
    cy = club.id("Cy")
    club.play("cy", "Ana")
    assert (club.id("Cy"), club.tallies()["Ana"]) == (cy, (2, 1))


def test_what_cannot_be_done_is_named_and_changes_nothing(club, monkeypatch):
    game = club.play("Ana", "Ben", "Player 3")
    ana, ben = club.id("Ana"), club.id("Ben")
    monkeypatch.setattr(roster_edits, "MOST_PEOPLE", 0)
    for why, do, details in [
        ("roster-taken", "rename", {"person": ana, "name": "BEN"}),
        ("name-taken", "rename", {"person": ana, "name": "Ben\u200b"}),
        ("roster-unnamed", "rename", {"person": ana, "name": "jugador 2"}),
        ("name-invisible", "rename", {"person": ana, "name": "\u3164"}),
        ("name-length", "add", {"name": "x" * 25}),
        ("roster-full", "add", {"name": "Cy"}),
        ("roster-no-person", "rename", {"person": "nobody", "name": "Cy"}),
        ("roster-no-person", "separate", {"person": ana}),
        ("roster-merge-self", "merge", {"person": ana, "into": ana}),
        ("roster-met", "merge", {"person": ana, "into": ben}),
        ("name-taken", "name-seats", {"game": game, "names": {"Player 3": "ana"}}),
        ("roster-game-changed", "name-seats", {"game": game, "names": {"Player 4": "Cy"}}),
        ("history-no-game", "leave-out", {"game": "none", "left_out": True}),
        ("page-bad-request", "leave-out", {"game": game, "left_out": "no"}),
        ("page-bad-request", "delete", {}),
    ]:
        assert club.edit(do, **details) == why
    assert club.session.roster_store.roster == Roster()


def test_a_circle_of_merges_ends():
    roster = Roster().with_entries([Person("a", "Ana", merged_into="b"), Person("b", "Ben", merged_into="a")])
    assert roster.seated("game", ["Ana"])["Ana"].id in ("a", "b")


def test_only_recent_games_are_read_for_a_new_one(club, monkeypatch):
    monkeypatch.setattr(roster_store, "RECENT_GAMES", 2)
    for name in ("Ana", "Ben", "Cy"):
        club.play(name, "Dee")
    assert club.session.regulars().people == ("Cy", "Dee", "Ben")
    assert list(club.tallies()) == ["Ana", "Ben", "Cy", "Dee"]


def test_a_restore_brings_the_roster_back(club, places, tmp_path):
    club.play("Ana", "Ben")
    club.edit("rename", person=club.id("Ana"), name="Anabel")
    club.session.close()
    backup = shutil.copy(places.journal, tmp_path / "backup.sqlite3")
    shutil.rmtree(places.root)
    restore(places, backup)
    club.open()
    assert club.tallies() == {"Anabel": (1, 1), "Ben": (1, 0)}


def version_one(places):
    places.root.mkdir()
    shutil.copy(FIXTURES / "v1/games.sqlite3", places.journal)


def test_games_of_the_first_release_keep_their_players(places):
    version_one(places)
    with closing((club := Club(places)).session):
        cy = 'Cy, "the Cat"'
        assert club.tallies() == {"Ana": (1, 1), "Ben": (1, 0), "Benito": (0, 0), cy: (0, 0), "Zoë": (0, 0)}
        assert club.session.regulars() == Regulars(("Ana", "Benito", "Zoë", cy, "Ben"), ("Ana", "Benito", "Zoë"))
        assert [game["placings"] for game in club.export("games")] == [["Ana", "Ben"], None]
        club.play("ben", "Ana")
        assert club.tallies()["Ana"] == (2, 1)


def test_the_first_format_of_the_roster_opens_and_a_bad_row_is_passed_over(places):
    version_one(places)
    with closing(Journal(places.journal)) as journal:
        rows = json.loads((FIXTURES / "roster-v1/rows.json").read_text(encoding="utf-8"))
        journal.keep({name: json.dumps(row) for name, row in rows.items()} | {"person:bad": "[]"})
    with closing((club := Club(places)).session):
        assert club.tallies() == {"Anabel": (1, 1), "Benito": (1, 0), "Cyril": (0, 0), "Zoë": (0, 0)}
        assert club.session.regulars().people == ("Anabel", "Benito", "Cyril")
        assert club.data("league")["season"]["games"] == 0
