"""One die, textured and lit: what it is made of and how it looks in a pose."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.sim import emblems
from tabletop.sim.paint import Rng, any_colour, clouds, hsv, ink_for, luma, pick
from tabletop.sim.poses import SHAPES, Pose

BLANK, EMBLEM = 0, 7

_LAYOUTS = ("", "4", "08", "048", "0268", "02468", "012678", "")
_PIPS = np.array([[str(cell) in layout for cell in range(9)] for layout in _LAYOUTS], np.float32).ravel()
_DIAGONAL = math.sqrt(0.5)
_MIDDLE_PIP = np.array([0, 1, 0, 1, 0, 1, 0, 0], np.float32)
_MIDDLE_ROW = np.array([0, 0, 0, 0, 0, 0, 0.5, 0], np.float32)


@dataclass(frozen=True)
class Style:
    """A make of die. Lengths are in half-edges."""

    body: Array
    pip: Array
    shape: int = 5
    pip_radius: float = 0.18
    spacing: float = 0.48
    six_spacing: tuple[float, float] = (0.46, 0.52)
    one_radius: float = 0.2
    straight_two: float = 0
    """If not 0, the two's pips lie this far from the middle along an edge's direction, as on many Asian dice."""
    crater: float = 0
    """How much lighter the bare rim of a large single pip is."""
    accent: Array | None = None
    accented: tuple[int, ...] = ()
    """The faces whose pips take the accent colour."""
    pip_depth: float = 0.5
    pip_ring: float = 0
    pip_glare: float = 0
    """How far the lamp washes out the half of a pip that faces it."""
    pip_glint: float = 0
    """How bright the lamp's image in each pip is."""
    polish: float = 0
    """How much of the room the rounded edges mirror."""
    gloss: float = 0.3
    shine: float = 30
    vein: Array | None = None
    vein_pattern: Array | None = None
    milkiness: float = 0
    """How much darker the corners are, where light escapes from pale plastic."""
    translucence: float = 0
    glassy: bool = False
    """Clear enough that the pips of the sides show through too."""
    caustics: float = 0
    """How brightly, in the body's tint, the bottom's pips and the light gathered inside show through clear glass."""
    emblem: Array | None = None
    emblem_inks: tuple[Array, Array] | None = None
    """Further colours, for an emblem printed in several."""
    emblem_reach: float = 0.72
    imprint: Array | None = None
    """Fine print between the pips of the even faces."""
    numbered: bool = False
    """Whether every face bears the emblem, as a doubling cube's bear numerals."""


@dataclass(frozen=True)
class Light:
    """Directions are unit vectors in the picture's axes, z towards the camera."""

    key: Array
    fill: Array
    ambient: float = 0.55
    sheen: float = 0
    """How much of a lamp is mirrored in the top faces."""


