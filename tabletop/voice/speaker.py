"""Saying one line: choosing an engine, and playing what it made."""

from __future__ import annotations

import logging
import re
import subprocess
import tempfile
import time
import wave
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from tabletop.rules import Note, note
from tabletop.settings.file import SoundSettings
from tabletop.text import Language, say
from tabletop.voice.engines import Piper, SpeechError, find_program, last_line, render_espeak
from tabletop.voice.sound_cards import Card, cards, device, on_a_desktop

STUCK_S = 5.0
"""How long a player may outlast its sound."""
_POLL_S, _PIPER_REST_S = 0.03, 300
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outlet:
    """How a line is played."""

    program: str
    device: str | None = None
    """None is the system's default."""
    cards: tuple[Card, ...] = ()

    @property
    def falls_to_hdmi(self) -> bool:
        """Whether it goes, for want of anything else, to a port that has most likely nothing on it."""
        return self.device is None and bool(self.cards) and self.cards[0].hdmi and not on_a_desktop()


def outlet(card: str) -> Outlet:
    if aplay := find_program("aplay"):
        present = cards(aplay)
        return Outlet(aplay, device(card, present), tuple(present))
    if card in ("", "default") and (program := find_program("pw-play", "paplay", "afplay")):
        return Outlet(program)
    raise SpeechError("aplay is not installed. Install it, as with: sudo apt install alsa-utils")


def _silence(wav: Path) -> None:
    with wave.open(str(wav), "wb") as file:
        file.setparams((1, 2, 22050, 0, "NONE", ""))
        file.writeframes(bytes(4410))


class Speaker:
    """Programs and the card are looked for at every line, so what is plugged in or installed later is picked up."""

    def __init__(self, sound: SoundSettings) -> None:
        self._sound = sound
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._piper: Piper | None = None
        self._piper_rests_until = 0.0
        self._player: Outlet | None = None
        self.piper_trouble: str | None = None
        """Why espeak-ng last stood in for Piper."""

    def say(self, text: str, language: Language, stale: Callable[[float], bool], aloud: bool = True) -> None:
        """Returns when the line is over, or as soon as `stale`, which may wait for so many seconds, says so.

        Not `aloud`, it tries the engine and the card without a sound.
        """
        try:
            player, wav = outlet(self._sound.card), self._scratch() / "line.wav"
            if player.falls_to_hdmi and player != self._player and not self._sound.card:
                _log.warning("There is no USB speaker, so the voice goes to HDMI.")
            self._player = player
            wav.unlink(missing_ok=True)
            self._render(text, language, wav)
            if not aloud:
                _silence(wav)
            if not stale(0):
                self._play(player, wav, stale)
        except (OSError, EOFError, wave.Error) as error:
            raise SpeechError(f"The sound could not be made: {error}. Check the temporary folder.") from error

    def _scratch(self) -> Path:
        if self._folder is None or not Path(self._folder.name).is_dir():  # systems tidy their temporary folders
            self.close()
            self._folder = tempfile.TemporaryDirectory(prefix="tabletop-voice-", ignore_cleanup_errors=True)
        return Path(self._folder.name)

    def _render(self, text: str, language: Language, wav: Path) -> None:
        engine, model = self._sound.engine, self._sound.piper_voices.get(language)
        if engine == "piper":
            if model is None:
                raise SpeechError(f"Piper has no voice. Set sound.piper_voices.{language} in the settings.")
            return self._render_piper(text, model, wav)
        if engine == "auto" and model and time.monotonic() >= self._piper_rests_until:
            try:
                return self._render_piper(text, model, wav)
            except SpeechError as error:
                self.piper_trouble, self._piper_rests_until = str(error), time.monotonic() + _PIPER_REST_S
                _log.warning("espeak-ng stands in for Piper. %s", error)
        return render_espeak(text, language, wav)

    def _render_piper(self, text: str, model: Path, wav: Path) -> None:
        if self._piper is None or self._piper.model != model:
            self._close_piper()
            self._piper = Piper(model, wav.parent)
        try:
            self._piper.render(text, wav)
        except SpeechError:
            self._close_piper()
            raise

    def _play(self, player: Outlet, wav: Path, stale: Callable[[float], bool]) -> None:
        with wave.open(str(wav)) as file:
            deadline = time.monotonic() + file.getnframes() / file.getframerate() + STUCK_S
        name, advice = Path(player.program).name, "Check the speaker, and sound.card in the settings."
        if player.cards:
            advice += f" The cards that can play are {', '.join(card.name for card in player.cards)}."
        command = [player.program, *(["-D", player.device] if player.device else []), str(wav)]
        with tempfile.TemporaryFile(dir=wav.parent) as output:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            try:
                while process.poll() is None:
                    if stale(_POLL_S):
                        return
                    if time.monotonic() > deadline:
                        raise SpeechError(f"{name} is stuck. {advice}")
            finally:
                process.kill()
                with suppress(subprocess.TimeoutExpired):  # a hung sound driver does not let it die
                    process.wait(1)
            if process.returncode:
                output.seek(0)
                said = output.read()
                cause = re.search(rb"^aplay: .*", said, re.MULTILINE)  # a list of the card's formats may follow it
                raise SpeechError(f"{name} failed: {last_line(cause[0] if cause else said)}. {advice}")

    def interrupt(self) -> None:
        """From another thread: give up on a line that is still being made."""
        if piper := self._piper:
            piper.kill()

    def _close_piper(self) -> None:
        if self._piper:
            self._piper.close()
        self._piper = None

    def close(self) -> None:
        self._close_piper()
        if self._folder:
            self._folder.cleanup()
        self._folder = None


def say_test_line(sound: SoundSettings, language: Language = "en", line: Note | None = None) -> str:
    """Say a verdict aloud and tell what said it, or raise SpeechError."""

    def never(seconds: float) -> bool:
        time.sleep(seconds)
        return False

    if sound.engine == "off":
        raise SpeechError('The voice is off. Set sound.engine to "auto" in the settings.')
    with closing(Speaker(sound)) as speaker:
        speaker.say(say(line or note("voice-test"), language), language, never)
    if speaker.piper_trouble:
        raise SpeechError(f"espeak-ng stood in for Piper. {speaker.piper_trouble}")
    return "Piper" if sound.engine != "espeak" and language in sound.piper_voices else "espeak-ng"
