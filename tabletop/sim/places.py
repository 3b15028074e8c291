"""Who sits where at the simulated table, and where there is room to put something down."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from tabletop.arrays import Array
from tabletop.sim.figures import CUP_HEIGHT, CUP_RADIUS, Person
from tabletop.sim.habits import Habits
from tabletop.sim.mount import Mount
from tabletop.sim.paint import Rng, pick, turn
from tabletop.sim.paths import Path
from tabletop.sim.scene import Arm, Scene, Seat
from tabletop.sim.table import DrawnTable, PropLook

DIE_ROOM = 0.68
AWAY = 34
"""So far behind its seat's cup, a hand, a cup or a head is out of the picture."""
HEAD_HEIGHT = 17
_PROP_ROOM = 3.4


def beside(seat: Seat, out: float, right: float) -> Array:
    """The place so far behind the seat's usual place, and so far to the player's right."""
    return np.asarray(seat.home + seat.outward * out + turn(-math.pi / 2) @ seat.outward * right)


def set_scene(table: DrawnTable, habits: Habits, rng: Rng) -> Scene:
    seats = []
    for pixels, outward in zip(table.seats, table.outward, strict=True):
        home, right = (pixels - table.middle) / table.die_px + rng.uniform(-0.8, 0.8, 2), turn(-math.pi / 2) @ outward
        away, inward = home + outward * AWAY, math.atan2(*-outward[::-1])
        arms = (
            Arm(Path(*(away + right * side * 9), 1, 0.3, 0), away + outward * 4 + right * side * 14, side < 0)
            for side in (1, -1)
        )
        cup = Path(*home, CUP_HEIGHT / 2, 0, inward)
        person, head, make = Person.random(rng), Path(*away, HEAD_HEIGHT), pick(rng, habits.cups)
        seats.append(Seat(person, home, outward, cup, next(arms), next(arms), head, make))
    scene = Scene(table, seats, Mount(rng, habits.camera, habits.flicker))
    if habits.clutter:
        for number, seat in enumerate(seats):
            if number == 0 or rng.random() < 0.5:
                look = PropLook("glass", number) if number else PropLook("panel")
                scene.props.append((look, Path(*free_spot(scene, rng, beside(seat, 7, -9), _PROP_ROOM + 1))))
    return scene


def free_spot(
    scene: Scene, rng: Rng, near: Array, room: float, own: Seat | None = None, ignoring: Iterable[object] = ()
) -> Array:
    """The nearest place, more or less, with `room` all round, clear of where anybody but `own` puts their cup."""
    ignored = list(ignoring)
    taken = [(die.place, DIE_ROOM) for die in scene.dice if die.until == math.inf and die not in ignored]
    taken += [(path.last, _PROP_ROOM) for _, path in scene.props]
    for seat in scene.seats:
        taken += [(seat.home, CUP_RADIUS + 0.3)] if seat is not own else []
        # A cup is tall, so from above it hides more than it stands on.
        taken += [(seat.cup.last[:2] * 1.05, CUP_RADIUS + 0.3)] if seat.cup not in ignored else []
    places, rooms = np.array([place for place, _ in taken]), np.array([room for _, room in taken])
    tries = near + rng.normal(0, 1, (300, 2)) * np.linspace(0, 9, 300)[:, None]
    spare = (np.linalg.norm(tries[:, None] - places, axis=2) - rooms).min(1) - room
    return np.asarray(tries[np.minimum(spare, 0).argmax()])