def random_style(rng: Rng, body: Array | None = None) -> Style:
    finish = rng.random()
    wooden, marbled, translucent = finish < 0.07, 0.07 <= finish < 0.22, 0.22 <= finish < 0.42
    if body is None:
        body = any_colour(rng)
        if wooden:
            body = hsv(rng.uniform(0.05, 0.12), rng.uniform(0.25, 0.7), rng.uniform(0.35, 0.95))
        elif translucent:
            body = hsv(rng.random(), rng.uniform(0.5, 1), rng.uniform(0.2, 0.85))
        elif rng.random() < 0.2:
            body = hsv(rng.uniform(0.08, 0.18), rng.uniform(0, 0.3), rng.uniform(0.8, 1))
    pip = hsv(0.12, rng.uniform(0, 0.2), rng.uniform(0.75, 1)) if translucent and luma(body) < 0.55 else None
    shape = int(rng.integers(len(SHAPES)))
    radius = rng.uniform(0.125, 0.265)
    spacing = rng.uniform(max(0.3, radius * 1.5), 0.62 if shape < 3 else 0.53)
    eastern = luma(body) > 0.55 and rng.random() < 0.35
    six = (max(spacing * rng.uniform(0.8, 1.03), radius * 1.3), max(spacing * rng.uniform(1, 1.12), radius * 2.08))
    if rng.random() < 0.6:  # on many dice the six's columns are as close as its rows
        down = rng.uniform(max(0.45, radius * 2.1), 0.66)
        six = (max(down * rng.uniform(0.45, 0.72), radius * 1.12), down)
    pattern = None
    if wooden or marbled:
        waves = clouds(rng, 64, 64, rng.uniform(1.5, 4) if wooden else rng.uniform(3, 22), 8 if wooden else 1.5)
        pattern = np.clip(0.35 + 0.4 * np.sin(waves * rng.uniform(0.8, 3)), 0, 1) * rng.uniform(0.3, 1)
    return Style(
        body=body,
        pip=ink_for(rng, body) if pip is None else pip,
        shape=shape,
        pip_radius=radius,
        spacing=spacing,
        six_spacing=six,
        one_radius=rng.uniform(0.25, 0.52) if eastern or rng.random() < 0.12 else radius * rng.uniform(1, 1.2),
        straight_two=radius * rng.uniform(1.15, 2.3) if rng.random() < (0.7 if eastern else 0.2) else 0,
        crater=rng.uniform(-0.4, 0.9) if rng.random() < (0.5 if eastern else 0.2) else 0,
        accent=hsv(rng.uniform(-0.03, 0.03), rng.uniform(0.65, 1), rng.uniform(0.5, 0.95)) if eastern else None,
        accented=pick(rng, ((1,), (1, 4), (1, 4))) if eastern else (),
        pip_depth=pick(rng, (0, 0.3, 0.6, 0.9)),
        pip_ring=rng.uniform(0.35, 0.6) if rng.random() < 0.03 else 0,
        pip_glare=rng.uniform(0.2, 0.75) if rng.random() < 0.25 else 0,
        polish=rng.uniform(0.2, 0.9) if rng.random() < 0.25 and not wooden else 0,
        gloss=rng.uniform(0, 0.15) if wooden else rng.uniform(0, 1) ** 1.5,
        shine=pick(rng, (8, 20, 50, 120)),
        vein=body * 0.6 if wooden else pick(rng, (body * 0.3, body * 0.6 + 0.3, (body + any_colour(rng)) / 2)),
        vein_pattern=pattern,
        milkiness=rng.uniform(0.1, 0.5) if luma(body) > 0.55 and rng.random() < 0.3 else 0,
        translucence=rng.uniform(0.3, 1) if translucent else 0,
        glassy=translucent and rng.random() < 0.4,
        emblem=emblems.emblem(rng),
        emblem_inks=(any_colour(rng), any_colour(rng)) if rng.random() < 0.15 else None,
        emblem_reach=rng.uniform(0.55, 0.88),
    )


def _sample(texture: Array, x: Array, y: Array, border: int) -> Array:
    samples = cv2.remap(texture, x[None].astype(np.float32), y[None].astype(np.float32), 1, borderMode=border)
    return np.asarray(samples[0])


def _pips(style: Style, faces: Array, u: Array, v: Array, softness: float) -> tuple[Array, Array, Array]:
    """How much of each pixel is pip, and its offset from the pip's middle in radii."""
    across, down, radius = np.full((3, 8), [[style.spacing], [style.spacing], [style.pip_radius]], np.float32)
    across[6], down[6], radius[1] = *style.six_spacing, style.one_radius
    across[1] = down[1] = 9  # a large single pip spills out of its cell
    if style.straight_two:
        across[2] = down[2] = style.straight_two * _DIAGONAL
        u, v = np.where(faces == 2, ((u + v) * _DIAGONAL, (v - u) * _DIAGONAL), (u, v))
    step_u, step_v, size = across[faces], down[faces], radius[faces]
    outer = np.abs(u) + np.abs(v) > (across * _MIDDLE_PIP)[faces]
    column, row = np.sign(u) * outer, np.sign(v) * (outer & (np.abs(v) > (down * _MIDDLE_ROW)[faces]))
    du, dv = (u - column * step_u) / size, (v - row * step_v) / size
    reach = np.sqrt(du * du + dv * dv)
    cover = (
        np.clip((1 - reach) * size / softness + 0.5, 0, 1) * _PIPS[faces * 9 + (column * 3 + row + 4).astype(np.intp)]
    )
    if style.pip_ring:
        cover *= np.clip((reach - style.pip_ring) * size / softness + 0.5, 0, 1)
    return cover, du, dv


