import pytest

from tabletop.calibration.file import Calibration
from tabletop.calibration.measure import calibrate
from tabletop.doctor.camera import camera as check_camera
from tabletop.session.camera_setup import Choices
from tabletop.settings.file import parse_settings
from tabletop.sim.still import SetTable
from tabletop.text import say
from tests.vision.drawn import from_a_chair


class OnALaptop(SetTable):
    def capture(self):
        return from_a_chair("26345", 30)[0]


def test_calibration_says_when_the_camera_is_too_low(reader):
    _, notes = calibrate(OnALaptop(), reader, Calibration(), Choices())
    (too_low,) = (note for note in notes if note.key == "camera-too-low")
    assert say(too_low, "es")


@pytest.mark.parametrize(("camera", "warnings"), [(OnALaptop, 1), (SetTable, 0)])
def test_the_doctor_says_when_the_camera_is_too_low(monkeypatch, places, camera, warnings):
    monkeypatch.setattr("tabletop.doctor.camera.camera_opener", lambda source, settings: lambda tuning: camera())
    monkeypatch.setattr("tabletop.doctor.camera._FRAMES", 1)
    assert sum("too low" in str(finding) for finding in check_camera("pi", parse_settings(""), places)) == warnings
