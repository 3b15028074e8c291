"""The camera's pictures of the open call, and what of them may be kept once the verdict has fallen."""

from __future__ import annotations

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from tabletop.arrays import Picture
from tabletop.referee import known_dice
from tabletop.referee.commands import AddDie, Command, CorrectDie, SayInPlay, TrustCamera
from tabletop.referee.events import Log, Step
from tabletop.referee.moves import Counted, EndNow, Start, Unsettled
from tabletop.referee.view import View
from tabletop.reveal.report import Reading
from tabletop.reveal.tracker import CROP_REACH
from tabletop.storage.evidence import Evidence
from tabletop.vision.die import SURE
from tabletop.vision.pictures import crop_around

BLANK = (46, 58, 30)
_MOST_MISSED = 30


@dataclass(frozen=True)
class RevealPictures:
    frame: Picture
    """From when the last die came into view."""
    crops: Mapping[int, Picture]
    too_late: bool = False
    """The dice had gone by the call, so the frame may show the next roll."""
    photo: str | None = None
    """The name that the frame is kept under, if it is a player's photograph."""

    def of_verdict(self, dice: Sequence[Reading], cups_down: bool) -> Picture:
        """If a cup may be down, the round could be undone and played on, so the camera shows only the counted dice."""
        if self.photo:
            return self.frame
        dice = [reading for reading in dice if reading.source != "computer"]
        all_in_the_open = not cups_down and not self.too_late and all(reading.id in self.crops for reading in dice)
        picture = self.frame.copy() if all_in_the_open else np.full_like(self.frame, BLANK)
        for reading in dice:
            if (crop := self.crops.get(reading.id)) is not None:
                left, top = round(reading.die.x) - len(crop) // 2, round(reading.die.y) - len(crop) // 2
                crop = crop[max(0, -top) :, max(0, -left) :]
                area = picture[max(0, top) :, max(0, left) :][: crop.shape[0], : crop.shape[1]]
                area[:] = crop[: area.shape[0], : area.shape[1]]
        return picture


def _photos(log: Log) -> list[tuple[Step, Unsettled]]:
    given = known_dice.given(log)
    return [(step, step.move) for step in given if isinstance(step.move, Unsettled) and not step.move.correction]


def _puts_dice_in_play(command: Command, view: View) -> bool:
    if isinstance(command, TrustCamera):
        return view.question is not None and view.question.yes in ("in-play", "count-them")
    if isinstance(command, CorrectDie):
        return any(reading.id == command.id and reading.in_play < SURE for reading in view.dice)
    return isinstance(command, SayInPlay) and command.in_play


