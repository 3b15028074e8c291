"""What any room's light and any camera may do to a scene."""

from __future__ import annotations

import math

import cv2
import numpy as np

from tabletop.arrays import Array, Picture
from tabletop.sim.optics import smear, to_picture
from tabletop.sim.paint import Rng, blur, clouds, disc, log_uniform, polygon, three, tint


def random_lighting(rng: Rng, pixels: Array) -> Array:
    """Uneven and coloured light, hard shadows, and glare."""
    height, width = pixels.shape[:2]
    light = np.exp(clouds(rng, height, width, rng.uniform(90, 260)) * rng.uniform(0, 0.25))
    if rng.random() < 0.25:
        shadow = np.zeros((height, width), np.uint8)
        polygon(shadow, rng.uniform(-0.4, 1.4, (4, 2)) * (width, height), (255,))
        light *= 1 - blur(shadow, log_uniform(rng, 0.7, 14)) * np.float32(rng.uniform(0.25, 0.72) / 255)
    warmth = rng.normal(0.03, 0.13)
    exposure = log_uniform(rng, 0.2, 0.7) if rng.random() < 0.2 else log_uniform(rng, 0.7, 1.4)
    pixels = pixels * tint(light, np.exp([-1.3 * warmth, rng.normal(0, 0.04), warmth]) * exposure)
    pixels *= min(1, rng.uniform(1, 1.45) / max(float(pixels[::4, ::4].max()), 0.1))  # as auto-exposure would
    if rng.random() < 0.18:  # exposed for a dark table, which burns out pale dice
        pixels *= np.clip(rng.uniform(0.2, 0.45) / max(float(np.median(pixels[::8, ::8])), 0.01), 1, 2.2)
    if rng.random() < 0.15:
        glare = np.zeros((height, width), np.uint8)
        disc(glare, rng.random(2) * (width, height), rng.uniform(15, 90), (255,))
        pixels += (1 - pixels) * three(blur(glare, rng.uniform(8, 30)) * np.float32(rng.uniform(0.2, 0.6) / 255))
    return pixels


def random_camera(rng: Rng, pixels: Array, die_px: float) -> Picture:
    """Blur, few pixels, noise and sharpening, never so much that a person could not read a die of `die_px`."""
    height, width = pixels.shape[:2]
    softness = rng.random()
    if softness < 0.3:
        shrink = min(1, rng.uniform(17, 30) / die_px)
        pixels = cv2.resize(blur(pixels, 0.42 / shrink), None, fx=shrink, fy=shrink)
    elif softness < 0.62:
        pixels = blur(pixels, die_px * rng.uniform(0.01, 0.048))
    elif softness < 0.7:
        pixels = smear(pixels, die_px * rng.uniform(0.06, 0.17), rng.uniform(0, math.pi))
    if rng.random() < 0.2:
        pixels = pixels + blur(np.maximum(pixels - 0.7, 0), rng.uniform(1, 3)) * rng.uniform(0.2, 0.9)  # bloom
    if rng.random() < 0.3:  # a phone's contrast curve
        clipped = pixels.clip(0, 1)
        pixels = pixels + clipped * (1 - clipped) * (2 * clipped - 0.8) * rng.uniform(0.3, 1)
    level = log_uniform(rng, 0.003, 0.045) * math.sqrt(max(float(pixels[::8, ::8].mean()), 0.02) * 2)
    pixels = pixels + three(rng.standard_normal(pixels.shape[:2], np.float32) * level)
    if rng.random() < 0.3:
        pixels = pixels + (pixels - blur(pixels, rng.uniform(0.8, 2))) * rng.uniform(0.3, 1.4)
    return cv2.resize(to_picture(pixels), (width, height))
