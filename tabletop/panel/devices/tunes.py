"""What the buzzer plays. The rhythms differ too, since an active buzzer has only one pitch."""

from __future__ import annotations

_REST = 0
TUNES: dict[str, tuple[tuple[int, int], ...]] = {
    # Each step is hertz, then milliseconds.
    "press": ((2093, 45),),  # lgpio may start a tone 20 ms late
    "refused": ((196, 350),),
    "no-game": ((1047, 200), (_REST, 60), (1568, 60)),
    "resume": ((1047, 200), (_REST, 60), (1319, 200)),
    "bidding": ((1568, 70),),
    "uncalled": ((1760, 60), (_REST, 200), (1760, 60), (_REST, 200), (1760, 60)),
    "tally": ((1047, 60), (_REST, 40), (1319, 60), (_REST, 40), (1760, 200)),
    "loser": ((1319, 60), (_REST, 200), (1047, 200)),
    "caller": ((1319, 60), (_REST, 40), (1760, 60)),
    "called": ((1760, 200),),
    "question": ((1047, 80), (_REST, 40), (1568, 220)),
    "not-a-die": ((1568, 80), (_REST, 160), (1047, 80)),
    "correct": ((1568, 50), (_REST, 40), (1319, 50), (_REST, 40), (1568, 50)),
    "typing": ((1568, 50), (_REST, 120), (1319, 50)),
    "bidder": ((1760, 60), (_REST, 40), (1319, 60), (_REST, 120), (1319, 60)),
    "confirm": ((1319, 200), (_REST, 120), (1760, 60), (_REST, 40), (1760, 60)),
    "count": ((1319, 140), (_REST, 40), (1319, 50)),
    "menu": ((1047, 40), (_REST, 30), (1319, 40), (_REST, 30), (1568, 40), (_REST, 30), (2093, 40)),
    "request": ((2093, 150), (_REST, 80), (1568, 150), (_REST, 80), (2093, 150)),
    "lost": ((1319, 120), (_REST, 30), (1047, 120), (_REST, 30), (784, 300)),
    "gained": ((784, 300), (_REST, 30), (1047, 100), (_REST, 30), (1568, 100)),
    "palifico": ((1319, 120), (_REST, 30), (784, 300), (_REST, 120), (2093, 70), (_REST, 50), (2093, 70)),
    "won": ((1047, 100), (_REST, 30), (1319, 100), (_REST, 30), (1568, 100), (_REST, 30), (2093, 500)),
}


def pitch_at(tune: str, elapsed_s: float) -> tuple[int, float] | None:
    """The pitch so far into a tune and the seconds left of it, or None once the tune is over."""
    left = -elapsed_s
    for hertz, milliseconds in TUNES.get(tune, ()):
        left += milliseconds / 1000
        if left > 0:
            return hertz, left
    return None
