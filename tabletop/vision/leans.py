"""Which way is up, by one die's own shape.

A lean is a direction as the camera sees it: a vector in the picture that points the way it leans, and whose length is
its angle from the line of sight, in radians. The top of a die that is seen from straight above has a lean of zero.
"""

from __future__ import annotations

import math

import numpy as np

from tabletop.vision import faces

STEP, REACH = math.radians(8), 10
_STEPS = np.indices((2 * REACH + 1,) * 2).reshape(2, -1).T[:, ::-1] - REACH
ON_GRID = (_STEPS**2).sum(1) <= REACH**2 + 1
GRID = _STEPS[ON_GRID] * STEP
"""The leans that the view network chooses among. A cube gives it one for each face that shows."""

LOGITS = slice(faces.OUTPUTS, faces.OUTPUTS + len(GRID))
"""Its columns for those. They follow the face reader's, of which it is trained on IS_DIE and the size."""
ZOOM = 1.2
"""Its crop is this much of the face reader's, to hold the whole die whichever face was marked."""
