"""The voice's thread, which follows the session and never holds it up."""

from __future__ import annotations

import logging
import queue
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager

from tabletop.rules import Bid, Note, note
from tabletop.session import GameSession, Snapshot
from tabletop.settings.file import SoundSettings
from tabletop.text import Wording, say
from tabletop.text.wording import END_ISOLATE, ISOLATE
from tabletop.voice.engines import SpeechError
from tabletop.voice.script import VOICE_LOST, Script
from tabletop.voice.speaker import Speaker

RETRY_S = 15.0
_SHORT_BID = re.compile(r"\b(\d\d?)×([1-6])\b")
_log = logging.getLogger(__name__)


def spoken(notes: Sequence[Note], language: Wording) -> str:
    """A display's "4×5" would be read as a sum, so it becomes "four fives"."""
    text = " ".join(say(said, language) for said in notes).replace(ISOLATE, "").replace(END_ISOLATE, "")
    return _SHORT_BID.sub(lambda found: say(note("voice-bid", bid=Bid(int(found[1]), int(found[2]))), language), text)


class Voice:
    """Made by `speak`."""

    def __init__(self, session: GameSession, sound: SoundSettings) -> None:
        self._session, self._off = session, sound.engine == "off"
        self._script, self._speaker = Script(), Speaker(sound)
        self._news: queue.SimpleQueue[Snapshot | tuple[Note, ...] | None] = queue.SimpleQueue()
        self._stopping = False
        self._expected = sound.engine != "auto" or bool(sound.card or sound.piper_voices)
        """Whether silence is a fault. It is not on a machine that has never had a voice nor been given one."""
        self._retry_at: float | None = None

    def interject(self, notes: Sequence[Note]) -> None:
        """Say these ahead of the game's lines, in place of the last interjection. Returns at once, from any thread."""
        if not self._off and not self._stopping:
            self._news.put(tuple(notes))

    @contextmanager
    def running(self) -> Iterator[Voice]:
        if self._off:
            yield self
            return
        unsubscribe = self._session.subscribe(self._news.put)
        thread = threading.Thread(target=self._run, name="voice", daemon=True)
        thread.start()
        try:
            yield self
        finally:
            unsubscribe()
            self._stopping = True
            self._news.put(None)
            self._speaker.interrupt()
            thread.join(5)

    def _run(self) -> None:
        with closing(self._speaker):
            while not self._stopping:
                try:
                    self._step()
                except Exception:  # one line that cannot be worded must not silence the night
                    _log.exception("A line could not be said.")

    def _step(self) -> None:
        wake = min((at for at in (self._script.due, self._retry_at) if at is not None), default=None)
        self._listen(None if wake is None else max(0, wake - time.monotonic()))
        if line := self._script.take(time.monotonic()):
            try:
                self._say(line.notes, aloud=True)
            finally:
                self._script.finish()
        elif self._retry_at is not None and time.monotonic() >= self._retry_at:
            self._retry_at += RETRY_S
            self._say([note("voice-test")], aloud=False)

    def _listen(self, seconds: float | None) -> None:
        """Wait for news, then take all that there is."""
        try:
            while (news := self._news.get(timeout=seconds)) is not None:
                if isinstance(news, Snapshot):
                    self._script.see(news, time.monotonic())
                else:
                    self._script.interject(news, time.monotonic())
                seconds = 0
        except queue.Empty:
            return

    def _say(self, notes: Sequence[Note], aloud: bool) -> None:
        cut = False

        def stale(seconds: float) -> bool:
            nonlocal cut
            self._listen(seconds)
            cut = self._stopping or (aloud and self._script.speaking is None)
            return cut

        snapshot = self._script.snapshot
        try:
            self._speaker.say(spoken(notes, snapshot.wording), snapshot.preferences.language, stale, aloud)
        except SpeechError as error:
            if self._expected and not self._stopping:
                if self._retry_at is None:
                    _log.warning("No voice. %s", error)
                    self._session.notify("voice", VOICE_LOST)
                self._retry_at = time.monotonic() + RETRY_S
        else:
            if not cut:  # a line that was cut off proves nothing of the speaker
                self._expected, self._retry_at = True, None
                self._session.notify("voice", None)


def speak(session: GameSession, sound: SoundSettings) -> AbstractContextManager[Voice]:
    """Announce the session's game for as long as the block lasts."""
    return Voice(session, sound).running()
