"""The printable calibration sheet: drawing it, and finding it in a picture.

`python -m tabletop.vision.sheet > calibration/sheet.svg` draws it again.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tabletop.arrays import Array, Picture

_PAGE_CM = (21.0, 27.9)  # fits both A4 and Letter
_MARKER_CM = 6.0
_MARKERS = ((2.0, 2.0), (13.0, 2.0), (13.0, 19.9), (2.0, 19.9))
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float64)


def _dictionary() -> cv2.aruco.Dictionary:
    return cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_50)


def black_squares() -> list[tuple[float, float, float]]:
    """Left, top and side of each, in centimetres."""
    side = _MARKER_CM / 7
    return [
        (left + column * side, top + row * side, side)
        for number, (left, top) in enumerate(_MARKERS)
        for row, column in np.argwhere(_dictionary().generateImageMarker(number, 7) == 0).tolist()
    ]


def svg() -> str:
    width, height = _PAGE_CM
    squares = "".join(f"M{x:.3f} {y:.3f}h{side:.3f}v{side:.3f}h-{side:.3f}z" for x, y, side in black_squares())
    return f"""<svg xmlns="http://www.w3.org/2000/svg" width="{width}cm" height="{height}cm"
 viewBox="0 0 {width} {height}">
<title>Tabletop calibration sheet</title>
<rect width="{width}" height="{height}" fill="white"/>
<path d="{squares}"/>
<path d="M5.5 16v.5h10v-.5" fill="none" stroke="black" stroke-width=".04"/>
<g font-family="sans-serif" text-anchor="middle" transform="scale(.1)">
<text x="105" y="122" font-size="9">Tabletop calibration sheet</text>
<text x="105" y="136" font-size="5">Print at 100% and lay it flat in the middle of the table.</text>
<text x="105" y="144" font-size="5">Put a die at every seat, then run: tabletop calibrate</text>
<text x="105" y="173" font-size="5">This line must be 10 cm long.</text>
</g>
</svg>"""


@dataclass(frozen=True)
class Sheet:
    to_picture: Array
    """The homography from centimetres on the sheet."""

    def _on_table(self, pixels: Array) -> Array:
        return np.asarray(cv2.perspectiveTransform(pixels[None].astype(np.float64), np.linalg.inv(self.to_picture))[0])

    def covers(self, x: float, y: float) -> bool:
        across, down = self._on_table(np.array([(x, y)]))[0]
        return bool(0 <= across <= _PAGE_CM[0] and 0 <= down <= _PAGE_CM[1])

    @property
    def px_per_cm(self) -> float:
        outline = cv2.perspectiveTransform((_SQUARE * _PAGE_CM)[None], self.to_picture)
        return math.sqrt(cv2.contourArea(outline.astype(np.float32)) / math.prod(_PAGE_CM))

    def coverage_cm(self, size: tuple[int, int]) -> tuple[float, float]:
        """The table seen across and down the middle of the picture."""
        left, right, top, bottom = self._on_table(np.array([(0, 0.5), (1, 0.5), (0.5, 0), (0.5, 1)]) * size)
        return math.dist(left, right), math.dist(top, bottom)

    def tilt(self, focal_px: float, size: tuple[int, int]) -> float:
        """Degrees between the camera's axis and straight down."""
        camera = np.array([[focal_px, 0, size[0] / 2], [0, focal_px, size[1] / 2], [0, 0, 1]])
        across, down, _ = (np.linalg.inv(camera) @ self.to_picture).T
        normal = np.cross(across, down)
        return math.degrees(math.acos(min(1, abs(normal[2]) / np.linalg.norm(normal))))


def find_sheet(picture: Picture) -> Sheet | None:
    parameters = cv2.aruco.DetectorParameters()
    parameters.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    corners, numbers, _ = cv2.aruco.ArucoDetector(_dictionary(), parameters).detectMarkers(picture)
    found = {int(n): seen[0] for seen, n in zip(corners, np.ravel(numbers), strict=False) if n < len(_MARKERS)}
    if len(found) < 3:
        return None
    printed = np.vstack([_SQUARE * _MARKER_CM + _MARKERS[number] for number in found])
    return Sheet(cv2.findHomography(printed, np.vstack(list(found.values())))[0])


if __name__ == "__main__":
    print(svg())
