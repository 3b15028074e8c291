"""The voice's thread and its programs. Stand-ins on the PATH record what they are given, so nothing sounds."""

import os
import shutil
import subprocess
import sys
import time
import wave

import pytest

from tabletop.referee import moves
from tabletop.rules import note
from tabletop.settings.file import SoundSettings
from tabletop.voice import SpeechError, engines, say_test_line, speak, speaker, voice
from tabletop.voice.script import VOICE_LOST
from tests.voice.test_narration import BID, DUDO, START

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-ins are shell scripts")
ESPEAK = shutil.which("espeak-ng")
PROGRAMS = {
    "espeak-ng": 'read -r text; echo "espeak-ng $2 $text" >> "$here/log"; /bin/cp "$here/sound.wav" "$8"',
    "aplay": """
        [ "$1" = -l ] && exit
        [ -e "$here/unplugged" ] && { echo "aplay: audio open error: No such device" >&2; exit 1; }
        echo "aplay $*" >> "$here/log"
        if [ -e "$here/slow" ]; then exec /bin/sleep 600; fi""",
    "piper": """
        echo "piper starts" >> "$here/log"
        while read -r text; do
            echo "piper $text" >> "$here/log"; /bin/cp "$here/sound.wav" "$4/1.wav"; echo "INFO:Wrote $4/1.wav" >&2
        done""",
}


class Box:
    def __init__(self, folder):
        self.folder = folder
        (folder / "log").touch()
        with wave.open(str(folder / "sound.wav"), "wb") as file:
            file.setparams((1, 2, 22050, 0, "NONE", ""))
            file.writeframes(bytes(100))
        for name in ("voice.onnx", "voice.onnx.json"):
            (folder / name).touch()
        for name, script in PROGRAMS.items():
            self.install(name, script)

    def install(self, name, script):
        (self.folder / name).write_text(f'#!/bin/sh\nhere="{self.folder}"\n{script}\n')
        (self.folder / name).chmod(0o755)

    @property
    def log(self):
        return (self.folder / "log").read_text(encoding="utf-8")

    def sound(self, engine="auto", card="", piper=False):
        return SoundSettings(engine, card, {"en": self.folder / "voice.onnx"} if piper else {})


@pytest.fixture
def box(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    return Box(tmp_path)


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_it_speaks_the_tables_language_on_the_named_card(session, box):
    session.prefer(language="es")
    with speak(session, box.sound(card="Headphones")) as said:
        session.do(START)
        until(lambda: "aplay -D plughw:CARD=Headphones /" in box.log)
        said.interject([note("no-camera")])
        until(lambda: "espeak-ng es No hay cámara." in box.log)
    assert "espeak-ng es Partida nueva. Abre Ana." in box.log


def test_a_line_that_never_ends_holds_up_neither_the_game_nor_the_next_line(session, box, monkeypatch):
    monkeypatch.setattr(speaker, "STUCK_S", 600)
    (box.folder / "slow").touch()
    with speak(session, box.sound()):
        session.do(START)
        until(lambda: "aplay" in box.log)
        session.do(BID)
        session.do(DUDO)
        until(lambda: "Ben calls dudo" in box.log)


def test_a_lost_speaker_gives_one_notice_and_is_picked_up_again(session, box, monkeypatch, caplog):
    monkeypatch.setattr(voice, "RETRY_S", 0.05)
    with speak(session, box.sound()) as said:
        session.do(START)
        session.notify("camera", note("no-camera"))
        until(lambda: "no camera" in box.log)  # so the line before it was played to its end
        session.notify("camera", None)
        (box.folder / "unplugged").touch()
        said.interject([note("stale")])
        until(lambda: box.log.count("Seven fives") >= 2)
        assert session.snapshot.notices == (VOICE_LOST,)
        (box.folder / "unplugged").unlink()
        until(lambda: not session.snapshot.notices)
    assert caplog.text.count("No such device") == 1


def test_a_machine_that_never_had_sound_is_not_told_so(session, box):
    (box.folder / "unplugged").touch()
    with speak(session, box.sound()):
        session.do(START)
        session.notify("camera", note("no-camera"))
        until(lambda: "no camera" in box.log)
        assert VOICE_LOST not in session.snapshot.notices


def test_an_engine_that_was_asked_for_is_missed(session, box):
    (box.folder / "espeak-ng").unlink()
    with speak(session, box.sound("espeak")):
        session.do(START)
        until(lambda: VOICE_LOST in session.snapshot.notices)


def test_piper_is_started_once_and_espeak_has_the_other_language(session, box):
    with speak(session, box.sound(piper=True)):
        session.do(moves.Start(("[[h@]]", "Ben")))
        until(lambda: "piper New game. h@ opens." in box.log)
        session.do(BID)
        until(lambda: "three fives" in box.log)
        session.prefer(language="es")
        session.do(DUDO)
        until(lambda: "espeak-ng es Ben canta dudo" in box.log)
    assert box.log.count("piper starts") == 1


def test_espeak_stands_in_for_a_broken_piper(session, box):
    box.install("piper", "echo bad model >&2; exit 1")
    with speak(session, box.sound(piper=True)):
        session.do(START)
        until(lambda: "espeak-ng en New game." in box.log)
    with pytest.raises(SpeechError, match=r"stood in for Piper\. Piper failed: bad model"):
        say_test_line(box.sound(piper=True))


def test_the_test_line_names_its_engine(box):
    assert say_test_line(box.sound()) == "espeak-ng"
    assert say_test_line(box.sound(piper=True)) == "Piper"


@pytest.mark.parametrize(
    ("missing", "engine", "cause"),
    [
        ("aplay", "auto", "install alsa-utils"),
        ("espeak-ng", "auto", "install espeak-ng"),
        ("piper", "piper", "Install piper-tts"),
        ("voice.onnx.json", "piper", "voice.onnx.json cannot be read"),
        ("log", "off", "voice is off"),
    ],
)
def test_the_test_line_names_what_is_missing(box, missing, engine, cause):
    (box.folder / missing).unlink()
    with pytest.raises(SpeechError, match=cause):
        say_test_line(box.sound(engine, piper=engine == "piper"))


def test_stuck_programs_are_given_up(box, monkeypatch):
    monkeypatch.setattr(speaker, "STUCK_S", 0.05)
    (box.folder / "slow").touch()
    with pytest.raises(SpeechError, match="aplay is stuck"):
        say_test_line(box.sound())
    monkeypatch.setattr(engines, "RENDER_S", 0.05)
    box.install("piper", "exec /bin/sleep 600")
    with pytest.raises(SpeechError, match="Piper failed"):
        say_test_line(box.sound("piper", piper=True))


@pytest.mark.skipif(ESPEAK is None, reason="espeak-ng is not installed")
class TestRealEspeak:
    @pytest.mark.parametrize("name", ["--version", "[[h@l'oU]]", '<break time="60s"/>', "\x0180S", "Ñandú 🎲"])
    @pytest.mark.parametrize("language", ["en", "es"])
    def test_a_name_is_only_read_out(self, tmp_path, name, language):
        engines.render_espeak(f"{name} wins!", language, tmp_path / "line.wav")
        with wave.open(str(tmp_path / "line.wav")) as file:
            assert 0.5 < file.getnframes() / file.getframerate() < 6

    def test_brackets_are_not_phonemes(self):
        def phonemes(text):
            return subprocess.run([ESPEAK, "-qx", "--stdin"], input=f"{text}\n".encode(), capture_output=True).stdout

        assert phonemes("[[kat]] wins") != phonemes("kat wins") == phonemes(engines.plain("[[kat]] wins"))
