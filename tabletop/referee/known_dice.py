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
from tabletop.reveal.report import Hands, Reading
from tabletop.rules import FACES, RefusedError
from tabletop.vision.die import Die, certainly, edges_apart

Dice = tuple[Reading, ...]


def given(log: Log) -> list[Step]:
    """The photographs and corrections that stand in the open call."""
    first = len(log.steps)
    while first and log.steps[first - 1].game.call:
        first -= 1
    return [step for step in log.steps[first:] if isinstance(step.move, moves.Unsettled)]


def _moves(log: Log) -> list[moves.Unsettled]:
    return [step.move for step in given(log) if isinstance(step.move, moves.Unsettled)]


def photographed(log: Log) -> bool:
    return any(move.dice and not move.correction for move in _moves(log))


def corrected(log: Log) -> bool:
    return any(move.correction for move in _moves(log))


def known(log: Log, seen: Dice, hands: Hands) -> Dice:
    """`seen` is the camera's word. A die that players struck out stays, with no chance of being real."""
    dice, one_hand_each = seen, False
    for move in _moves(log):
        if move.correction:
            dice = _with_correction(dice, move.dice, hands)
        elif move.dice:
            others = dice if move.owner and one_hand_each else ()
            dice, one_hand_each = (*(r for r in others if r.owner != move.owner), *move.dice), bool(move.owner)
    return dice


def _same_place(a: Die, b: Die) -> bool:
    return min(a.x, b.x) >= 0 and a.size + b.size > 0 and edges_apart(a, b) < 0.6


def _with_correction(dice: Dice, then: Dice, hands: Hands) -> Dice:
    """`then` is every die that was known when the correction was made, with the player's word last."""
    word = then[-1]
    if any(reading.id == word.id for reading in dice):
        return tuple(replace(word, owner=r.owner) if r.id == word.id else r for r in dice)
    if word.id > 0:
        return dice  # the table has been read afresh since
    twin = _seen_since(word, dice, {reading.id for reading in then if reading.die.probable}, hands)
    return (*(r for r in dice if r is not twin), replace(word, owner=word.owner or (twin.owner if twin else None)))


def _seen_since(added: Reading, dice: Dice, known_then: set[int], hands: Hands) -> Reading | None:
    """The die that players added, if it has since come into view: it must not count twice."""
    new = [r for r in dice if r.id not in known_then and r.source != "player"]
    if there := [r for r in new if _same_place(r.die, added.die)]:
        return there[0]

    def in_its_hand(reading: Reading) -> bool:
        return reading.die.probable and (added.owner is None or reading.owner in (None, added.owner))

    new = list(filter(in_its_hand, new))
    own = sum(r.die.probable and r.owner == added.owner for r in dice)
    full = own >= dict(hands).get(added.owner or "", len(dice) + 1)
    full |= sum(r.die.probable for r in dice) >= sum(held for _, held in hands)
    alike = [r for r in new if r.die.face == added.die.face]
    return next(reversed(alike or (new if full else [])), None)


def _certainly(face: int) -> tuple[float, ...]:
    if face not in FACES:
        raise RefusedError("no-such-face", face=face)
    return certainly(face)


def photo(log: Log, readings: Sequence[Reading], owner: str | None) -> moves.Unsettled:
    """Its dice are numbered on from the earlier photographs', so that no correction lands on another die."""
    if not any(reading.die.probable for reading in readings):
        raise RefusedError("photo-no-dice")
    last = max((r.id for move in _moves(log) if not move.correction for r in move.dice), default=0)
    dice = tuple(replace(r, id=last + r.id, owner=owner or r.owner, source="photo") for r in readings)
    return moves.Unsettled(dice, owner)


def with_face(dice: Dice, die_id: int, face: int | None) -> moves.Unsettled:
    if (reading := next((r for r in dice if r.id == die_id), None)) is None:
        raise RefusedError("no-such-die")
    die = replace(reading.die, real=0) if face is None else replace(reading.die, chances=_certainly(face), real=1)
    word = replace(reading, die=die, misfit=False, source="player")
    return moves.Unsettled((*(r for r in dice if r is not reading), word), correction=True)


def with_die(dice: Dice, face: int, x: float, y: float, owner: str | None) -> moves.Unsettled:
    size = max((reading.die.size for reading in dice), default=0)
    number = min([0, *(reading.id for reading in dice)]) - 1
    word = Reading(number, Die(x, y, size, _certainly(face)), owner, source="player")
    return moves.Unsettled((*dice, word), correction=True)
