import json
from dataclasses import replace

import pytest

from benchmarks import films, reveals
from benchmarks.figures import delay_figures
from benchmarks.simulated_game import SimulatedGame
from benchmarks.simulated_results import Result
from tabletop.recording.folder import FILM, RECORD, Recordings


def test_delays_are_ones_that_occurred_and_no_verdict_is_not_a_delay_of_nothing():
    assert delay_figures([n / 10 for n in range(10, 0, -1)]) == {"median_s": 0.5, "nine_in_ten_s": 0.9, "slowest_s": 1}
    assert set(delay_figures([]).values()) == {None}


def test_reveals_fails_after_a_wrong_verdict_and_gives_the_delays_with_hidden_dice_apart(monkeypatch, capsys):
    right = Result("unaided", "in time", 0.2, 5, 7)
    results = [right, replace(right, delay_s=2.5, hidden=3), replace(right, outcome="wrong")]
    monkeypatch.setattr(reveals, "rounds_of", lambda table, stays_down: iter(results))
    assert reveals.main(["--count", "2", "--seats", "2"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["slowest_s"], figures["with_hidden_dice"]["slowest_s"]) == (0.2, 2.5)
    assert reveals.main(["--count", "3", "--seats", "2"]) == 1


def test_a_film_is_scored_against_its_labels(reader, capsys):
    with SimulatedGame(reader, hands=[[3, 3], [5, 2]], fps=3) as table:
        table.session.prefer(recording=True)
        table.wait(1)
        table.bid(3, 3)
        table.call()
        lifted = table.people.lift(table.now)
        table.wait_until(lifted + 2)
        table.restart()
        folder = Recordings(table.places.recordings).all()[0].folder

        def score(**truth):
            truth = {"count": 2, "player": "Ana", "change": -1, "call_s": 1, "seen_s": lifted} | truth
            film = {"file": FILM, "record": (folder / RECORD).read_text().splitlines(), "rounds": [truth]}
            (folder / "labels.json").write_text(json.dumps({"films": [film]}))
            status, figures = films.main([str(folder)]), json.loads(capsys.readouterr().out)
            return status, figures["unaided"], figures["wrong"], figures["miscounted"]

        assert score() == (0, 1, 0, 0)
        assert score(count=3, player="Ben") == (1, 0, 1, 0)
        with pytest.raises(SystemExit, match=r"no other\.mp4"):
            films.main([str(folder), "--only", "other.mp4"])
