"""Drawn scenes of cups, arms and what else lies on a table, with what the network should say of each cell."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from models import clutter
from models.cups import people, vessels
from models.cups.people import UP
from models.cups.solids import ARM, Stage, rotation
from models.optics import random_lighting
from models.surfaces import random_surface
from tabletop.arrays import Array, Picture
from tabletop.sim import figures, props, surfaces
from tabletop.sim.canvas import Canvas
from tabletop.sim.dice import Light, direction
from tabletop.sim.optics import smear, to_picture
from tabletop.sim.paint import Rng, any_colour, blur, clouds, hsv, log_uniform, pick, polygon, rounded_box, three, turn
from tabletop.vision import cups

SIDE = 128
"""Of a finished scene. It is drawn twice as large."""
CELLS = SIDE // cups.STRIDE
NEAR, IGNORED = cups.PLANES, cups.PLANES + 1
"""Two more planes of the targets: the weight of what a cell says about its cup, and where no middle is judged."""
_DRAWN = 2 * SIDE
_LEAST_SHOWING = 0.07
"""A cup of which less than this shows is neither demanded nor forbidden."""
_PROPS = (
    clutter.keys,
    clutter.keys,
    props.panel,
    clutter.phone,
    clutter.card,
    clutter.token,
    clutter.snacks,
    clutter.tool,
)
_PROP_PX = 9


@dataclass(frozen=True)
class _Label:
    middle: Array
    foot: Array
    radius: float
    """These are in drawn pixels."""
    down: bool
    area: int


class Stock:
    """Surfaces and props, which are slow to draw and so serve many scenes."""

    def __init__(self, rng: Rng, count: int) -> None:
        self._surfaces = [to_picture(random_surface(rng, _DRAWN, _DRAWN)) for _ in range(count)]
        self._surfaces += [to_picture(_gingham(rng)) for _ in range(count // 12)]
        for _ in range(count // 4):
            timber = hsv(rng.uniform(0.03, 0.12), rng.uniform(0.25, 0.7), rng.uniform(0.2, 0.85))
            self._surfaces.append(to_picture(surfaces.wood(rng, _DRAWN, _DRAWN, timber)))
        shrink = _PROP_PX / props.UNIT
        sprites = (pick(rng, _PROPS)(rng) for _ in range(count))
        self.props = [cv2.resize(each, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA) for each in sprites]

    def surface(self, rng: Rng) -> Array:
        placing = np.column_stack([turn(rng.uniform(0, math.tau)) * log_uniform(rng, 0.4, 1.3), rng.uniform(0, 99, 2)])
        laid = cv2.warpAffine(pick(rng, self._surfaces), placing, (_DRAWN, _DRAWN), borderMode=cv2.BORDER_REFLECT)
        return laid.astype(np.float32) / 255

    def cloth(self, rng: Rng) -> Array:
        return self.surface(rng) if rng.random() < 0.25 else any_colour(rng)


def _gingham(rng: Rng) -> Array:
    stripes = (np.arange(_DRAWN) / log_uniform(rng, 7, 40) % 1 < 0.5).astype(np.float32)
    dyed = three((stripes + stripes[:, None]) / 2)
    return np.asarray(hsv(0.1, 0.08, 0.9) * (1 - dyed) + any_colour(rng) * dyed)


def _laid_table(rng: Rng, stock: Stock, die_px: float) -> Array:
    """The surface, with flat things and heaps of dice on it."""
    lamp = direction(rng.uniform(0, math.tau), 0.5)
    canvas = Canvas(stock.surface(rng), Light(lamp, lamp, 0.6))
    for _ in range(rng.integers(4)):
        linear = turn(rng.uniform(0, math.tau)) * die_px / _PROP_PX * rng.uniform(0.9, 1.7)
        canvas.paste(pick(rng, stock.props), rng.uniform(0, _DRAWN, 2), linear, die_px * 0.4)
    if rng.random() < 0.3:  # a phone on its back
        outline = rounded_box((0, 0), 4.6, 9.4, 0.5) @ turn(rng.uniform(0, math.tau)) * die_px
        polygon(canvas.pixels, outline + rng.uniform(0, _DRAWN, 2), (rng.uniform(0.02, 0.15),) * 3)
    for _ in range(rng.integers(5)):
        count, at, colour, mixed = pick(rng, (1, 3, 5, 5, 14)), rng.uniform(0, _DRAWN, 2), any_colour(rng), rng.random()
        for spot in at + rng.uniform(-1, 1, (count, 2)) * die_px * math.sqrt(count) * 0.7:
            colour = any_colour(rng) if mixed < 0.25 else colour
            outline = rounded_box((0, 0), die_px, die_px, 1) @ turn(rng.uniform(0, 2)) + spot
            polygon(canvas.pixels, outline - lamp[:2] * die_px * 0.5, (colour * 0.45).tolist())
            polygon(canvas.pixels, outline, colour.tolist())
            x, y = np.clip(spot + rng.normal(0, die_px / 5, (3, 2)), 0, _DRAWN - 1).astype(int).T
            canvas.pixels[y, x] = float(colour.mean() < 0.5)
    return canvas.pixels


def _spots(rng: Rng, reach: float, count: int) -> list[Array]:
    spots: list[Array] = []
    for spot in rng.uniform(-reach, reach, (3 * count, 2)):
        if all(math.dist(spot, other[:2]) > 6 for other in spots):
            spots.append(np.append(spot, 0))
    return spots[:count]


def _outwards(rng: Rng, at: Array) -> float:
    """The heading of an arm that comes from the nearer edge, more or less."""
    return math.atan2(-at[1], -at[0]) + rng.normal(0, 0.7)


def _cup(stage: Stage, rng: Rng, stock: Stock, at: Array, number: int) -> _Label:
    shape, pose = vessels.any_cup(rng), pick(rng, ("down",) * 6 + ("up", "up", "lying", "tipped", "tipped"))
    tip = {"down": 0, "up": math.pi, "lying": math.pi / 2, "tipped": rng.uniform(0.7, 2.9)}[pose]
    axis = rotation(UP, rng.uniform(0, math.tau)) @ (math.sin(tip), 0, -math.cos(tip))
    low = abs(axis[2]) * shape.height / 2 + math.sin(tip) * shape.mouth_radius
    middle = at + UP * (low + 0.05 + (pose == "tipped") * rng.uniform(0, 4))
    area = stage.vessel(shape, middle - axis * shape.height / 2, axis, number)
    if rng.random() < 0.08:
        vessels.handle(stage, rng, shape, middle, axis, number)
    if pose == "tipped" or rng.random() < (0.55 if pose == "down" else 0.3):
        heading, skin, sleeve = _outwards(rng, at), people.any_skin(rng), stock.cloth(rng)
        for hand in range(1 + (rng.random() < 0.15)):
            heading += hand * pick(rng, (-1, 1)) * rng.uniform(0.5, 1.1)
            if hand == 0 and rng.random() < (0.7 if pose == "down" else 0.35):
                axes = people.hand_axes(heading, rng.uniform(-0.35, 0.15), rng.normal(0, 0.2))
                palm = middle + UP * (low + 0.9) + axes @ (-rng.uniform(0, 3.2), rng.normal(0, 0.9), 0)
            else:
                axes = people.hand_axes(heading, rng.normal(0, 0.2), pick(rng, (-1, 1)) * rng.uniform(0.7, 1.6))
                palm = middle + axes @ (-rng.uniform(0.5, 2.5), 0, shape.mouth_radius + 0.7)
            people.arm(stage, rng, palm, axes, rng.uniform(0.2, 0.95), skin, sleeve)
    foot = stage.pixel(at if pose == "down" else middle)
    return _Label(stage.pixel(middle), foot, shape.mouth_radius * stage.die_px, pose == "down", area)


def _solid_scene(rng: Rng, stock: Stock, die_px: float) -> tuple[Array, Array, list[_Label]]:
    stage = Stage(_laid_table(rng, stock, die_px), die_px, rng.triangular(0, 0.4, 0.9), rng.uniform(0, math.tau))
    reach, labels = SIDE / die_px, list[_Label]()
    for at in _spots(rng, reach, int(rng.integers(4, 10))):
        if (kind := rng.random()) < 0.55:
            labels.append(_cup(stage, rng, stock, at, len(labels) + 1))
        elif kind < 0.8:
            vessels.not_a_cup(stage, rng, at)
        else:
            raised = pick(rng, (0, 0, 1)) * rng.uniform(1, 9)
            axes = people.hand_axes(_outwards(rng, at), rng.normal(0, 0.1), rng.normal(0, 0.8 if raised else 0.1))
            curl = rng.uniform(0, 1.3 if raised else 0.3)
            people.arm(stage, rng, at + UP * (1.5 + raised), axes, curl, people.any_skin(rng), stock.cloth(rng))
    if rng.random() < 0.14:
        at, skin = (
            np.append(turn(rng.uniform(0, math.tau)) @ (rng.uniform(0.4, 1.1) * reach, 0), 0),
            people.any_skin(rng),
        )
        colour = hsv(rng.uniform(0.03, 0.13), rng.uniform(0, 0.7), rng.uniform(0.05, 0.8))
        strands = three(1 + clouds(rng, _DRAWN, _DRAWN, 2, 9) * pick(rng, (0, 0.1, 0.25))) * colour
        crown = at + stage.view[2] * 22
        people.head(stage, rng, crown, _outwards(rng, at), skin, pick(rng, (strands, strands, skin)), stock.cloth(rng))
    return stage.lit(rng), stage.owner, labels


def _flat_scene(rng: Rng, stock: Stock, die_px: float) -> tuple[Array, Array, list[_Label]]:
    """As the simulator draws, which also stands for a room lit so evenly that nothing is shaded."""
    picture, owner = to_picture(_laid_table(rng, stock, die_px)), np.zeros((_DRAWN, _DRAWN), np.uint8)
    aim, lamp = rng.uniform(-10, 10, 2), direction(rng.uniform(0, math.tau), 0.5)
    placing = np.column_stack([np.eye(2) * die_px, SIDE - aim * die_px])
    drawn: list[tuple[float, list[figures.Patch], int]] = []
    labels: list[_Label] = []
    for spot in _spots(rng, SIDE / die_px * 0.9, int(rng.integers(4, 9))):
        at, kind, person, heading = spot[:2] + aim, rng.random(), figures.Person.random(rng), _outwards(rng, spot)
        height, left = rng.uniform(1, 7), rng.random() < 0.5
        if kind < 0.65:
            tip = pick(rng, (0, 0, 0, 0, 0, math.pi, math.pi / 2, rng.uniform(0.7, 2.9)))
            middle = np.append(at, figures.CUP_HEIGHT / 2 + (tip > 0) * rng.uniform(0, 3))
            patches = figures.cup(middle, tip, rng.uniform(0, math.tau), vessels.any_cup(rng).outside[0, 0], lamp)
            seen, area = placing @ (*at * figures.zoom_at(middle[2]), 1), cv2.contourArea(patches[0].points)
            foot = seen if tip else placing @ (*at, 1)
            labels.append(_Label(seen, foot, figures.CUP_RADIUS * die_px, tip == 0, int(area * die_px**2)))
            drawn.append((middle[2], patches, len(labels)))
            at, height = at - turn(heading) @ (rng.uniform(1.5, 3), pick(rng, (0, 0, 3))), middle[2] + 2.5
        if kind > 0.96:
            drawn.append((20, figures.head(person, np.append(at * 0.7, 20), heading), ARM))
        elif kind > 0.33:
            pose = rng.uniform(0, 1), float(rng.random() < 0.2)
            drawn.append((height, figures.arm(person, np.append(at, height), heading, left, *pose), ARM))
    for _, patches, number in sorted(drawn, key=lambda each: each[0]):
        figures.paint(picture, patches, placing)
        shape = np.zeros_like(owner)
        figures.paint(shape, patches, placing, 255)
        owner[shape > 127] = number
    return picture.astype(np.float32) / 255, owner, labels


def _targets(owner: Array, labels: list[_Label]) -> Array:
    targets, cell = np.zeros((IGNORED + 1, CELLS, CELLS), np.float32), _DRAWN / CELLS
    for plane, mask in ((cups.ARM, owner == ARM), (cups.CUP, (owner > 0) & (owner < ARM))):
        targets[plane] = cv2.resize(mask.astype(np.float32), (CELLS, CELLS), interpolation=cv2.INTER_AREA)
    showing, (y, x) = np.bincount(owner.ravel(), minlength=ARM), np.indices((CELLS, CELLS)) + 0.5
    for number, label in enumerate(labels, 1):
        away = np.hypot(x - label.middle[0] / cell, y - label.middle[1] / cell)
        if showing[number] <= _LEAST_SHOWING * label.area or away.min() > 0.71:
            targets[IGNORED][away < 1.5] = showing[number] > 0
            continue
        heat, near = np.exp((away.min() ** 2 - away**2) / 1.6), away < 1.6
        targets[cups.MIDDLE] = np.maximum(targets[cups.MIDDLE], heat)
        targets[NEAR][near], targets[cups.DOWN][near] = heat[near], label.down
        targets[cups.FOOT_X][near] = label.foot[0] / cell - x[near]
        targets[cups.FOOT_Y][near] = label.foot[1] / cell - y[near]
        targets[cups.RADIUS][near] = math.log(label.radius / (2 * cups.DIE_PX * cups.USUAL_RADIUS))
    return targets.astype(np.float16)


def draw_scene(rng: Rng, stock: Stock) -> tuple[Picture, Array]:
    """A picture as the network is given it, and its targets."""
    die_px = 2 * cups.DIE_PX * log_uniform(rng, 0.8, 1.25)
    pixels, owner, labels = (_flat_scene if rng.random() < 0.12 else _solid_scene)(rng, stock, die_px)
    pixels, raised = (cv2.resize(each.astype(np.float32), (SIDE, SIDE)) for each in (pixels, owner > 0))
    if rng.random() < 0.2:
        length, angle = rng.uniform(2, 7), rng.uniform(0, math.pi)
        moving = three(np.minimum(1, 2 * smear(raised, length, angle)) * (clouds(rng, SIDE, SIDE, 60) > 0))
        pixels = pixels + (smear(pixels, length, angle) - pixels) * moving
    pixels = blur(random_lighting(rng, pixels) if rng.random() < 0.5 else pixels, rng.uniform(0, 0.6))
    noise = rng.standard_normal(pixels.shape, np.float32) * log_uniform(rng, 0.002, 0.015)
    return cups.levelled(to_picture(pixels + noise)), _targets(owner, labels)
