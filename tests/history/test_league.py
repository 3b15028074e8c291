import csv
import random

import pytest
from openskill.models import BradleyTerryFull

from tabletop.referee import moves
from tests.history.games import quick_game


def table(part):
    return [(row["place"], row["name"], row["games"], row["wins"], row["points"]) for row in part["rows"]]


def exported_ratings(club):
    return {player["name"]: player["rating"] for player in club.export("players")}


def test_ratings_are_openskills_and_the_unnamed_are_newcomers_every_time(club):
    rng, model, skills = random.Random(1), BradleyTerryFull(beta=25), {}
    for _ in range(8):
        placings = rng.sample(["Ana", "Ben", "Cy", "Player 1"], rng.randint(2, 4))
        club.play(*placings)
        skills.pop("Player 1", None)
        teams = model.rate([[skills.get(name) or model.rating()] for name in placings])
        skills |= {name: team[0] for name, team in zip(placings, teams, strict=True)}
    expected = {name: pytest.approx(1000 + 20 * (skill.mu - 25), abs=0.01) for name, skill in skills.items()}
    assert exported_ratings(club) == expected | {"Player 1": None}


def test_a_night_runs_past_midnight_in_the_devices_time_zone(club):
    for moment, placings in {"06 22:00": "CB", "07 23:30": "ABC", "08 00:30": "BA", "08 05:59": "DC"}.items():
        club.at(f"2025-03-{moment}")
        club.play(*placings)
    assert table(club.data("tonight")) == [(1, "A", 2, 1, 2), (1, "B", 2, 1, 2), (3, "D", 1, 1, 1), (4, "C", 2, 0, 0)]
    assert [club.data("tonight", offset=offset)["games"] for offset in (300, -60)] == [3, 1]
    assert [game["night"] for game in club.data("games")["games"]] == ["2025-03-07"] * 3 + ["2025-03-06"]
    club.at("2025-03-08 06:00")
    assert club.data("tonight")["rows"] == []
    assert (club.data("league")["night"]["night"], club.data("league")["night"]["games"]) == ("2025-03-07", 3)


def test_a_season_holds_whole_nights_and_its_ratings_run_on(club):
    for moment, placings in {"01-31 21:00": "AB", "02-01 21:00": "BAC", "03-01 01:00": "BA"}.items():
        club.at(f"2025-{moment}")
        club.play(*placings)
    january, february = club.data("league", to="2025-01-31"), club.data("league", **{"from": "2025-02-01"})
    club.at("2025-03-01 21:00")
    club.play("C", "B")
    assert club.data("league", **{"from": "2025-02-01", "to": "2025-02-28"})["season"] == february["season"]
    assert table(february["season"]) == [(1, "B", 2, 2, 3), (2, "A", 2, 0, 1), (3, "C", 1, 0, 0)]
    assert [(rival["name"], rival["ahead"], rival["behind"]) for rival in february["rivals"]] == [
        ("A", 2, 0),
        ("C", 1, 0),
    ]
    before, after = january["season"]["rows"][1], february["season"]["rows"][0]
    assert after["change"] == pytest.approx(after["rating"] - before["rating"], abs=1)
    lines = {line["name"]: line["ratings"] for line in february["chart"]["lines"]}
    assert (lines["B"][0], lines["B"][-1], lines["C"][0]) == (before["rating"], after["rating"], 1000)


@pytest.mark.parametrize(
    ("asked", "why"),
    [
        ({"from": "March"}, "league-bad-date"),
        ({"to": "9999-12-31"}, "league-bad-date"),
        ({"from": "0002-01-01"}, "league-bad-date"),
        ({"from": "2025-02-01", "to": "2025-01-31"}, "league-backwards"),
        ({"offset": "9" * 30, "person": "nobody"}, None),
    ],
)
def test_a_bad_season_is_named(club, asked, why):
    club.play("Ana", "Ben")
    assert club.data("league", **asked).get("refused") == why


def test_a_game_left_out_leaves_no_trace_in_the_league_and_can_return(club):
    club.play("Ana", "Ben")
    alone = club.data("league"), exported_ratings(club)
    game = club.play("Ben", "Ana")
    both = club.data("league")
    club.edit("leave-out", game=game, left_out=True)
    club.restart()
    assert (club.data("league"), exported_ratings(club)) == alone
    assert [game["in_league"] for game in club.export("games")] == [True, False]
    club.edit("leave-out", game=game, left_out=False)
    assert club.data("league") == both != alone[0]


def test_an_unfinished_game_does_not_count(club):
    for command in list(quick_game("Ana", "Ben", "Cy"))[:4]:
        club.session.do(command)
    assert (club.data("tonight")["games"], set(exported_ratings(club).values())) == (0, {None})


def test_a_win_is_worth_more_the_more_people_it_beats(club):
    for size in range(2, 11):
        club.play(*(f"{size}{letter}x" for letter in "abcdefghij"[:size]))
    won = [exported_ratings(club)[f"{size}ax"] for size in range(2, 11)]
    assert won == sorted(set(won))


def rows_of(club, export, **asked):
    text = club.client.get(f"/history/export/{export}.csv", params={"offset": 0, **asked}).content.decode("utf-8-sig")
    return list(csv.DictReader(text.splitlines()))


