"""How a die looked to the reader, kept so that it can be compared with other dice. It is never stored with a game."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tabletop.arrays import Array

EMBLEM = 7
"""The kind of face that follows one to six pips."""

_ROUND_AND_THE_SAME = 0.96
"""A round emblem has no outline to go by."""

RINGS, SPOKES = 7, 32
_ANGLES = np.arange(SPOKES) * math.tau / SPOKES
_CIRCLE = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_RADII = np.linspace(0.05, 0.42, RINGS)
_SHARES = np.repeat(_RADII / _RADII.sum() / SPOKES, SPOKES).astype(np.float32)  # of the face's area
_WEIGHTS = np.sqrt(_SHARES)
_NUDGES = np.hstack([np.zeros((2, 1)), 0.035 * _CIRCLE[:, ::4]])
_CENTRED = _CIRCLE[:, None, None] * _RADII[:, None]
_RINGS = np.hstack([_NUDGES[:, :, None, None] + _CENTRED, _CENTRED * 0.94, _CENTRED * 1.06])


def _shadings() -> Array:
    """Orthonormal columns that span a face's slope of light, and the darkening of its rim all round or to one side."""
    (x, y), radius = _CENTRED.reshape(2, -1), np.repeat(_RADII, SPOKES)
    shapes = np.array([radius**0, x, y, radius**4, x * radius**4, y * radius**4])
    return np.asarray(np.linalg.qr((shapes * _WEIGHTS).T)[0], np.float32)


def _turnings() -> Array:
    """From the real and imaginary parts of a spectrum round the rings, its value at twice as many turns as spokes."""
    waves = np.eye(SPOKES // 2 + 1)
    parts = np.stack([waves, 1j * waves], 1).reshape(-1, len(waves))
    return np.asarray(np.fft.irfft(parts, 2 * SPOKES) * 2, np.float32)


_SHADINGS, _TURNINGS = _shadings(), _turnings()


@dataclass(frozen=True, eq=False)
class Look:
    kinds: Array
    """The chances of one to six pips and of an emblem, by the networks alone."""
    real: float
    """The chance that it is a die, by this picture alone."""
    clear: float
    """The chance that it lies flat, still and uncovered."""
    crop: Array
    place: Array
    """The top face's middle (x, y) and its edge, in the crop."""

    @cached_property
    def kind(self) -> int:
        return int(self.kinds.argmax()) + 1

    @cached_property
    def pattern(self) -> Array:
        """Where the ink lies, on rings round the face's middle.

        Light and colour are taken out, so one design gives one pattern on any die, or else its negative.
        """
        return np.asarray(self._patterns(_RINGS[:, :1])[0])

    def likeness(self, patterns: Array) -> Array:
        """To each of `patterns`, at the best turn of the die: 1 for the same design, and less for another."""
        return _best_match(self._whole, patterns)

    def likeness_within_a_make(self, patterns: Array) -> Array:
        """As `likeness`, without the shading that all the faces of one make share, which can outweigh faint pips."""
        return _best_match(self._unshaded, _unshaded(patterns))

    def likeness_of_design(self, patterns: Array) -> Array:
        """As `likeness`, and mostly by the outline, since any two small emblems are much alike all round."""
        whole, outline = self.likeness(patterns), _best_match(self._outlines, _outlines(patterns))
        return np.where(whole >= _ROUND_AND_THE_SAME, whole, (whole + 2 * outline) / 3)

    @cached_property
    def _whole(self) -> Array:
        return _spectra(self._nearby)

    @cached_property
    def _unshaded(self) -> Array:
        return _spectra(_unshaded(self._nearby))

    @cached_property
    def _outlines(self) -> Array:
        return _spectra(_outlines(self._nearby))

    @cached_property
    def _nearby(self) -> Array:
        """The patterns round the middle, round points beside it and at other sizes, since none is exact."""
        return self._patterns(_RINGS)

    def _patterns(self, rings: Array) -> Array:
        x, y = (rings.reshape(2, -1, SPOKES) * self.place[2] + self.place[:2, None, None]).astype(np.float32)
        smooth = cv2.GaussianBlur(self.crop, (3, 3), 0.5).astype(np.float32)
        colours = cv2.remap(smooth, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(-1, 3)
        towards_ink = cv2.PCACompute(colours[: RINGS * SPOKES], np.empty(0), maxComponents=1)[1][0]
        ink = (colours @ towards_ink).reshape(-1, RINGS * SPOKES)
        ink = (ink - ink @ _SHARES[:, None]) * _WEIGHTS
        return _of_unit_length(ink)


def _of_unit_length(ink: Array) -> Array:
    ink = ink.reshape(-1, RINGS * SPOKES)
    return np.asarray(ink / (np.sqrt(np.einsum("ij,ij->i", ink, ink))[:, None] + 1e-6)).reshape(-1, RINGS, SPOKES)


def _unshaded(patterns: Array) -> Array:
    ink = patterns.reshape(len(patterns), -1)
    return _of_unit_length(ink - ink @ _SHADINGS @ _SHADINGS.T)


def _outlines(patterns: Array) -> Array:
    ink = _unshaded(patterns)
    return _of_unit_length(ink - ink.mean(2, keepdims=True))


def _spectra(patterns: Array) -> Array:
    """By wave, pattern and ring."""
    return np.ascontiguousarray(np.fft.rfft(patterns).transpose(2, 0, 1))


def _best_match(nearby: Array, patterns: Array) -> Array:
    """`nearby` are spectra."""
    products = _spectra(patterns) @ nearby.conj().swapaxes(1, 2)
    parts = np.ascontiguousarray(products.reshape(len(products), -1).T, np.complex64).view(np.float32)
    return np.asarray(np.abs(parts @ _TURNINGS).reshape(len(patterns), -1).max(1))


def body_colours(crops: Array, places: Array) -> Array:
    """In CIE Lab. Pips and emblems leave most of a face's rim bare, so its median is the body."""
    rims = places[:, :2, None] + np.hstack([_CIRCLE * 0.4, _CIRCLE * 0.34]) * places[:, 2, None, None]
    x, y = np.rint(rims).astype(np.intp).clip(0, crops.shape[1] - 1).swapaxes(0, 1)
    bodies = np.sort(crops[np.arange(len(crops))[:, None], y, x], axis=1)[:, SPOKES]
    return np.asarray(cv2.cvtColor(bodies[None].astype(np.float32) / 255, cv2.COLOR_BGR2Lab)[0])
