import random
from contextlib import closing

import pytest
from openskill.models import PlackettLuce

from tabletop.cli.common import simulated
from tabletop.history import ratings
from tabletop.history.ratings import RATINGS_NAME, Ratings
from tests.history.club import Club
from tests.history.games import quick_game


def table(part):
    return [(row["place"], row["name"], row["games"], row["wins"], row["points"]) for row in part["rows"]]


def exported_ratings(club):
    return {player["name"]: player["rating"] for player in club.export("players")}


def test_ratings_are_openskills_and_the_unnamed_are_newcomers_every_time(club):
    rng, model, skills = random.Random(1), PlackettLuce(), {}
    for _ in range(8):
        placings = rng.sample(["Ana", "Ben", "Cy", "Player 1"], rng.randint(2, 4))
        club.play(*placings)
        skills.pop("Player 1", None)
        teams = model.rate([[skills.get(name) or model.rating()] for name in placings])
        skills |= {name: team[0] for name, team in zip(placings, teams, strict=True)}
    expected = {name: pytest.approx(1000 + 20 * skill.ordinal(), abs=0.01) for name, skill in skills.items()}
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


def test_a_game_at_a_simulated_table_never_counts(club):
    club.play("Ana", "Ben")
    store = club.session.roster_store
    club.session.subscribe(lambda now: store.mark_simulated(now.game_id, now.view.game))
    game = club.play("Cy", "Ben")
    club.restart()
    assert club.edit("leave-out", game=game, left_out=False) == "history-simulated"
    assert [game["in_league"] for game in club.export("games")] == [True, False]


def test_nothing_in_the_simulated_folder_counts(places):
    with closing((club := Club(simulated(places))).session):
        club.play("Ana", "Ben")
        assert exported_ratings(club) == {"Ana": None, "Ben": None}


def test_only_games_from_the_first_change_are_rated_again(tmp_path, monkeypatch):
    games, rated, rate = [("a", "b"), ("b", "c", ""), ("c", "a")], [], ratings._rate
    Ratings(tmp_path).after_each(games)
    monkeypatch.setattr(ratings, "_rate", lambda fresh, skills: rated.append(fresh) or rate(fresh, skills))
    games[1] = ("c", "b")
    resumed = Ratings(tmp_path).after_each(games)
    (tmp_path / RATINGS_NAME).write_text("[1,[[")
    assert Ratings(tmp_path).after_each(games) == resumed
    assert rated == [games[1:], games]
