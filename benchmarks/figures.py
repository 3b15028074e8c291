"""What the benchmarks of verdicts have in common."""

from __future__ import annotations

import math
from collections.abc import Sequence

QUESTION_GRACE_S = 1
"""A question is needless if it still stands so long after every die has been seen."""


def delay_figures(delays: Sequence[float]) -> dict[str, float | None]:
    """Each is a delay that really occurred, and None stands for no verdict at all."""
    ranked, shares = sorted(delays), {"median_s": 0.5, "nine_in_ten_s": 0.9, "slowest_s": 1}
    return {
        name: round(ranked[math.ceil(share * len(ranked)) - 1], 2) if ranked else None for name, share in shares.items()
    }
