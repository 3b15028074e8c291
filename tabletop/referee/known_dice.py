"""What is known of the dice of an open call.

There is one order of precedence. A player's word about a die outranks a photograph, a photograph outranks the camera,
and a typed count needs no dice at all. Photographs and corrections are steps of the game, so they survive a restart
and are taken back like any other step.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tabletop.referee import moves
from tabletop.referee.events import Log, Step
from tabletop.referee.readings import Dice, present
from tabletop.reveal.report import Hands, Reading
from tabletop.rules import FACES, RefusedError
from tabletop.vision.die import Die, certainly, edges_apart


def given(log: Log) -> list[Step]:
    """The photographs and corrections that stand in the open call."""
    first = len(log.steps)
    while first and log.steps[first - 1].game.call:
        first -= 1
    return [step for step in log.steps[first:] if isinstance(step.move, moves.Unsettled | moves.InPlay)]


def photos(log: Log) -> list[moves.Unsettled]:
    return [step.move for step in given(log) if isinstance(step.move, moves.Unsettled) and not step.move.correction]


def photographed(log: Log) -> bool:
    return any(move.dice for move in photos(log))


def corrected(log: Log) -> bool:
    return any(not isinstance(step.move, moves.Unsettled) or step.move.correction for step in given(log))


def photos_of_hands(log: Log) -> set[str]:
    """Whose hands have been photographed by themselves."""
    return {move.owner for move in photos(log) if move.owner}


def known(log: Log, seen: Dice, hands: Hands) -> Dice:
    """`seen` is the camera's word. A die that players struck out stays, with no chance of being real."""
    dice, from_photos = seen, False
    for step in given(log):
        match step.move:
            case moves.InPlay(told, in_play):
                ids = {reading.id for reading in told}
                dice = tuple(replace(r, in_play=float(in_play)) if r.id in ids else r for r in dice)
            case moves.Unsettled(then, correction=True):
                dice = _with_correction(dice, then, hands)
            case moves.Unsettled(shown, owner) if shown:
                # A die with no owner may be one of this very hand's.
                others = (r for r in dice if r.owner not in (owner, None)) if owner and from_photos else ()
                dice, from_photos = (*others, *shown), True
    return dice


def same_place(a: Die, b: Die) -> bool:
    return min(a.x, b.x) >= 0 and a.size + b.size > 0 and edges_apart(a, b) < 0.6


def _with_correction(dice: Dice, then: Dice, hands: Hands) -> Dice:
    """`then` is every die that was known when the correction was made, with the player's word last."""
    word = then[-1]
    if any(reading.id == word.id for reading in dice):
        return tuple(replace(word, owner=r.owner) if r.id == word.id else r for r in dice)
    if word.id > 0:
        return dice  # the table has been read afresh since
    twin = _seen_since(word, dice, {reading.id for reading in then if present(reading)}, hands)
    return (*(r for r in dice if r is not twin), replace(word, owner=word.owner or (twin.owner if twin else None)))


def _seen_since(added: Reading, dice: Dice, known_then: set[int], hands: Hands) -> Reading | None:
    """The die that players added, if it has since come into view: it must not count twice."""
    new = [r for r in dice if r.id not in known_then and r.source != "player"]
    if there := [r for r in new if same_place(r.die, added.die)]:
        return there[0]

    def in_its_hand(reading: Reading) -> bool:
        return present(reading) and (added.owner is None or reading.owner in (None, added.owner))

    new = list(filter(in_its_hand, new))
    own = sum(present(r) and r.owner == added.owner for r in dice)
    full = own >= dict(hands).get(added.owner or "", len(dice) + 1)
    full |= sum(map(present, dice)) >= sum(held for _, held in hands)
    alike = [r for r in new if r.die.face == added.die.face]
    return next(reversed(alike or (new if full else [])), None)


def checked_face(face: int) -> int:
    if face not in FACES:
        raise RefusedError("no-such-face", face=face)
    return face


def _numbered(dice: Dice, die_id: int) -> Reading:
    if (reading := next((r for r in dice if r.id == die_id), None)) is None:
        raise RefusedError("no-such-die")
    if reading.source == "computer":
        raise RefusedError("computer-die", name=reading.owner)
    return reading


def told_of(dice: Dice, ids: Sequence[int], in_play: bool) -> moves.InPlay:
    if not ids:
        raise RefusedError("no-such-die")
    return moves.InPlay(tuple(_numbered(dice, die_id) for die_id in ids), in_play)


def with_face(dice: Dice, die_id: int, face: int | None) -> moves.Unsettled:
    reading = _numbered(dice, die_id)
    die = (
        replace(reading.die, real=0)
        if face is None
        else replace(reading.die, chances=certainly(checked_face(face)), real=1)
    )
    word = replace(reading, die=die, misfit=False, source="player", in_play=1, cocked=False)
    return moves.Unsettled((*(r for r in dice if r is not reading), word), correction=True, was=reading.die.face)


def with_die(dice: Dice, face: int, x: float, y: float, owner: str | None) -> moves.Unsettled:
    size = max((reading.die.size for reading in dice), default=0)
    number = min([0, *(reading.id for reading in dice if reading.source != "computer")]) - 1
    word = Reading(number, Die(x, y, size, certainly(checked_face(face))), owner, source="player")
    return moves.Unsettled((*dice, word), correction=True)
