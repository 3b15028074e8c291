"""Simulated games count where the host rehearses, and in no real league."""

from contextlib import closing

import pytest

from tabletop.cli.common import simulated
from tabletop.storage.places import Places
from tests.history.club import Club


def sit_at_the_simulated_table(club):
    """As `play --camera sim` does."""
    store = club.session.roster_store
    store.rehearse()
    club.session.subscribe(lambda now: store.mark_simulated(now.game_id, now.view.game))


@pytest.fixture(params=["its own folder", "a chosen folder"])
def simulator(request, tmp_path):
    places = Places(tmp_path / "laptop")
    club = Club(simulated(places) if request.param == "its own folder" else places)
    sit_at_the_simulated_table(club)
    yield club
    club.session.close()


def bring(source, target, query=""):
    backup = source.client.post("/history/backup/download").content
    assert "report" in target.client.post(f"/history/backup/upload{query}", content=backup).json()


def league_games(club):
    return {row["name"]: row["games"] for row in club.data("league", season="all")["season"]["rows"]}


def test_a_night_can_be_rehearsed_to_its_final_and_its_recap(simulator):
    test_game = simulator.play("Dee", "Ben")
    simulator.play("Ana", "Ben")
    simulator.restart()
    sit_at_the_simulated_table(simulator)
    final = simulator.play("Cy", "Ana")
    assert simulator.edit("leave-out", game=test_game, left_out=True) is None
    assert simulator.edit("result", night="2025-03-07", placings=["Ana", "Ben"]) is None
    assert simulator.edit("event", night="2025-03-07", name="Open", final=final) is None
    assert league_games(simulator) == {"Ana": 3, "Ben": 2, "Cy": 1}
    recap = simulator.data("recap")["recap"]
    assert (recap["heading"], recap["champions"]) == ("Open", "Cy")


@pytest.mark.parametrize(("own_games", "query"), [(0, ""), (1, ""), (1, "?roster")])
def test_nothing_that_was_rehearsed_counts_on_a_real_box(simulator, club, own_games, query):
    for _ in range(own_games):
        club.play("Cy", "Dee")
    simulator.play("Ana", "Ben")
    simulator.edit("result", night="2025-03-07", placings=["Ben", "Ana"])
    bring(simulator, club, query)
    club.restart()
    club.play("Cy", "Dee")
    assert len(club.data("games")["games"]) == own_games + 3
    assert league_games(club) == {"Cy": own_games + 1, "Dee": own_games + 1}


def test_the_unmarked_games_of_an_old_simulated_folder_count_only_there(club, tmp_path):
    old = Club(simulated(Places(tmp_path / "laptop")))
    old.play("Ana", "Ben")
    assert not old.session.roster_store.roster.games
    old.restart()
    with closing(old.session):
        assert league_games(old) == {"Ana": 1, "Ben": 1}
        bring(old, club)
    assert [game["in_league"] for game in club.export("games")] == [False]


def test_a_simulated_game_that_an_old_release_stored_in_a_real_folder_never_counts(club):
    game = club.play("Ana", "Ben")
    row = f'{{"version": 1, "id": "{game}", "left_out": false, "simulated": true, "people": {{}}}}'
    club.session.roster_store.journal.keep({f"game:{game}": row})
    club.restart()
    assert club.edit("leave-out", game=game, left_out=False) == "history-simulated"
    assert [game["in_league"] for game in club.export("games")] == [False]


@pytest.mark.parametrize("by_hand", [False, True])
def test_the_simulated_table_adds_nothing_to_a_real_folders_league(club, by_hand):
    if by_hand:
        club.edit("result", night="2025-03-07", placings=["Ana", "Ben"])
    else:
        club.play("Ana", "Ben")
    sit_at_the_simulated_table(club)
    club.play("Cy", "Ben")
    assert league_games(club) == {"Ana": 1, "Ben": 1}


def test_a_rehearsal_stops_counting_when_its_folder_is_used_for_real(club):
    sit_at_the_simulated_table(club)
    club.play("Cy", "Ben")
    club.restart()
    club.play("Ana", "Ben")
    assert league_games(club) == {"Ana": 1, "Ben": 1}


def test_a_real_game_stays_real_after_a_rehearsal_with_its_copy(simulator, club):
    club.play("Ana", "Ben")
    bring(club, simulator)
    simulator.restart()
    bring(simulator, club, "?roster")
    assert league_games(club) == {"Ana": 1, "Ben": 1}
