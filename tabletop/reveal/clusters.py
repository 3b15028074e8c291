"""Dice that lie together in one picture."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

from tabletop.vision.die import Die, edges_apart

T = TypeVar("T")

_IN_ONE_HAND = 3.0  # edges between dice that left one cup


def clusters(things: Iterable[T], die_of: Callable[[T], Die]) -> list[list[T]]:
    groups: list[list[T]] = []
    for thing in things:
        near = [g for g in groups if any(edges_apart(die_of(thing), die_of(other)) < _IN_ONE_HAND for other in g)]
        groups = [*(g for g in groups if g not in near), [*(other for g in near for other in g), thing]]
    return groups
