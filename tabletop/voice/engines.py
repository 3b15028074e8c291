"""Words into a WAV file. The engines are separate programs, and get their words on standard input only."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import threading
import unicodedata
from contextlib import suppress
from pathlib import Path

from tabletop.rules import TabletopError
from tabletop.text import Language

RENDER_S = 30
"""Long enough for a small Pi to load a Piper voice."""


class SpeechError(TabletopError):
    """Nothing could be said. The message names the cause and the next step."""


def plain(text: str) -> str:
    """One line without markup: both engines read [[...]] as phonemes, and espeak-ng obeys control characters."""
    kept = (" " if letter in "[]<>" or unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text)
    return " ".join("".join(kept).split())


def find_program(*names: str) -> str | None:
    """On the PATH, or beside this Python, where pip puts programs and a service's PATH does not reach."""
    path = os.pathsep.join([os.environ.get("PATH", os.defpath), str(Path(sys.executable).parent)])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None)


def last_line(output: bytes) -> str:
    lines = output.decode(errors="replace").strip().splitlines()
    return lines[-1].strip().rstrip(".")[:200] if lines else "it gave no reason"


def render_espeak(text: str, language: Language, wav: Path) -> None:
    if (program := find_program("espeak-ng")) is None:
        raise SpeechError("espeak-ng is not installed. Install it, as with: sudo apt install espeak-ng")
    command = [program, "-v", language, "-s", "165", "-b", "1", "-w", str(wav), "--stdin"]
    try:
        done = subprocess.run(command, input=f"{plain(text)}\n".encode(), capture_output=True, timeout=RENDER_S)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SpeechError(f"espeak-ng did not run: {error}. Install it again.") from error
    if done.returncode or not wav.is_file():
        raise SpeechError(f"espeak-ng failed: {last_line(done.stderr)}. Install it again.")


class Piper:
    """One Piper process, kept running because loading a voice takes far longer than saying a line."""

    def __init__(self, model: Path, folder: Path) -> None:
        if (program := find_program("piper")) is None:
            raise SpeechError("Piper is not installed. Install piper-tts as docs/voice.md describes.")
        for path in (model, model.with_name(f"{model.name}.json")):
            if not os.access(path, os.R_OK):
                raise SpeechError(f"The Piper voice {path} cannot be read. Check sound.piper_voices in the settings.")
        self.model, self._folder = model, folder
        try:
            self._process = subprocess.Popen(
                [program, "--model", str(model), "--output_dir", str(folder)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={**os.environ, "PYTHONUTF8": "1"},
            )
        except OSError as error:
            raise SpeechError(f"Piper did not start: {error}. Install it again.") from error

    def render(self, text: str, wav: Path) -> None:
        """Piper names each file once it is written: the Python program in its log, the older one on its output."""
        assert self._process.stdin
        assert self._process.stdout
        watchdog, output = threading.Timer(RENDER_S, self.kill), b""
        watchdog.start()
        try:
            with suppress(OSError):  # if it has died, its output says why
                self._process.stdin.write(f"{plain(text)}\n".encode())
                self._process.stdin.flush()
            for output in self._process.stdout:
                if output.rstrip().endswith(b".wav"):
                    (self._folder / Path(os.fsdecode(output.rstrip())).name).replace(wav)
                    return
        finally:
            watchdog.cancel()
        raise SpeechError(f"Piper failed: {last_line(output)}. Check the voice {self.model}.")

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self.kill()