class RevealPictureStore:
    """Those of this roll and the last, by roll: a verdict can be corrected, or undone and judged again."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._by_roll: dict[int, RevealPictures] = {}
        self._last_kept: str | None = None
        self._newest_photo: tuple[str, Picture] | None = None
        self._missed: list[tuple[int, Picture, int]] = []
        """The roll, crop and face of each die that players added. The crop waits, since it might show under a cup."""
        self._vouched: set[int] = set()
        """The rolls in which the table's word alone put dice in play, so that their cups may still be down."""
        self._hands_by_word = False
        """Since the camera's last verdict, commands have taken dice out of play that may still be under a cup."""

    def get(self, roll: int) -> RevealPictures | None:
        return self._by_roll.get(roll)

    def has_picture(self, log: Log) -> bool:
        """Whether the open call has one, or is about to get that of a photograph."""
        photos = _photos(log)
        return bool(photos[-1][0].evidence if photos else self.get(log.game.roll))

    def put(self, roll: int, pictures: RevealPictures | None) -> None:
        self._by_roll = {old: kept for old, kept in self._by_roll.items() if old == roll - 1}
        if pictures:
            self._by_roll[roll] = pictures

    def watched(self, roll: int, frame: Picture, crops: Mapping[int, Picture], closed: bool) -> None:
        old = self.get(roll)
        nothing_new = old and (closed or crops.keys() <= old.crops.keys())
        self.put(
            roll, replace(old, crops=crops) if old and nothing_new else RevealPictures(frame, crops, too_late=closed)
        )

    def keep_photo(self, name: str, photo: Picture) -> None:
        self._evidence.keep(name, lambda: photo)
        self._newest_photo = name, photo

    def follow_photos(self, log: Log) -> None:
        """Show the photograph that stands in the open call, which an undo or a restart may have changed."""
        if not log.steps or not log.game.call:
            return
        photos, old = _photos(log), self.get(log.game.roll)
        name = photos[-1][0].evidence if photos else None
        if name == (old.photo if old else None):
            return
        if name is None or (frame := self._photo(name)) is None:
            self.put(log.game.roll, None)
            return
        dice = [reading for _, move in photos for reading in move.dice]
        crops = {r.id: crop_around(frame, r.die.x, r.die.y, r.die.size * CROP_REACH) for r in dice}
        self.put(log.game.roll, RevealPictures(frame, crops, photo=name))

    def _photo(self, name: str) -> Picture | None:
        if self._newest_photo and self._newest_photo[0] == name:
            return self._newest_photo[1]
        jpeg = self._evidence.picture(name)
        return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None

    def photographs_so_far(self, log: Log) -> tuple[Picture | None, int]:
        """The picture that a hand's photograph is added to, and how many of its rows hold the whole table's dice."""
        photos, pictures = [move for _, move in _photos(log)], self.get(log.game.roll)
        if not (photos and pictures and any(reading.owner for reading in photos[-1].dice)):
            return None, 0
        whole = next((move.dice for move in reversed(photos) if not move.owner), ())
        return pictures.frame, max((round(r.die.y + CROP_REACH * r.die.size) for r in whole if r.owner), default=0)

    def keep_verdict(self, roll: int, name: str, counted: Counted) -> None:
        if (pictures := self.get(roll)) and name != self._last_kept:
            if self._hands_by_word and not pictures.photo:
                self._vouched, self._hands_by_word = {*self._vouched, roll}, False
            self._last_kept = name
            hidden = counted.unseen > len(counted.doubtful) or any(r.misfit or r.in_play < SURE for r in counted.dice)
            self._evidence.keep(name, partial(pictures.of_verdict, counted.dice, hidden or roll in self._vouched))
            self._keep_missed(before=roll)

    def follow_command(self, command: Command, before: View, after: Log) -> None:
        """`before` is the view that the command was made on."""
        if (was := before.game) and not was.winner:
            fewer = after.game.dice_in_play < was.dice_in_play and not isinstance(after.steps[-1].move, Counted)
            self._hands_by_word |= fewer or isinstance(command, Start | EndNow)
        game, dice = (before.ruling.before, before.ruling.dice) if before.ruling else (before.game, before.dice)
        if game and isinstance(command, CorrectDie | AddDie):
            self._keep_correction(game.roll, command, dice)
        if game and _puts_dice_in_play(command, before):
            self._vouched.add(game.roll)

    def _keep_correction(self, roll: int, command: CorrectDie | AddDie, dice: Sequence[Reading]) -> None:
        if not (pictures := self.get(roll)):
            return
        if isinstance(command, CorrectDie) and command.id in pictures.crops:
            read = next((reading.die for reading in dice if reading.id == command.id), None)
            self._evidence.keep_correction(uuid.uuid4().hex, pictures.crops[command.id], read, command.face)
        elif isinstance(command, AddDie) and command.x >= 0 and dice and not pictures.too_late:
            crop = crop_around(pictures.frame, command.x, command.y, dice[0].die.size)
            self._missed = [*self._missed[-_MOST_MISSED:], (roll, crop, command.face)]

    def _keep_missed(self, before: float) -> None:
        for roll, crop, face in self._missed:
            if roll < before:
                self._evidence.keep_correction(uuid.uuid4().hex, crop, None, face)
        self._missed = [missed for missed in self._missed if missed[0] >= before]

    def clear(self) -> None:
        """The game is off the table."""
        self._keep_missed(before=float("inf"))
        self._by_roll, self._newest_photo, self._vouched = {}, None, set()
