"""Where the voice comes out: the real aplay and ALSA's own configuration, over simulated cards."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tabletop.doctor import sound as doctor
from tabletop.settings.file import parse_settings
from tabletop.voice import SpeechError, speaker

APLAY = shutil.which("aplay")
pytestmark = pytest.mark.skipif(not (APLAY and shutil.which("cc")), reason="it needs aplay and a C compiler")


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    shim = tmp_path_factory.mktemp("alsa") / "alsa_shim.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, Path(__file__).with_name("alsa_shim.c")], check=True)
    return shim


@pytest.fixture
def fit(shim, tmp_path, monkeypatch):
    """`fit("hhmu")` gives a Pi two HDMI ports, a webcam's microphone and a USB speaker."""
    monkeypatch.setenv("LD_PRELOAD", str(shim))
    monkeypatch.setenv("FAKE_CARDS_LOG", str(tmp_path / "heard"))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    # Without this machine's own additions, which could lead to a sound server and a real speaker.
    stock = Path("/usr/share/alsa/alsa.conf").read_text()
    (tmp_path / "alsa.conf").write_text(stock.split("\n]\n", 1)[1])
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    monkeypatch.setattr(speaker, "render_espeak", lambda text, language, wav: speaker._silence(wav))
    return lambda cards: monkeypatch.setenv("FAKE_CARDS", cards)


def settings(card=""):
    return parse_settings(f'sound.card = "{card}"').sound


def heard_on(voice, folder):
    voice.say("Four fives.", "en", lambda seconds: False)
    return (folder / "heard").read_text()


@pytest.mark.parametrize(
    ("card", "expected"),
    [
        ("", "Speaker"),
        ("Speaker", "Speaker"),
        ("default", "vc4hdmi0"),
        ("vc4hdmi1", "vc4hdmi1"),
        ("vc4hdmi", "vc4hdmi0"),
        ("hdmi:CARD=vc4hdmi,DEV=0", "vc4hdmi0"),
        ("plughw:CARD=vc4hdmi1", "vc4hdmi1"),
    ],
)
def test_each_setting_is_heard_on_its_card(fit, tmp_path, card, expected):
    fit("hhmu")
    assert heard_on(speaker.Speaker(settings(card)), tmp_path) == expected


@pytest.mark.parametrize("device", ["plughw:CARD=vc4hdmi0", "hdmi:CARD=vc4hdmi0,DEV=0"])
def test_the_simulated_hdmi_card_refuses_what_a_pis_does(fit, tmp_path, device):
    fit("h")
    speaker._silence(tmp_path / "line.wav")
    assert subprocess.run([APLAY, "-D", device, tmp_path / "line.wav"], capture_output=True).returncode == 1


def test_a_usb_speaker_is_taken_up_when_it_is_plugged_in_later(fit, tmp_path):
    voice = speaker.Speaker(settings())
    fit("hhm")
    assert heard_on(voice, tmp_path) == "vc4hdmi0"
    fit("hhmu")
    assert heard_on(voice, tmp_path) == "Speaker"


def test_a_desktop_keeps_the_speaker_that_its_user_chose(fit, tmp_path):
    fit("hu")
    (tmp_path / "pipewire-0").touch()
    assert heard_on(speaker.Speaker(settings()), tmp_path) == "vc4hdmi0"


def test_a_card_that_is_not_there_is_told_which_are(fit, tmp_path):
    fit("hmu")
    with pytest.raises(SpeechError, match="cards that can play are vc4hdmi0, Speaker"):
        heard_on(speaker.Speaker(settings("Headphones")), tmp_path)


@pytest.mark.parametrize(
    ("cards", "card", "expected"),
    [
        ("hhmu", "", "ok espeak-ng spoke on plughw:CARD=Speaker."),
        ("hhm", "", "warn There is no USB speaker, so the voice goes to HDMI. Plug in a USB speaker"),
        ("hhm", "vc4hdmi0", "ok espeak-ng spoke on sysdefault:CARD=vc4hdmi0."),
        ("m", "", "warn There is no voice. aplay failed"),
    ],
)
def test_the_doctor_says_where_the_voice_goes(fit, cards, card, expected):
    fit(cards)
    (found,) = doctor.sound(settings(card), None)
    assert f"{found.level} {found.said} {found.remedy}".startswith(expected)
