import cv2
import pytest

from tabletop.app.vision_thread import RETRY_S, VisionThread
from tabletop.calibration.cameras import camera_opener
from tabletop.camera.base import CameraError
from tabletop.referee import commands, moves
from tabletop.rules import Bid, RefusedError
from tabletop.session.camera_setup import Choices
from tabletop.settings.file import load_settings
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
def watch(session, places, reader, clock):
    def watch(open_camera):
        vision = VisionThread(session, open_camera, places.calibration, lambda: reader, clock, emblem=1)
        vision.lend(False)
        return vision

    return watch


def call(session):
    session.do(moves.Start(("Ana", "Ben"), dice=(3, 2)))
    session.do(moves.PlaceBid(Bid(3, 4)))
    session.do(moves.MakeCall("dudo"))


def notices(session):
    return [notice.key for notice in session.snapshot.notices]


def test_a_lost_camera_is_named_the_count_is_asked_for_and_it_is_picked_up_again(session, watch, clock):
    class Flaky(SetTable):
        plugged = False

        def capture(self):
            if not self.plugged:
                raise CameraError("camera-fault")
            return super().capture()

    vision = watch(lambda tuning: Flaky())
    call(session)
    vision.step()
    assert (notices(session), session.snapshot.view.question.note.key) == (["camera-fault"], "give-the-count")
    Flaky.plugged = True
    clock.now += RETRY_S
    vision.step()
    assert (notices(session), session.snapshot.view.offers_ok) == ([], True)
    session.do(commands.TrustCamera())
    vision.step()
    assert session.snapshot.view.question is None


def test_a_folder_gives_one_picture_for_each_call(session, watch, tmp_path):
    for number, hands in enumerate(([[4, 4, 2], [1, 6]], [[5, 2, 2], [3]])):
        cv2.imwrite(str(tmp_path / f"{number}.jpg"), photograph(hands, 5)[500:800, 450:1850])
    vision = watch(camera_opener(str(tmp_path), load_settings()))
    vision.step()
    call(session)
    vision.step()
    ruling = session.snapshot.view.ruling
    assert (ruling.verdict.count, ruling.verdict.player) == (3, "Ben")
    assert sorted(reading.die.face for reading in ruling.dice if reading.owner == "Ben") == [1, 6]
    session.do(commands.Undo())
    vision.step()
    assert session.snapshot.view.ruling is None
    session.do(moves.GiveCount(3))
    session.do(moves.PlaceBid(Bid(2, 2)))
    session.do(moves.MakeCall("calza", "Ana"))
    vision.step()
    assert session.snapshot.view.ruling.verdict.change == 1


def test_the_live_picture_and_calibration_need_the_live_view(session, watch, places):
    with watch(lambda tuning: SetTable()) as vision:
        for request in (vision.live_picture, lambda: vision.aim(4), lambda: vision.calibrate(Choices())):
            with pytest.raises(RefusedError, match="live-view-closed"):
                request()
        session.ask_live_view()
        assert vision.live_picture().shape == (1296, 2304, 3)
        assert len(vision.aim(4).seats) == 4
        assert vision.calibrate(Choices())[0]
    assert places.calibration.exists()


def test_a_damaged_calibration_is_named_and_play_goes_on(session, watch, places):
    places.root.mkdir(exist_ok=True)
    places.calibration.write_text("{")
    vision = watch(None)
    call(session)
    vision.judge_photo(photograph([[4, 4, 2], [1, 6]], 5)[500:800, 450:1850], session.snapshot.view.revision)
    assert (notices(session), session.snapshot.view.ruling.verdict.count) == (["calibration-unusable"], 3)
