"""Saying one line: choosing an engine, and playing what it made."""

from __future__ import annotations

import logging
import subprocess
import tempfile
import time
import wave
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from tabletop.rules import note
from tabletop.settings.file import SoundSettings
from tabletop.text import Language, say
from tabletop.voice.engines import Piper, SpeechError, find_program, last_line, render_espeak

STUCK_S = 5.0
"""How long a player may outlast its sound."""
_POLL_S, _PIPER_REST_S = 0.03, 300
_log = logging.getLogger(__name__)


def _player(card: str) -> list[str]:
    program = find_program("aplay") if card else find_program("aplay", "pw-play", "paplay", "afplay")
    if program is None:
        raise SpeechError("aplay is not installed. Install it, as with: sudo apt install alsa-utils")
    # A card goes by its name because the numbers move, and through plughw, which converts the sample rate.
    return [program, "-D", card if ":" in card else f"plughw:CARD={card}"] if card else [program]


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
        self.piper_trouble: str | None = None
        """Why espeak-ng last stood in for Piper."""

    def say(self, text: str, language: Language, stale: Callable[[float], bool], aloud: bool = True) -> None:
        """Returns when the line is over, or as soon as `stale`, which may wait for so many seconds, says so.

        Not `aloud`, it tries the engine and the card without a sound.
        """
        try:
            player, wav = _player(self._sound.card), self._scratch() / "line.wav"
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

    def _play(self, player: list[str], wav: Path, stale: Callable[[float], bool]) -> None:
        with wave.open(str(wav)) as file:
            deadline = time.monotonic() + file.getnframes() / file.getframerate() + STUCK_S
        name, advice = Path(player[0]).name, "Check the speaker, and sound.card in the settings (aplay -L lists cards)."
        with tempfile.TemporaryFile(dir=wav.parent) as output:
            process = subprocess.Popen([*player, str(wav)], stdin=subprocess.DEVNULL, stdout=output, stderr=output)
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
                raise SpeechError(f"{name} failed: {last_line(output.read())}. {advice}")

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


def say_test_line(sound: SoundSettings, language: Language = "en") -> str:
    """Say a verdict aloud and tell what said it, or raise SpeechError."""

    def never(seconds: float) -> bool:
        time.sleep(seconds)
        return False

    if sound.engine == "off":
        raise SpeechError('The voice is off. Set sound.engine to "auto" in the settings.')
    with closing(Speaker(sound)) as speaker:
        speaker.say(say(note("voice-test"), language), language, never)
    if speaker.piper_trouble:
        raise SpeechError(f"espeak-ng stood in for Piper. {speaker.piper_trouble}")
    return "Piper" if sound.engine != "espeak" and language in sound.piper_voices else "espeak-ng"
