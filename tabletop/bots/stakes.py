"""What a die is worth."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray


def chances_to_win(held: ArrayLike) -> NDArray[np.float32]:
    """An estimate for each player, from the dice and spares that they hold, along the last axis.

    It grows with the square, since a larger hand both lasts longer and knows more of the table.
    """
    strength = np.square(np.asarray(held, np.float32))
    shares: NDArray[np.float32] = strength / strength.sum(-1, keepdims=True)
    return shares
