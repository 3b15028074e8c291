"""Who came where."""

from __future__ import annotations

from collections.abc import Sequence

from tabletop.rules.game import Game, Player


def _held(player: Player) -> int:
    return player.dice + player.spares


def placings(positions: Sequence[Game]) -> tuple[str, ...]:
    """Everyone who sat at the table through these positions, ranked by how late they still had dice.

    So a player who leaves is placed as if they had gone out then. Those who never had a die come last.
    In a game that the table ended, those still in come first, by what they hold.
    """
    last = positions[-1]
    holding = [player.name for player in sorted(last.playing, key=_held, reverse=True)]
    had_dice = [player.name for game in reversed(positions) for player in game.playing]
    seated = [player.name for game in positions for player in game.players]
    return tuple(dict.fromkeys([*holding, *had_dice, *seated]))


def places(positions: Sequence[Game]) -> dict[str, int]:
    """Each player's place from 1, in the order of `placings`. Those who hold the same at the end share a place."""
    held = {player.name: _held(player) for player in positions[-1].playing}
    return {
        name: 1 + sum(other > held[name] for other in held.values()) if name in held else place
        for place, name in enumerate(placings(positions), 1)
    }
