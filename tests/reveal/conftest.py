from contextlib import ExitStack

import pytest

from benchmarks.simulated_game import SimulatedGame
from tabletop.sim.habits import Habits

HANDS = [[3, 3, 5], [1, 6]]
"""Three dice count as threes."""


@pytest.fixture
def sit(reader):
    """A table that the camera has watched for a second. `lost` gives each seat's lost dice, as (face, where)."""
    with ExitStack() as tables:

        def sit(hands=HANDS, lost=(), keeps=("middle",), fps=4, seed=0, **habits):
            table = SimulatedGame(reader, hands=hands, habits=Habits(lost=keeps, **habits), seed=seed, fps=fps)
            tables.enter_context(table)
            for player, dice in zip(table.players, lost, strict=False):
                for face, where in dice:
                    player.has_lost(face, where)
            table.wait(1)
            return table

        yield sit
