import random

import cv2
import pytest

from tabletop.app.vision_thread import RETRY_S, Watching
from tabletop.bots import opponents
from tabletop.calibration.cameras import camera_opener
from tabletop.camera.base import CameraError
from tabletop.referee import commands, moves
from tabletop.rules import Bid, RefusedError
from tabletop.settings.file import load_settings
from tabletop.sim.game import SimulatedTable
from tabletop.sim.still import SetTable
from tabletop.sim.table import photograph


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def watch(desk, places, reader, clock):
    def watch(open_camera):
        eyes = Watching(desk, open_camera, places.calibration, lambda: reader, clock)
        eyes.lend(False)
        return eyes

    return watch


def call(desk):
    desk.do(moves.Start(("Ana", "Ben"), dice=(3, 2)))
    desk.do(moves.PlaceBid(Bid(3, 4)))
    desk.do(moves.MakeCall("dudo"))


def notices(desk):
    return [notice.key for notice in desk.snapshot.notices]


def test_a_simulated_game_is_refereed_through_its_pictures(desk, watch, clock):
    desk.do(moves.Start(("Ana", "Ben", "Cy"), dice=(2, 2, 1)))
    table, rng = SimulatedTable(desk, opponents=True, seed=3, clock=clock), random.Random(0)
    eyes, checked = watch(lambda tuning: table), 0
    while checked < 2:
        game = desk.snapshot.view.game
        if game.turn == "Ana" and not game.call and (own := table.human_hand()):
            desk.do(opponents.choose(game, "Ana", own[1], rng))
        dealt = sorted(face for hand in table._hands for face in hand)
        clock.now += max(0.3, eyes.step())
        assert clock.now < 120
        assert desk.snapshot.view.question is None
        if desk.snapshot.view.game.roll != game.roll:
            assert sorted(reading.die.face for reading in desk.snapshot.view.ruling.dice) == dealt
            checked += 1


def test_a_simulated_table_keeps_up_with_quick_players(desk, watch, clock):
    desk.do(moves.Start(("Ana", "Ben"), dice=(3, 3)))
    table = SimulatedTable(desk, opponents=False, seed=3, clock=clock)
    eyes = watch(lambda tuning: table)
    for in_play in (6, 5):
        for move in (moves.PlaceBid(Bid(2, 3)), moves.MakeCall("dudo")):
            due = clock.now + 2
            while clock.now < due:
                clock.now += max(0.3, eyes.step())
            desk.do(move)
        while (view := desk.snapshot.view).game.call and not view.question:
            clock.now += max(0.3, eyes.step())
        assert len(view.ruling.dice if view.ruling else view.dice) == in_play
        if view.game.call:
            desk.do(moves.GiveCount(2))


def test_a_lost_camera_is_named_the_count_is_asked_for_and_it_is_picked_up_again(desk, watch, clock):
    class Flaky(SetTable):
        plugged = False

        def capture(self):
            if not self.plugged:
                raise CameraError("camera-fault")
            return super().capture()

    eyes = watch(lambda tuning: Flaky())
    call(desk)
    eyes.step()
    assert (notices(desk), desk.snapshot.view.question.note.key) == (["camera-fault"], "give-the-count")
    Flaky.plugged = True
    clock.now += RETRY_S
    eyes.step()
    assert (notices(desk), desk.snapshot.view.offers_ok) == ([], True)
    desk.do(commands.TrustCamera())
    eyes.step()
    assert desk.snapshot.view.question is None


def test_a_folder_gives_one_picture_for_each_call(desk, watch, tmp_path):
    for number, hands in enumerate(([[4, 4, 2], [1, 6]], [[5, 2, 2], [3]])):
        cv2.imwrite(str(tmp_path / f"{number}.jpg"), photograph(hands, 5)[500:800, 450:1850])
    eyes = watch(camera_opener(str(tmp_path), load_settings()))
    eyes.step()
    call(desk)
    eyes.step()
    ruling = desk.snapshot.view.ruling
    assert (ruling.verdict.count, ruling.verdict.player) == (3, "Ben")
    assert sorted(reading.die.face for reading in ruling.dice if reading.owner == "Ben") == [1, 6]
    desk.do(commands.Undo())
    eyes.step()
    assert desk.snapshot.view.ruling is None
    desk.do(moves.GiveCount(3))
    desk.do(moves.PlaceBid(Bid(2, 2)))
    desk.do(moves.MakeCall("calza", "Ana"))
    eyes.step()
    assert desk.snapshot.view.ruling.verdict.change == 1


def test_the_live_picture_and_calibration_need_the_live_view(desk, watch, places):
    with watch(lambda tuning: SetTable()) as eyes:
        for request in (eyes.live_picture, lambda: eyes.calibrate(1, None)):
            with pytest.raises(RefusedError, match="live-view-closed"):
                request()
        desk.ask_live_view()
        assert eyes.live_picture().shape == (1296, 2304, 3)
        assert eyes.calibrate(1, None)[0]
    assert places.calibration.exists()


def test_a_damaged_calibration_is_named_and_play_goes_on(desk, watch, places):
    places.root.mkdir(exist_ok=True)
    places.calibration.write_text("{")
    eyes = watch(None)
    call(desk)
    eyes.judge_photo(photograph([[4, 4, 2], [1, 6]], 5)[500:800, 450:1850], desk.snapshot.view.revision)
    assert (notices(desk), desk.snapshot.view.ruling.verdict.count) == (["calibration-unusable"], 3)
