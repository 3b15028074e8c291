"""From where a picture sees the table.

One cube from low down looks much like one from above, with a side in place of its top. But the tops of a picture's
dice all face one way, and their sides do not. A camera that is held low is also nearly always upright.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tabletop.arrays import Array
from tabletop.vision import faces, leans
from tabletop.vision.runtime import sigmoid, softmax

_LOW, _USUALLY_LOW = math.radians(38), math.radians(33)
"""A picture is from low down if some die is seen at the one slant, or its dice on average at the other."""
_SIDE_LOOKS_LIKE_A_TOP = math.radians(47)
_GRAZING, _UNREADABLE, _SOFTNESS = math.radians(76), math.radians(79), math.radians(0.7)
LOW_SHARE = 0.2
"""Of photographs."""

_TABLE_LEVEL = 0.03
"""How much rarer a view is from which no top can be read."""

_FOCAL_LENGTHS, _FOCAL_SHARES = np.array([0.5, 0.8, 1.3, 4]), np.array([0.1, 0.45, 0.25, 0.2])
"""In a picture's longer sides. A long one also stands for a picture that was cropped."""
_SHARPNESS = 1.6
"""The network is taught to leave each side some chance of being the top, and this takes part of that back."""
_SPREAD = 0.6  # steps of the grid
_ODD_DIE = 0.003
"""The chance that a die's lean says nothing of the view: it is cocked, covered or misjudged."""
_WORST_FIT = 0.02


def _normals(lean: Array) -> Array:
    """Unit vectors, with z towards the camera."""
    angle = np.linalg.norm(lean, axis=-1, keepdims=True)
    return np.concatenate([lean * np.sinc(angle / math.pi), np.cos(angle)], -1)


def _shares() -> tuple[Array, Array]:
    """How common each lean is, from above and from low down."""
    tilt, from_up = np.linalg.norm(leans.GRID, axis=1), np.arctan2(leans.GRID[:, 0], -leans.GRID[:, 1])
    above = np.exp(-0.5 * (tilt / math.radians(20)) ** 2) * (tilt < _SIDE_LOOKS_LIKE_A_TOP)
    low = (np.exp(-0.5 * (from_up / math.radians(9)) ** 2) + 0.0003) * (tilt > math.radians(28))
    return above / above.sum(), low / low.sum()


_FROM_ABOVE, _FROM_LOW = _shares()
_VERTICALS = np.tile(_normals(leans.GRID), (len(_FOCAL_LENGTHS), 1))


def _leans_at(verticals: Array, focals: Array, offsets: Array) -> Array:
    """For each camera, the lean of a top face at each offset from the picture's middle."""
    towards = verticals[:, None, :2] * focals[:, None, None] + offsets * verticals[:, None, 2:]
    heights = (verticals[:, 2] * focals)[:, None] - verticals[:, :2] @ offsets.T
    angles = np.arccos((heights / np.sqrt(focals[:, None] ** 2 + (offsets**2).sum(1))).clip(-1, 1))
    return np.asarray(towards * (angles / (np.hypot(towards[..., 0], towards[..., 1]) + 1e-9))[..., None])


@dataclass(frozen=True)
class Camera:
    vertical: Array
    """The table's unit normal, in the picture's axes with z towards the camera."""
    focal_px: float
    middle: Array

    def leans(self, places: Array) -> Array:
        return np.asarray(_leans_at(self.vertical[None], np.array([self.focal_px]), places - self.middle)[0])

    def slants(self, places: Array) -> Array:
        return np.asarray(np.linalg.norm(self.leans(places), axis=1))


@dataclass(frozen=True)
class View:
    camera: Camera | None = None
    """None where every die is seen from above."""
    doubt: float = 0
    """The chance of another view, in which the tops are other faces."""
    evidence: float = 0
    """How far the dice alone speak for a camera that is held low, as the logarithm of a ratio."""

    def doubt_at(self, slant: float) -> float:
        return 1 - (1 - self.doubt) * (0.5 + 0.5 * math.tanh((_UNREADABLE - slant) / _SOFTNESS / 2))