def test_a_stored_season_is_what_everybody_sees_until_the_next_begins(club):
    club.play("Ana", "Ben")
    club.at("2025-04-04 20:00")
    club.play("Ben", "Cy")
    assert club.edit("season", name="Spring", first="2025-04-01", last="2025-06-30") is None
    club.edit("season", name="Summer", first="2025-07-01", last="2025-09-30")
    club.restart()
    spring = club.data("league")["season"]
    assert table(spring) == [(1, "Ben", 1, 1, 1), (2, "Cy", 1, 0, 0)]
    assert [row["name"] for row in rows_of(club, "league")] == ["Ben", "Cy"]
    assert (club.data("league", season="all")["season"]["games"], len(rows_of(club, "results"))) == (2, 4)
    assert len(rows_of(club, "results", season=spring["id"])) == 2
    club.edit("delete-season", season=spring["id"], deleted=True)
    assert club.data("league")["season"]["games"] == 2
    club.edit("delete-season", season=spring["id"], deleted=False)
    club.at("2025-07-01 20:00")
    assert (club.data("league")["season"]["games"], club.data("league", season=spring["id"])["season"]) == (0, spring)


def test_an_events_placings_come_from_its_final(club):
    for placings in ("ABCD", "ABCE", "BAC"):
        club.play(*placings)
    final = club.play("D", "C")
    assert club.edit("event", night="2025-03-07", name="Spring Cup", final=final) is None
    assert [row[:2] for row in table(club.data("tonight"))] == [(1, "D"), (2, "C"), (3, "A"), (4, "B"), (5, "E")]
    assert club.data("league")["events"] == [{"name": "Spring Cup", "night": "2025-03-07", "winners": ["D"]}]
    assert (club.data("recap")["recap"]["champions"], table(club.data("league")["season"])[0][1]) == ("D", "A")
    club.edit("delete-game", game=final, deleted=True)
    assert (table(club.data("tonight"))[0][1], club.data("league")["events"][0]["winners"]) == ("A", [])
    club.edit("event", night="2025-03-07", name="")
    assert club.data("league")["events"] == []


def test_a_result_by_hand_counts_on_its_night_and_follows_renames(club):
    club.play("Ana", "Ben")
    assert club.edit("result", night="2025-03-01", placings=["ben", "Cy", "Ana"]) is None
    club.edit("rename", person=club.id("Cy"), name="Cyril")
    club.restart()
    assert table(club.data("league", night="2025-03-01")["night"])[1] == (2, "Cyril", 1, 0, 1)
    listed = club.data("games")["games"]
    assert [(game["by_hand"], game["night"]) for game in listed] == [(False, "2025-03-07"), (True, "2025-03-01")]
    assert club.data(f"games/{listed[1]['id']}")["seats"][1]["name"] == "Cyril"
    assert [row["how"] for row in rows_of(club, "results")] == ["by hand"] * 3 + ["played out"] * 2
    assert "Cyril" in club.session.regulars().people


def test_a_game_that_is_won_because_the_others_left_counts(club):
    for move in (moves.Start(("Ana", "Ben", "Cy")), moves.Leave("Ana"), moves.Leave("Cy")):
        club.session.do(move)
    assert table(club.data("tonight")) == [(1, "Ben", 1, 1, 2), (2, "Cy", 1, 0, 1), (3, "Ana", 1, 0, 0)]


def test_a_deleted_game_is_in_no_table_figure_or_export_and_can_return(club):
    def everything():
        return club.data("league"), club.data("players"), club.export("games"), rows_of(club, "results")

    club.play("Ana", "Ben")
    without = everything()
    game = club.play("Test", "Ana")
    with_it = everything()
    assert club.edit("delete-game", game=game, deleted=True) is None
    club.restart()
    assert everything() == without != with_it
    assert [each["id"] for each in club.data("games", deleted="")["games"]] == [game]
    club.edit("delete-game", game=game, deleted=False)
    assert everything() == with_it


def test_what_the_league_cannot_take_is_named(club):
    game = club.play("Ana", "Ben")
    for command in list(quick_game("Ana", "Ben", "Cy"))[:4]:
        club.session.do(command)
    night, dates = {"night": "2025-03-07"}, {"first": "2025-02-01", "last": "2025-03-01"}
    for why, do, details in [
        ("league-backwards", "season", {"name": "S", **dates, "last": "2025-01-01"}),
        ("league-title-length", "season", {"name": "x" * 41, **dates}),
        ("name-control", "season", {"name": "x" * 30 + "\a", **dates}),
        ("league-no-season", "season", {"season": "none", "name": "S", **dates}),
        ("page-bad-request", "season", {"name": "S", **dates, "last": "9999-12-31"}),
        ("league-bad-final", "event", {"night": "2025-03-06", "name": "Cup", "final": game}),
        ("league-future", "result", {"night": "2025-03-20", "placings": ["Ana", "Ben"]}),
        ("league-placings", "result", {**night, "placings": ["Ana"]}),
        ("name-taken", "result", {**night, "placings": ["Ana", "ana"]}),
        ("history-being-played", "delete-game", {"game": club.session.snapshot.game_id, "deleted": True}),
    ]:
        assert club.edit(do, **details) == why
    assert club.session.roster_store.roster.entries == []
