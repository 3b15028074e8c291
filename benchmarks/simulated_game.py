"""Simulated people and the live referee, which sees them only through frames. For benchmarks and tests.

with SimulatedGame(reader, hands=[[3, 3, 5], [1, 6]], habits=Habits(alike=True)) as table:
    ana, ben = table.players
    table.bid(3, 3)
    table.call()
    ana.lift(table.now)
    ben.lift(table.now + 2)
    table.finish()
    assert table.ruling.verdict.count == 3
"""

from __future__ import annotations

import random
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.stand_ins import SKETCH_PX, SketchedTable, StandIns
from tabletop.app.vision_thread import VisionThread
from tabletop.arrays import Picture
from tabletop.calibration.file import Calibration, save_calibration
from tabletop.camera.base import Tuning
from tabletop.recording.folder import Recordings
from tabletop.recording.recorder import Recorder
from tabletop.referee import moves
from tabletop.referee.commands import Command
from tabletop.referee.view import Ruling, View, ruling_at
from tabletop.reveal.layout import Layout
from tabletop.rules import Bid, CallKind, Game, Note, Rules
from tabletop.session import GameSession
from tabletop.sim.habits import Habits
from tabletop.sim.people import Hands, People
from tabletop.sim.still import OPTICS
from tabletop.sim.table import DrawnTable
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import open_journal
from tabletop.storage.places import Places
from tabletop.vision.cups import CupFinder
from tabletop.vision.reader import Reader

NAMES = ("Ana", "Ben", "Cy", "Dee", "Eli", "Flo", "Gus", "Hal", "Ivy", "Jo")
DIE_PX = 28
_FILM_CAP_MB = 1000
_SIZES = {2: (1152, 896), 6: (1536, 1024), 10: (2048, 1296)}
"""The smallest picture that seats so many."""


@dataclass
class Heard:
    """What the referee has said about one roll, and when."""

    called_s: float | None = None
    ruled_s: float | None = None
    ruling: Ruling | None = None
    """The camera's first."""
    questions: list[tuple[float, Note | None]] = field(default_factory=list)
    """Each change of question, None being its withdrawal."""


@dataclass(frozen=True)
class CameraRuling:
    """A verdict that the camera gave, or the ending of an unlogged round that it worked out."""

    at: float
    round: int
    """How many rounds the referee had before it."""
    ruling: Ruling
    move: moves.Move