def _chances(outputs: Array, odd: float = _ODD_DIE) -> Array:
    """For each die, a square of the grid that holds the chance of each lean."""
    side = 2 * leans.REACH + 1
    squares = np.zeros((len(outputs), side * side), np.float32)
    squares[:, leans.ON_GRID] = softmax(outputs[:, leans.LOGITS] * _SHARPNESS)
    blurred = np.array([cv2.GaussianBlur(square.reshape(side, side), (5, 5), _SPREAD) for square in squares])
    telling = sigmoid(outputs[:, faces.IS_DIE, None, None]) * (1 - odd)
    return np.asarray(blurred * telling + (1 - telling) / len(leans.GRID), np.float32)


def fit_of_lean(outputs: Array, lean: Array) -> float:
    """From one row of the view network's outputs: the log of how much likelier than any other this lean is."""
    x, y = (lean / leans.STEP + leans.REACH).tolist()
    return math.log(cv2.getRectSubPix(_chances(outputs[None], _WORST_FIT)[0], (1, 1), (x, y))[0, 0] * len(leans.GRID))


def judge_view(outputs: Array, places: Array, size: tuple[int, int], low_share: float, cropped: bool) -> View:
    """From the view network's outputs for the dice at `places`, in a picture of this width and height."""
    middle, chances = np.array(size) / 2, _chances(outputs)
    used = slice(-len(leans.GRID), None) if cropped else slice(None)
    verticals, focals = _VERTICALS[used], np.repeat(_FOCAL_LENGTHS * max(size), len(leans.GRID))[used]
    expected = _leans_at(verticals, focals, places - middle)
    on_grid = (expected / leans.STEP + leans.REACH).astype(np.float32).transpose(1, 0, 2)
    fit = sum(
        np.log(cv2.remap(square, at[None], np.empty(0), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)[0])
        for square, at in zip(chances, on_grid, strict=True)
    )
    # The last hypothesis is that no one camera explains the dice, but each is seen from somewhere above.
    untidy = np.log(chances.reshape(len(chances), -1)[:, leans.ON_GRID] @ _FROM_ABOVE).sum()
    likelihoods = softmax(np.append(fit, untidy).astype(float))
    lenses = np.ones(1) if cropped else _FOCAL_SHARES
    above = np.append(np.outer(lenses, _FROM_ABOVE) / 2, 0.5) * likelihoods
    expected = np.vstack([expected, np.zeros_like(expected[:1])])
    slants = np.hypot(expected[..., 0], expected[..., 1])
    usual = slants.mean(1)
    low = np.append(np.outer(lenses, _FROM_LOW), 0) * likelihoods * np.where(usual > _GRAZING, _TABLE_LEVEL, 1)
    evidence = math.log((low.sum() + 1e-30) / (above.sum() + 1e-30))
    posterior = above * (1 - low_share) + low * low_share
    posterior /= posterior.sum()

    is_low = ((slants.max(1) > _LOW) | (usual > _USUALLY_LOW)) & np.append(
        verticals[:, 2] < math.cos(math.radians(20)), False
    )
    if posterior[is_low].sum() < 0.5:
        return View(None, float(posterior[usual > _SIDE_LOOKS_LIKE_A_TOP].sum()), evidence)
    apart = np.linalg.norm(expected - expected[(posterior * is_low).argmax()], axis=2).mean(1)
    near = (posterior * (apart < math.radians(25)))[:-1]
    vertical, focal = near @ verticals, math.exp(near @ np.log(focals) / near.sum())
    camera = Camera(vertical / np.linalg.norm(vertical), focal, middle)
    return View(camera, float(posterior[apart > _SIDE_LOOKS_LIKE_A_TOP].sum()), evidence)
