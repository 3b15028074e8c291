"""A picture with its dice ringed and numbered."""

from __future__ import annotations

from collections.abc import Iterable

import cv2

from tabletop.arrays import Picture
from tabletop.vision.die import Die

_SURE, _UNSURE, _BLACK = (90, 230, 70), (0, 170, 255), (0, 0, 0)


def annotate(picture: Picture, dice: Iterable[Die]) -> Picture:
    """Each die gets a ring and its face; an unsure one is amber, with a question mark."""
    marked, dice = picture.copy(), list(dice)
    for die in dice:
        colour, width = _SURE if die.sure else _UNSURE, max(1, round(die.size / 22))
        cv2.circle(marked, (round(die.x), round(die.y)), round(die.size * 0.62), colour, width, cv2.LINE_AA)
    for die in dice:
        label, scale = f"{die.face}{'' if die.sure else '?'}", max(0.35, die.size / 85)
        at, weight = (round(die.x + die.size * 0.45), round(die.y - die.size * 0.45)), max(1, round(scale * 2))
        (wide, tall), _ = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, scale, weight)
        cv2.circle(
            marked, at, round(max(wide, tall) * 0.5 + tall * 0.3), _SURE if die.sure else _UNSURE, -1, cv2.LINE_AA
        )
        corner = (at[0] - wide // 2, at[1] + tall // 2)
        cv2.putText(marked, label, corner, cv2.FONT_HERSHEY_SIMPLEX, scale, _BLACK, weight, cv2.LINE_AA)
    return marked