class SimulatedGame:
    """Also its own Camera. Time passes only in `wait`, at the pace at which the live code asks for frames.

    With no reader, the frames are sketches, and stand-ins take the place of the reader and the cup finder.
    `fps` caps the pace. With `timed`, the processor time of each look passes on the game's clock too.
    `emblem` is the face that the calibration gives for it.
    """

    optics, stills = OPTICS, False

    def __init__(
        self,
        reader: Reader | None,
        dice: Sequence[int] = (5, 5, 5),
        hands: Hands | None = None,
        habits: Habits | None = None,
        seed: int = 0,
        fps: float = 8,
        rules: Rules | None = None,
        calibrated: bool = True,
        timed: bool = False,
        emblem: int | None = None,
    ) -> None:
        dice, habits = [len(hand) for hand in hands] if hands else dice, habits or Habits()
        kind, die_px = (DrawnTable, DIE_PX) if reader else (SketchedTable, SKETCH_PX)
        width, height = next(size for most, size in _SIZES.items() if len(dice) <= most)
        size = width * die_px // DIE_PX, height * die_px // DIE_PX
        self.people = People(kind(len(dice), seed, size, die_px, habits.alike), habits, seed)
        self.players, self.scene, self.rng = self.people.players, self.people.scene, random.Random(seed)
        self.now, self.heard, self.looking_s = 0.0, Heard(), 0.0
        self._reader = reader or StandIns(self.scene, seed)
        self._fps, self._timed = fps, timed
        self._next_look = self._drawing_s = 0.0
        self.rulings: list[CameraRuling] = []
        self.tallies: list[tuple[float, tuple[int, ...]]] = []
        self.questions: list[tuple[float, Note | None]] = []
        """As `heard` has them, but for the whole game."""
        self._revision = self._tally = -1
        self._due: Sequence[int] | None = None
        self._folder, self._running = tempfile.TemporaryDirectory(), ExitStack()
        self.places = Places(Path(self._folder.name))
        if calibrated:
            save_calibration(self.places.calibration, Calibration(Layout(die_px, emblem=emblem), picture_size=size))
        self.restart()
        self.press(moves.Start(NAMES[: len(dice)], rules or Rules(), tuple(dice)))
        for player, faces in zip(self.players, hands or self._rolled(), strict=True):
            player.deal(faces)

    def __enter__(self) -> SimulatedGame:
        return self

    def __exit__(self, *exception: object) -> None:
        self._running.close()
        self._folder.cleanup()

    def capture(self) -> Picture:
        began = time.thread_time()
        picture = (self._reader if isinstance(self._reader, StandIns) else self.scene).picture(self.now)
        self._drawing_s = time.thread_time() - began
        return picture

    def tune(self, tuning: Tuning) -> Tuning:
        return tuning

    def close(self) -> None:
        """As a camera it has nothing to release."""

    @property
    def view(self) -> View:
        return self.session.snapshot.view

    @property
    def game(self) -> Game:
        assert self.view.game
        return self.view.game

    @property
    def ruling(self) -> Ruling | None:
        return self.heard.ruling

    @property
    def asked(self) -> list[Note]:
        """Every question about this roll so far."""
        return [question for _, question in self.heard.questions if question]

    def ruling_on(self, number: int) -> CameraRuling | None:
        """The camera's first on this round, counted from 0."""
        return next((heard for heard in self.rulings if heard.round == number), None)

    def matching(self, face: int) -> int:
        return sum(shown in self.game.matching_faces(face) for player in self.players for shown in player.faces)

    def restart(self) -> None:
        """The referee starts again from what it has stored."""
        self._running.close()
        journal = self._running.enter_context(open_journal(self.places))
        self.session = GameSession(journal, Evidence(self.places.evidence), clock=lambda: self.now)
        self._running.enter_context(closing(self.session))
        self.recorder = Recorder(self.session, Recordings(self.places.recordings), _FILM_CAP_MB, lambda: self.now)
        self._running.callback(self.recorder.close)
        self.vision = VisionThread(
            self.session,
            lambda tuning: self,
            self.places.calibration,
            lambda: self._reader,
            lambda: self.now,
            self.recorder.film,
            make_cups=lambda: self._reader if isinstance(self._reader, StandIns) else CupFinder(),
        )
        self.vision.lend(False)

    def press(self, command: Command) -> None:
        self.session.do(command)
        if self.game.call and self.heard.called_s is None:
            self.heard.called_s, self._next_look = self.now, min(self._next_look, self.now + 1 / self._fps)
        self._listen()

    def bid(self, quantity: int, face: int) -> None:
        """By the player on turn, as a catch-up bid if it would not be legal as an opening."""
        self.press(moves.PlaceBid(Bid(quantity, face), self.game.turn if face == 1 or self.game.bids else None))

    def call(self, kind: CallKind = "dudo") -> None:
        self.press(moves.MakeCall(kind))

    def wait(self, seconds: float, or_verdict: bool = False) -> None:
        self.wait_until(self.now + seconds, or_verdict)

    def wait_until(self, end: float, or_verdict: bool = False) -> None:
        while self._next_look <= end and not (or_verdict and self.ruling):
            self.now, began = max(self.now, self._next_look), time.thread_time()
            self._next_look = self.now + max(self.vision.step(), 1 / self._fps)
            took = time.thread_time() - began - self._drawing_s
            self.looking_s, self.now = self.looking_s + took, self.now + took * self._timed
            if self.session.snapshot.preferences.recording:
                self.recorder.flush()
            self._listen()
        if not (or_verdict and self.ruling):
            self.now = max(self.now, end)

    def finish(self, and_then: float = 3) -> None:
        """Wait for a verdict, but no longer than so many seconds after everybody has done what they began."""
        self.wait_until(max(self.now, self.people.free_at) + and_then, or_verdict=True)

    def pay(self, dice: Sequence[int] | None = None) -> None:
        """Whoever holds a die too many gives it up, and whoever has won one takes it back.

        `dice` is how many each should hold, if the table has counted for itself. The next shake keeps to it.
        """
        self._due = dice
        self.wait_until(self.people.settle_up(self._holdings(), self.now))

    def scoop(self) -> None:
        """The dice go into the cups, which are held until the shake."""
        self.wait_until(self.people.scoop(self.now))

    def shake(self, hands: Hands | None = None) -> None:
        """On to the next roll."""
        self.scene.forget(self.now)
        self.heard = Heard()
        self.wait_until(self.people.shake(hands or self._rolled(), self.now))
        self._due = None

    def _holdings(self) -> Sequence[int]:
        return self._due or [player.dice for player in self.game.players]

    def _rolled(self) -> Hands:
        return [self.rng.choices(range(1, 7), k=dice) for dice in self._holdings()]

    def _listen(self) -> None:
        view = self.view
        question = view.question.note if view.question else None
        for questions in (self.questions, self.heard.questions):
            if question != (questions[-1][1] if questions else None):
                questions.append((self.now, question))
        if view.uncalled and view.uncalled.number != self._tally:
            self._tally = view.uncalled.number
            self.tallies.append((self.now, view.uncalled.faces))
        if view.revision != self._revision:
            self._revision = view.revision
            self._hear_rulings()

    def _hear_rulings(self) -> None:
        log = self.session.log
        endings = (at for at, step in enumerate(log.steps) if step.verdict or isinstance(step.move, moves.Missed))
        for number, at in enumerate(endings):
            move, ruling = log.steps[at].move, ruling_at(log, at)
            counted = isinstance(move, moves.Counted)
            if (
                ruling
                and (counted or ruling.by_camera)
                and all((number, move) != (heard.round, heard.move) for heard in self.rulings)
            ):
                self.rulings.append(CameraRuling(self.now, number, ruling, move))
                if counted and not self.ruling:
                    self.heard.ruled_s, self.heard.ruling = self.now, ruling
