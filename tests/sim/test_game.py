import random
from collections import Counter

import pytest

from tabletop.app.vision_thread import VisionThread
from tabletop.bots import opponents
from tabletop.referee import moves
from tabletop.rules import Bid, count_faces, settle
from tabletop.sim.game import SimulatedTable
from tabletop.sim.table import DrawnTable


class Live:
    """`--camera sim` on a simulated clock, with a small picture and few frames."""

    def __init__(self, session, places, reader, with_opponents):
        self.now, self.session = 0.0, session
        self.table = SimulatedTable(
            session, with_opponents, 3, lambda: self.now, lambda seats: DrawnTable(seats, 1, (1100, 900), 26), 0.5
        )
        self.vision = VisionThread(session, lambda _: self.table, places.calibration, lambda: reader, lambda: self.now)
        self.vision.lend(False)

    def step(self):
        """Checks any verdict against the dice that were dealt."""
        before, dealt = self.session.snapshot.view.game, [face for hand in self.table.hands for face in hand]
        self.now += max(0.4, self.vision.step())
        assert self.now < 200
        view = self.session.snapshot.view
        if view.game.roll != before.roll:
            assert view.game == settle(before, count_faces(before, dealt))[0]
            assert Counter(reading.die.face for reading in view.ruling.dice) <= Counter(dealt)


@pytest.fixture
def live(session, places, reader):
    return lambda with_opponents: Live(session, places, reader, with_opponents)


def test_a_game_against_opponents_is_refereed_to_its_winner(session, live):
    session.do(moves.Start(("Ana", "Ben", "Cy"), dice=(2, 1, 1)))
    running, rng = live(True), random.Random(0)
    while not (game := session.snapshot.view.game).winner:
        if game.turn == "Ana" and not game.call and (own := running.table.human_hand()):
            session.do(opponents.choose(game, "Ana", own[1], rng))
        running.step()
    assert len(session.log.verdicts) >= 2


def test_a_call_made_before_the_cups_are_shaken_is_judged_on_the_new_dice(session, live):
    session.do(moves.Start(("Ana", "Ben"), dice=(3, 3)))
    running = live(False)
    for _ in range(2):
        for move in (moves.PlaceBid(Bid(2, 3)), moves.MakeCall("dudo")):
            running.step()
            running.step()
            session.do(move)
        while (view := session.snapshot.view).game.call and not view.question:
            running.step()
    assert view.question or view.game.dice_in_play == 4
