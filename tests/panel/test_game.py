"""Whole games."""

from benchmarks import random_presses
from tabletop.session.photos import judge_photo
from tabletop.sim.table import photograph


def test_three_players_to_a_winner_on_pins_and_pictures(bare, reader):
    bench, session = bare, bare.session
    session.set_emblem(1)

    def lift(*hands):
        assert [len(hand) for hand in hands] == bench.dice
        assert bench.game.call
        picture = photograph([[int(face) for face in hand] for hand in hands], seed=bench.game.roll)
        judge_photo(session, reader, picture, session.snapshot.view.revision, die_px=36)
        bench.wait()
        for _ in range(3):  # the reader may be unsure of a few dice, which the table confirms
            if (view := session.snapshot.view).question:
                bench.press(str(next(reading.die.face for reading in view.dice if reading.id == view.question.die)))
        assert bench.game.call is None, bench.text
        return session.snapshot.view.ruling.verdict.count, bench.dice

    bench.press("3 1")

    bench.press("5 dudo 2")  # the bid holds
    assert lift("55123", "23456", "22346") == (4, [5, 4, 5])
    assert bench.leds() == ({"lose"}, {"seat2"})

    bench.press("4 + + dudo")  # the bid fails, and the caller is left to the time-out
    bench.wait(3)
    assert lift("44123", "2356", "22356") == (3, [5, 3, 5])

    bench.press("3 4 calza 2")  # a refund
    assert lift("44123", "456", "22356") == (4, [5, 4, 5])
    assert bench.leds() == ({"gain"}, {"seat2"})

    bench.press("6 calza 3")  # a failed calza
    assert lift("66123", "6656", "22345") == (6, [5, 4, 4])

    bench.press("2 dudo 2 + + 6 ok")  # seat 1's bid went unlogged
    assert bench.standing == "Player 1 6x6"
    assert lift("66123", "6656", "2234") == (6, [5, 3, 4])

    bench.press("5 + + dudo 3")  # logged as five fives, but it was four
    assert lift("55123", "256", "2234") == (4, [5, 2, 4])
    bench.press("undo")
    assert bench.dice == [5, 3, 4]
    bench.press("dudo - ok")
    assert bench.dice == [5, 3, 3]

    bench.press("2 3 + + + dudo 2 undo 4 dudo 3")
    assert lift("55623", "256", "234") == (1, [5, 2, 3])
    bench.press("6 + + dudo 3")
    assert lift("55623", "25", "234") == (1, [5, 1, 3])

    assert bench.tune == "palifico"
    bench.press("3 4")  # with several dice, seat 3 must keep the face
    assert (bench.standing, bench.tune) == ("Player 2 2x3", "refused")
    assert bench.leds() == ({"seat3", "palifico"}, set())
    bench.press("dudo 3")
    assert lift("11623", "1", "245") == (1, [5, 0, 3])

    for left, third in ((2, "234"), (1, "23"), (0, "2")):
        bench.press("6 + + dudo 1")
        assert lift("55423", "", third) == (0, [5, 0, left])
    assert "Player 1 wins!" in bench.text
    assert bench.leds() == (set(), {"seat1", "gain"})


def test_random_presses(tmp_path):
    party = random_presses.run(1000, 0, tmp_path)
    assert party.stages.keys() >= {"bidding", "caller", "correct", "count", "question", "menu", "lost"}
