"""The dice of a reveal as the referee weighs them."""

from __future__ import annotations

from tabletop.reveal.report import Reading

Dice = tuple[Reading, ...]


def presence(reading: Reading) -> float:
    """The chance that this is a die, and in play."""
    return reading.die.real * reading.in_play


def present(reading: Reading) -> bool:
    return presence(reading) >= 0.5


def spelt(dice: Dice) -> str:
    """The faces as a question quotes them."""
    return " ".join(str(face) for face in sorted(reading.die.face for reading in dice))
