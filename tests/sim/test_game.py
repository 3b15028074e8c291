import math
import random
import uuid
from collections import Counter
from contextlib import closing

from benchmarks.stand_ins import SKETCH_PX, SketchedTable, StandIns
from tabletop import rules
from tabletop.app.vision_thread import VisionThread
from tabletop.bots import opponents
from tabletop.calibration.file import Calibration, save_calibration
from tabletop.referee import commands, moves
from tabletop.reveal.layout import Layout
from tabletop.rules import Bid, count_faces, settle
from tabletop.session import GameSession
from tabletop.session.computer_dice import ComputerDice
from tabletop.session.computer_turns import ComputerTurns
from tabletop.sim.game import SimulatedTable
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import open_journal

SIZE = (352, 280)


class Live(SimulatedTable):
    """`--camera sim` on a simulated clock, with few frames, and stand-ins for the networks."""

    def __init__(self, session, places, with_opponents=True, presses=True, throws=()):
        self.now, self.session, self.rng = 0.0, session, random.Random(0)
        self.throws = list(throws)

        def sketched(seats):
            return SketchedTable(seats, 1, SIZE, SKETCH_PX)

        super().__init__(session, with_opponents, 3, lambda: self.now, sketched, 0.5, presses)
        self.advance()
        self.stand_ins = seeing = StandIns(self.scene, 0)
        save_calibration(places.calibration, Calibration(Layout(SKETCH_PX), picture_size=SIZE))
        self.vision = VisionThread(
            session, lambda _: self, places.calibration, lambda: seeing, lambda: self.now, make_cups=lambda: seeing
        )
        self.vision.lend(False)

    def capture(self):
        self.advance()
        self.scene.forget(self.now)
        return self.stand_ins.picture(self.now)

    def _thrown(self, dice):
        return self.throws.pop(0) if self.throws else super()._thrown(dice)

    @property
    def game(self):
        return self.session.snapshot.view.game

    def step(self):
        """Checks any verdict on a bid against the dice that were dealt."""
        before, dealt = self.game, [face for hand in self.hands for face in hand]
        self.now += max(0.5, self.vision.step())
        assert self.now < 600, self.session.snapshot.view.question
        if before.call and not before.doubted and self.game.roll != before.roll and len(dealt) == before.dice_in_play:
            assert self.game == settle(before, count_faces(before, dealt))[0]
            assert Counter(reading.die.face for reading in self.session.snapshot.view.ruling.dice) <= Counter(dealt)

    def take_a_turn(self):
        self.advance()
        if self.game.turn == "Ana" and not self.game.call and (own := self.human_hand()):
            self.session.do(opponents.choose(self.game, "Ana", own[1], self.rng))
        self.step()

    def play_to_the_winner(self):
        while not self.game.winner:
            self.take_a_turn()

    def wait(self, seconds):
        end = self.now + seconds
        while self.now < end:
            self.step()

    def settle(self, *pressed):
        """Press these once the cups are down, and say whose cups came up and what the camera ruled."""
        self.wait(12)
        for move in pressed:
            self.session.do(move)
        while self.game.call:
            self.step()
        lifted = [player.number for player in self._people.playing if player.lifted]
        verdict = self.session.log.verdicts[-1].verdict
        return lifted, verdict.player, verdict.change, verdict.spare


def test_a_game_against_opponents_is_refereed_to_its_winner(session, places):
    session.do(moves.Start(("Ana", "Ben", "Cy"), dice=(2, 1, 1)))
    Live(session, places).play_to_the_winner()
    assert len(session.log.verdicts) >= 2


def test_a_game_in_which_nobody_presses_after_the_first_round_has_the_winner_who_kept_a_die(session, places):
    session.do(moves.Start(("Ana", "Ben", "Cy"), dice=(3, 2, 1)))
    live = Live(session, places, presses=False)
    live.play_to_the_winner()
    first, *rest = (step.move for step in session.log.verdicts)
    assert isinstance(first, moves.Counted)
    assert all(isinstance(move, moves.EndRound) for move in rest)
    assert all(move.by_camera for move in rest[:-1])
    assert live.game.players == live.unlogged.game.players


def test_a_call_made_before_the_cups_are_shaken_is_judged_on_the_new_dice(session, places):
    session.do(moves.Start(("Ana", "Ben"), dice=(3, 3)))
    live = Live(session, places, with_opponents=False)
    for _ in range(2):
        for move in (moves.PlaceBid(Bid(2, 3)), moves.MakeCall("dudo")):
            live.wait(1)
            session.do(move)
        while live.game.call:
            live.step()
    assert live.game.dice_in_play == 4


def test_dudo_is_played_to_its_winner_with_a_true_pass_a_false_pass_and_a_spare(session, places):
    session.do(moves.Start(("Ana", "Ben", "Cy", "Dee"), rules.PRESETS["dudo"], dice=(5, 5, 2, 1)))
    full_house, no_pattern, ben = (2, 2, 3, 3, 3), (2, 3, 3, 5, 6), (2, 4, 4, 5, 6)
    throws = [hand for ana in (no_pattern, full_house, no_pattern) for hand in (ana, ben, (4, 5), (4,))]
    live = Live(session, places, with_opponents=False, throws=throws)
    doubted_pass = moves.Pass("Ana"), moves.MakeCall("dudo")
    assert live.settle(moves.PlaceBid(Bid(2, 3)), moves.MakeCall("calza", "Ben")) == ([0, 1, 2, 3], "Ben", 1, True)
    assert live.settle(*doubted_pass) == ([0], "Ben", -1, True)
    assert live.settle(*doubted_pass) == ([0], "Ana", -1, False)
    while not (game := live.game).winner:
        live.settle(moves.PlaceBid(Bid(game.dice_in_play, 2), game.playing[0].name), moves.MakeCall("dudo"))


def test_two_people_and_two_computers_play_to_a_winner_with_a_restart_in_the_middle(places, monkeypatch):
    # The computers' dice follow from the secret and the game's id.
    monkeypatch.setattr(uuid, "uuid4", lambda: uuid.UUID(int=1))
    places.root.mkdir(parents=True, exist_ok=True)
    (places.root / "dice-secret").write_bytes(bytes(32))

    def play(rounds, start=None):
        with open_journal(places) as journal:
            dice = ComputerDice(places.root / "dice-secret")
            with closing(GameSession(journal, Evidence(places.evidence), secret_hands=dice.hands)) as session:
                if start:
                    session.do(start)
                live = Live(session, places)
                computers = ComputerTurns(session, dice, lambda: live.now)
                while not live.game.winner and len(session.log.verdicts) < rounds:
                    live.take_a_turn()
                    computers.step()
                assert len(live.scene.seats) == 2
                return session.log

    seats = (None, "beginner", None, "beginner")
    play(2, moves.Start(("Ana", "Ben", "Cy", "Dee"), dice=(2, 1, 2, 1), computers=seats))
    log = play(math.inf)
    assert log.game.winner
    assert all(isinstance(step.move, moves.Counted) for step in log.verdicts)


def test_the_camera_has_nothing_to_report_once_only_computers_are_left(session, places):
    session.do(moves.Start(("Ana", "Hal", "Ada"), dice=(1, 1, 1), computers=(None, "expert", "expert")))
    live = Live(session, places, with_opponents=False)
    live.wait(6)
    session.do(moves.EndRound("Ana", -1))
    live.wait(6)
    assert (session.snapshot.view.computer_to_move, session.snapshot.view.question) == ("Hal", None)
    session.do(commands.Undo())
    assert session.context.hands == (("Ana", 1),)
    live.wait(2)