def _lit_inside(rng: Rng, style: Style, pose: Pose, behind: Array, u: Array, v: Array) -> Array:
    shift, shrink = rng.normal(0, 0.17, 2).astype(np.float32), rng.uniform(1.02, 1.25)
    lit = _pips(style, behind, u * shrink + shift[0], v * shrink + shift[1], 0.1)[0] * rng.uniform(0.2, 0.9)
    for _ in range(rng.integers(1, 4)):
        (gu, gv), (wide, long) = rng.uniform(-1, 1, 2), rng.uniform(0.12, 0.5, 2)
        lit += np.exp(-((((u - gu) / wide) ** 2 + ((v - gv) / long) ** 2) ** 2)) * rng.uniform(0.3, 1.2)
    edges = (np.abs(pose.normal).max(0) < 0.97) * rng.uniform(0, 0.7)
    return np.asarray(np.minimum(lit + edges, 1.1) * style.caustics, np.float32)


def _body(rng: Rng, style: Style, pose: Pose, faces: Array, u: Array, v: Array) -> Array:
    colour = np.repeat(style.body[:, None], len(u), 1)
    if style.vein is not None and style.vein_pattern is not None:
        x, y = rng.standard_normal((2, 3)).astype(np.float32) @ pose.point * 12 + rng.uniform(0, 64, (2, 1))
        colour += (style.vein - style.body)[:, None] * _sample(style.vein_pattern, x, y, cv2.BORDER_REFLECT)
    if style.milkiness:
        colour *= 1 - style.milkiness * np.clip((pose.point * pose.point).sum(0) - 1.3, 0, 1)
    if style.translucence:
        # The far faces' pips show through, displaced, beside bright and dark internal reflections.
        shift, shrink = rng.normal(0, 0.22, 2).astype(np.float32), rng.uniform(1, 1.3)
        behind = np.clip(7 - faces, 1, 6)
        ghost, _, _ = _pips(style, behind, u * shrink + shift[0], v * shrink + shift[1], rng.uniform(0.08, 0.3))
        x, y = rng.normal(0, 1.8, (2, 3)).astype(np.float32) @ pose.point
        rim = np.clip(np.maximum(np.abs(u), np.abs(v)) * 4 - 2.6, 0, 1)
        glow = 0.4 * np.sin(x + rng.uniform(0, 6)) * np.cos(y) + rim * rng.uniform(-0.5, 0.7)
        colour *= 1 + style.translucence * glow
        colour += (style.body * 0.55 + 0.1)[:, None] * ghost * (style.translucence * rng.uniform(-0.45, 1))
    if style.translucence and style.glassy:
        tinted = style.body / style.body.max() * 0.8 + 0.08
        colour *= rng.uniform(0.35, 1)
        for _ in range(2):  # the sides' pips, mirrored inside and squeezed against an edge
            along, across = pick(rng, ((u, v), (v, u), (u, -v), (v, -u)))
            squeezed = (across - rng.uniform(0.4, 0.8)) * rng.uniform(1.5, 3)
            ghost, _, _ = _pips(style, np.full_like(faces, rng.integers(2, 7)), along, squeezed, 0.2)
            colour += (tinted[:, None] - colour) * (ghost * rng.uniform(0.1, 0.7))
        if style.caustics:
            colour += (tinted[:, None] - colour) * _lit_inside(rng, style, pose, behind, u, v)
    return colour


