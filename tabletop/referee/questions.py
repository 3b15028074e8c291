"""What the table is asked, and how it can answer. A question is about one hand where it can be."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tabletop.referee import commands, moves
from tabletop.referee.readings import presence, present, spelt
from tabletop.reveal.clusters import clusters
from tabletop.reveal.report import Hands, Reading
from tabletop.rules import Game, Note, call_barred, note

Reply = Literal[
    "read-again",
    "same-dice",
    "in-play",
    "not-in-play",
    "count-them",
    "leave-them-out",
    "two-hands",
    "true-pass",
    "false-pass",
    "last-reveal",
    "not-last-reveal",
]

_LOW_SLANT = 45
"""Degrees from straight down, beyond which one die may hide another."""


@dataclass(frozen=True)
class Choice:
    """An answer that is one command."""

    label: Note
    command: commands.Command
    name: str | None = None
    face: int | None = None
    """The player or the face whose key gives this answer, if any does."""


@dataclass(frozen=True)
class Question:
    note: Note
    die: int | None = None
    """The id of the reading whose face is wanted."""
    owner: str | None = None
    """Whose hand it is about."""
    yes: Reply | None = None
    no: Reply | None = None
    """What a yes or a no does, where the question takes one."""
    dice: tuple[int, ...] = ()
    """The ids of the readings that a yes or a no is about."""
    choices: tuple[Choice, ...] = ()
    """The answers besides yes and no."""
    wants_die: bool = False
    """Whether it is answered by adding a die."""

    @property
    def marked(self) -> tuple[int, ...]:
        """The ids of the dice to point out."""
        return self.dice if self.die is None else (self.die,)

    @property
    def answers(self) -> tuple[Choice, ...]:
        """Every answer that is one command, yes and no first."""
        yes = [Choice(note("answer-read-again" if self.yes == "read-again" else "answer-yes"), commands.TrustCamera())]
        no = [Choice(note("answer-no"), commands.Deny())]
        return (*(yes if self.yes else ()), *(no if self.no else ()), *self.choices)


def _shown(dice: Sequence[Reading]) -> Counter[str | None]:
    return Counter(reading.owner for reading in dice if present(reading))


def _photographed(dice: Sequence[Reading]) -> bool:
    return any(reading.source == "photo" for reading in dice)


def _advised(question: Question, from_too_low: bool) -> Question:
    return replace(question, note=note("hold-the-phone-higher", question=question.note)) if from_too_low else question


def wanted(dice: Sequence[Reading], hands: Hands) -> tuple[str, ...]:
    """Whose hands are not yet whole. Nobody's, if the dice are all there but their owners unknown."""
    shown = _shown(dice)
    return tuple(name for name, held in hands if shown[name] < held and shown.total() < sum(n for _, n in hands))


def _likely_strays(dice: Sequence[Reading], extra: int) -> list[Reading]:
    """So many dice that are less likely than the rest, or that alone lie apart in a group of that size."""
    ranked = sorted(dice, key=presence)
    if presence(ranked[extra]) - presence(ranked[extra - 1]) > 0.01:
        return ranked[:extra]
    groups = clusters((reading for reading in dice if reading.die.size), lambda reading: reading.die)
    fitting = [group for group in groups if len(group) == extra]
    return fitting[0] if len(fitting) == 1 else []


def _about_extra(asked: Note, dice: Sequence[Reading], extra: int, owner: str | None = None) -> Question:
    """Only the faces matter, so one die too many is named by its face."""
    dice = [reading for reading in dice if reading.source != "computer"]
    by_face = {reading.die.face: reading.id for reading in sorted(dice, key=presence, reverse=True)}
    choices = [
        Choice(note("answer-leave-out", face=face), commands.SayInPlay((die_id,), False), face=face)
        for face, die_id in sorted(by_face.items())
    ]
    question = Question(asked, owner=owner, choices=(*choices, Choice(note("answer-reroll"), moves.Reroll())))
    if not 0 < extra < len(dice) or not (strays := tuple(_likely_strays(dice, extra))):
        return question
    asked = note("too-many-strays", count=extra, faces=spelt(strays))
    return replace(question, note=asked, yes="leave-them-out", dice=tuple(reading.id for reading in strays))


