"""Who came where."""

from __future__ import annotations

from collections.abc import Sequence

from tabletop.rules.game import Game


def placings(positions: Sequence[Game]) -> tuple[str, ...]:
    """Everyone who sat at the table through these positions, ranked by how late they still had dice.

    So a player who leaves is placed as if they had gone out then. Those who never had a die come last.
    """
    had_dice = [player.name for game in reversed(positions) for player in game.playing]
    seated = [player.name for game in positions for player in game.players]
    return tuple(dict.fromkeys([*had_dice, *seated]))
