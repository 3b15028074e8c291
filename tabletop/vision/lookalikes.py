"""A second opinion on whether a thing is a die, from a network that knows dominoes and buttons. It only adds doubt."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tabletop.arrays import Array
from tabletop.vision import faces
from tabletop.vision.die import Die, same_makes
from tabletop.vision.runtime import Network, sigmoid

# All are log odds of being a die.
_BEYOND_SUSPICION = 5.5
_USUALLY_LOWER_BY = 2.3
"""The second opinion of a real die, than the first."""
_SUSPECT_MAKE, _SUSPECT_ALONE, _EVENS = 1.2, -0.5, -3
_NOT_SURE = 0.985


def checked(network: Network, dice: list[Die], crops: Array, first_opinions: Array) -> list[Die]:
    """The second network is wary of real square-cut dice too, so it is trusted more on a whole make than on one."""
    opinions, suspects = first_opinions - _USUALLY_LOWER_BY, first_opinions < _BEYOND_SUSPICION
    probable = np.array([die.probable for die in dice])
    if not (suspects := suspects & probable).any():
        return dice
    fellows = same_makes(dice) & probable
    opinions[suspects] = faces.outputs_for(network, crops[suspects])[:, faces.IS_DIE]
    also = probable & ~suspects & (fellows @ (opinions < _SUSPECT_ALONE))
    opinions[also] = faces.outputs_for(network, crops[also])[:, faces.IS_DIE]
    of_make = fellows @ opinions / np.maximum(fellows.sum(1), 1)
    doubted = probable & ((of_make < _SUSPECT_MAKE) | (opinions < _SUSPECT_ALONE))
    most = np.minimum(sigmoid(2 * (opinions - _EVENS)), _NOT_SURE).tolist()
    return [_at_most(die, most[n]) if doubted[n] else die for n, die in enumerate(dice)]


def _at_most(die: Die, real: float) -> Die:
    look = die.look and replace(die.look, real=min(die.look.real, real), suspect=True)
    return replace(die, real=min(die.real, real), look=look)
