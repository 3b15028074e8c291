"""What the table is asked when the known dice do not settle a call. A question is about one hand where it can be."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tabletop.reveal.report import Hands, Reading
from tabletop.rules import Note, note

Reply = Literal["read-again", "same-dice", "in-play", "not-in-play"]


@dataclass(frozen=True)
class Question:
    note: Note
    die: int | None = None
    """The id of the reading that it is about."""
    owner: str | None = None
    """Whose hand it is about."""
    yes: Reply | None = None
    no: Reply | None = None
    """What a yes or a no does, where the question takes one."""


def _shown(dice: Sequence[Reading]) -> Counter[str | None]:
    return Counter(reading.owner for reading in dice if reading.die.probable)


def wanted(dice: Sequence[Reading], hands: Hands) -> tuple[str, ...]:
    """Whose hands are not yet whole. Nobody's, if the dice are all there but their owners unknown."""
    shown = _shown(dice)
    return tuple(name for name, held in hands if shown[name] < held and shown.total() < sum(n for _, n in hands))


def about_too_many(dice: Sequence[Reading], hands: Hands) -> Question:
    shown, in_play = _shown(dice), sum(held for _, held in hands)
    for name, held in hands:
        if shown[name] > held:
            return Question(note("hand-long", name=name, seen=shown[name], held=held), owner=name)
    key = "too-many" if len(dice) > in_play else "some-hand-long"
    return Question(note(key, seen=len(dice), in_play=in_play))


def about_missing(dice: Sequence[Reading], hands: Hands) -> Question:
    shown, in_play = _shown(dice), sum(held for _, held in hands)
    if not dice:
        return Question(note("none-seen"))
    if shown[None] or not (names := wanted(dice, hands)):
        return Question(note("missing", seen=len(dice), in_play=in_play))
    for name, held in hands:
        if 0 < shown[name] < held:
            return Question(note("hand-short", name=name, seen=shown[name], held=held), owner=name)
    key = "photo-wanted" if any(reading.source == "photo" for reading in dice) else "cup-down"
    return Question(note(key, seen=len(dice), in_play=in_play, names=names), owner=names[0])


def about_face(reading: Reading) -> Question:
    key = "what-emblem" if reading.die.open_emblem else "which-face-whose" if reading.owner else "which-face"
    return Question(note(key, name=reading.owner), reading.id, reading.owner)


def about_doubted(dice: Sequence[Reading]) -> Question:
    owner, faces = dice[0].owner, " ".join(str(face) for face in sorted(reading.die.face for reading in dice))
    asked = note("in-play-whose" if owner else "in-play", count=len(dice), faces=faces, name=owner)
    return Question(asked, owner=owner, yes="in-play", no="not-in-play")
