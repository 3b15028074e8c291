"""The camera's pictures of the open call, and what of them may be kept once the verdict has fallen."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Picture
from tabletop.reveal.report import Reading

_BLANK = (46, 58, 30)


@dataclass(frozen=True)
class Exhibit:
    frame: Picture
    """From when the last die came into view."""
    crops: Mapping[int, Picture]
    too_late: bool = False
    """The dice had gone by the call, so the frame may show the next roll."""

    def of_verdict(self, dice: Sequence[Reading], unseen: int) -> Picture:
        """With dice unseen the round could be undone and played on, so then only the counted dice are shown."""
        picture = np.full_like(self.frame, _BLANK) if unseen or self.too_late else self.frame.copy()
        for reading in dice:
            if (crop := self.crops.get(reading.id)) is not None:
                left, top = round(reading.die.x) - len(crop) // 2, round(reading.die.y) - len(crop) // 2
                crop = crop[max(0, -top) :, max(0, -left) :]
                area = picture[max(0, top) :, max(0, left) :][: crop.shape[0], : crop.shape[1]]
                area[:] = crop[: area.shape[0], : area.shape[1]]
        return picture