def about_too_many(dice: Sequence[Reading], hands: Hands) -> Question:
    in_play = sum(held for _, held in hands)
    for name, held in hands:
        if len(hand := [reading for reading in dice if reading.owner == name and present(reading)]) > held:
            asked = note(
                "photo-hand-long" if _photographed(hand) else "hand-long", name=name, seen=len(hand), held=held
            )
            return _about_extra(asked, hand, len(hand) - held, name)
    key = "too-many" if len(dice) > in_play else "some-hand-long"
    return _about_extra(note(key, seen=len(dice), in_play=in_play), dice, len(dice) - in_play)


def about_missing(dice: Sequence[Reading], hands: Hands) -> Question:
    shown, in_play = _shown(dice), sum(held for _, held in hands)
    if all(reading.source == "computer" for reading in dice):
        return Question(note("none-seen"))

    def from_too_low(owner: str | None) -> bool:
        return any(r.source == "photo" and r.die.slant > _LOW_SLANT and owner in (None, r.owner) for r in dice)

    if shown[None] or not (names := wanted(dice, hands)):
        return _advised(Question(note("missing", seen=len(dice), in_play=in_play), wants_die=True), from_too_low(None))
    for name, held in hands:
        if 0 < shown[name] < held:
            asked = note("hand-short", name=name, seen=shown[name], held=held)
            return _advised(Question(asked, owner=name, wants_die=True), from_too_low(name))
    key = "photo-wanted" if _photographed(dice) else "cup-down"
    return Question(note(key, seen=len(dice), in_play=in_play, names=names), owner=names[0])


def about_face(reading: Reading) -> Question:
    key = "cocked" if reading.cocked else "which-face"
    key = "what-emblem" if reading.die.open_emblem and not reading.cocked else f"{key}-whose" if reading.owner else key
    question = Question(note(key, name=reading.owner), reading.id, reading.owner)
    return _advised(question, reading.source == "photo" and reading.die.too_low)


def _in_play(dice: Sequence[Reading]) -> Note:
    owner = dice[0].owner
    return note("in-play-whose" if owner else "in-play", count=len(dice), faces=spelt(tuple(dice)), name=owner)


def about_doubted(dice: Sequence[Reading]) -> Question:
    """Dice that the watcher keeps out of its readings until it has the answer."""
    return Question(_in_play(dice), owner=dice[0].owner, yes="in-play", no="not-in-play")


def about_strays(dice: Sequence[Reading]) -> Question:
    """Readings that may not have been under a cup."""
    ids = tuple(reading.id for reading in dice)
    return Question(_in_play(dice), owner=dice[0].owner, yes="count-them", no="leave-them-out", dice=ids)


def about_pass(game: Game) -> Question:
    key = "pass-true-or-different" if game.rules.paso == "or-all-different" else "pass-true"
    return Question(note(key, name=game.doubted), owner=game.doubted, yes="true-pass", no="false-pass")


def endings(game: Game) -> tuple[Choice, ...]:
    """Each way in which a round that nobody called can have ended."""
    names = [player.name for player in game.playing]
    lost = [Choice(note("answer-lost", name=name), moves.EndRound(name, -1), name) for name in names]
    may_calza = [name for name in names if not call_barred(replace(game, palifico=False), "calza", name)]
    gained = [Choice(note("answer-gained", name=name), moves.EndRound(name, 1)) for name in may_calza]
    return (*lost, *gained, Choice(note("answer-reroll"), moves.Reroll()))


def about_loser(game: Game, earlier: bool) -> Question:
    """`game` is the round that nobody logged. With `earlier`, the table has played on since."""
    choices = endings(game)
    if earlier or [player.dice + player.spares for player in game.playing] != [1, 1]:
        return Question(note("who-lost-earlier" if earlier else "who-lost"), choices=choices)
    won = [
        Choice(note("answer-won", name=player.name), moves.EndRound(game.after(player.name), -1), player.name)
        for player in game.playing
    ]
    return Question(note("who-won"), choices=(*won, *choices[2:]))


def about_owner(dice: Sequence[Reading], hands: Hands) -> Question:
    choices = tuple(Choice(note("answer-name", name=name), commands.NameHand(name), name) for name, _ in hands)
    return Question(note("whose-hand", count=len(dice), faces=spelt(tuple(dice))), choices=choices)


ABOUT_LAST_REVEAL = Question(note("last-reveal"), yes="last-reveal", no="not-last-reveal")
