"""Names for the arrays that cross module boundaries."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Picture: TypeAlias = NDArray[Any]
"""Height x width x 3 bytes, blue first, upright."""