def _side_faces(rng: Rng, top: int, emblem_face: int | None) -> list[int]:
    if top == BLANK:
        return [BLANK, BLANK]
    value = (emblem_face or 1) if top == EMBLEM else top
    pairs = [low for low in (1, 2, 3) if low not in (value, 7 - value)]
    sides = [pick(rng, (low, 7 - low)) for low in pairs[:: pick(rng, (1, -1))]]
    return [EMBLEM if side == emblem_face else side for side in sides]


def draw_die(
    rng: Rng, style: Style, pose: Pose, light: Light, top: int, emblem_face: int | None = None
) -> tuple[Array, Array]:
    """A premultiplied BGRA sprite, and how much of each of its pixels is the top face's ink.

    `light` is in the sprite's axes; `emblem_face` is the face the emblem replaces.
    """
    sides = [EMBLEM, EMBLEM] if style.numbered else _side_faces(rng, top, emblem_face)
    faces = np.array([*sides, top])[pose.axis]
    u, v = pick(rng, ((pose.u, pose.v), (pose.v, -pose.u)))
    along_u, along_v = (pose.along_u, pose.along_v) if u is pose.u else (pose.along_v, -pose.along_u)
    cover, du, dv = _pips(style, faces, u, v, 3.6 / pose.side)
    dent = cover * style.pip_depth
    normal = pose.normal - along_u * (du * dent) - along_v * (dv * dent)
    normal /= np.sqrt((normal * normal).sum(0))

    inks = np.repeat(style.pip[:, None], 8, 1)
    if style.accent is not None:
        inks[:, [*style.accented, EMBLEM]] = style.accent[:, None]
    ink = inks.take(faces, 1)
    if style.emblem is not None and (faces == EMBLEM).any():
        zoom = emblems.SIDE / 2 / style.emblem_reach * pick(rng, (1, -1))
        glyph = _sample(style.emblem, u * zoom + emblems.SIDE / 2, v * zoom + emblems.SIDE / 2, cv2.BORDER_CONSTANT)
        cover = np.where(faces == EMBLEM, glyph, cover)
        for extra, patch in zip(style.emblem_inks or (), (u + v > 0.25, u - v > 0.35), strict=False):
            ink[:, patch & (faces == EMBLEM)] = extra[:, None]
    if style.pip_depth:  # the rim of a drilled pip shades the side of it that is towards the lamp
        lamp = light.key @ pose.to_camera
        towards = (lamp @ along_u) * du + (lamp @ along_v) * dv
        ink *= 1 - np.clip(towards * 3 - rng.uniform(0, 1.2), 0, 1) * dent * rng.uniform(0, 0.6)
        lit = np.clip(-towards * 4 - rng.uniform(0, 0.8), 0, 1) * (faces != EMBLEM)
        ink += (1 - ink) * (lit * style.pip_glare)
    if style.pip_glint:
        (at_u, at_v), wide = light.key[:2] * -0.6, rng.uniform(0.25, 0.5)
        glint = np.exp(-((du - at_u) ** 2 + (dv - at_v) ** 2) / wide**2) * (faces != EMBLEM)
        ink += (1 - ink) * np.minimum(glint * style.pip_glint * 1.4, 1)
    colour = _body(rng, style, pose, faces, u, v)
    if style.imprint is not None:
        letters = _sample(style.imprint, (v + 1) * emblems.SIDE / 2, (u + 1) * emblems.SIDE / 2, cv2.BORDER_CONSTANT)
        colour += (style.pip[:, None] - colour) * (letters * (faces % 2 == 0) * 0.8)
    if style.crater:
        rim = np.clip((min(0.8, style.one_radius * rng.uniform(1.3, 1.8)) - np.sqrt(u * u + v * v)) * 14, 0, 1) * (
            faces == 1
        )
        colour += (float(style.crater > 0) - colour) * (rim * abs(style.crater))
    wear = rng.uniform(0.88, 1)
    colour += (ink - colour) * (cover * wear)

    key, fill, eye = light.key @ pose.to_camera, light.fill @ pose.to_camera, pose.to_camera[2]
    direct = 0.75 * np.maximum(key @ normal, 0) + 0.25 * np.maximum(fill @ normal, 0)
    on_top = 0.75 * max(key[2], 0.3) + 0.25 * max(fill[2], 0.3)
    shade = light.ambient + (1 - light.ambient) * np.minimum(direct / on_top, 1.35)
    colour *= shade * (1 + (pose.point[2] - 1) * rng.uniform(0, 0.22))

    mirrored = np.zeros_like(u)
    for lamp, power in ((key, 1.0), (fill, 0.5)):
        halfway = (lamp + eye) / np.linalg.norm(lamp + eye)
        mirrored += power * np.exp((halfway @ normal - 1) * style.shine)
    if style.polish:
        x, y = rng.normal(0, 4, (2, 3)).astype(np.float32) @ pose.normal + rng.uniform(0, 6, (2, 1)).astype(np.float32)
        mirrored += np.clip(np.sin(x) * np.sin(y) * 4 - 2, 0, 1) * style.polish * (abs(pose.normal).max(0) < 0.99)
    flat = (pose.normal[2] > 0.98) & (dent < 0.1)
    sheen = light.sheen * np.clip(rng.uniform(0.3, 1) + rng.normal(0, 0.35) * u + rng.normal(0, 0.35) * v, 0, 1.3)
    mirrored = np.where(flat, np.minimum(mirrored * style.gloss, 0.12) + sheen, mirrored * style.gloss)
    if rng.random() < style.gloss * 0.25:  # a glint, or a lamp's image in a face that is not quite flat
        (gu, gv), wide, long = rng.uniform(-0.8, 0.8, 2), rng.uniform(0.04, 0.1), rng.uniform(0.05, 0.5)
        mirrored += (
            np.exp(-(((u - gu) / wide) ** 2) - ((v - gv) / long) ** 2) * (pose.axis == 2) * rng.uniform(0.3, 0.9)
        )
    if rng.random() < style.translucence * 0.5:  # sparkles from inside, smaller than pips and mostly by the rim
        for _ in range(rng.integers(1, 5)):
            gu, gv = rng.permutation([rng.uniform(0.6, 0.95) * pick(rng, (1, -1)), rng.uniform(-0.95, 0.95)])
            wide, long = rng.uniform(0.25, 0.7, 2) * style.pip_radius
            mirrored += np.exp(-(((u - gu) / wide) ** 2) - ((v - gv) / long) ** 2) * rng.uniform(0.4, 1.1)
    colour += (1.1 - colour) * np.minimum(mirrored, 1)

    alpha = pose.alpha * (1 - style.translucence * rng.uniform(0, 0.35) * (1 - cover))
    planes = np.zeros((5, pose.side**2), np.float32)
    for plane, values in zip(planes, (*(colour * alpha), alpha, cover * (pose.axis == 2)), strict=True):
        plane[pose.pixels] = values
    *channels, inked = planes.reshape(5, pose.side, pose.side)
    return cv2.merge(channels), inked


def direction(azimuth: float, from_above: float) -> Array:
    level = math.sin(from_above)
    return np.array([math.cos(azimuth) * level, math.sin(azimuth) * level, math.cos(from_above)], np.float32)


def random_light(rng: Rng) -> Light:
    key, fill = (direction(rng.uniform(0, math.tau), rng.uniform(0.05, 1.1)) for _ in range(2))
    return Light(key, fill, rng.uniform(0.25, 0.85), rng.uniform(0.1, 0.55) if rng.random() < 0.15 else 0)
