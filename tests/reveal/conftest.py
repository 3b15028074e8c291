from contextlib import ExitStack

import pytest

from tabletop.sim.habits import Habits
from tests.reveal.staging import StagedGame

HANDS = [[3, 3, 5], [1, 6]]
"""Three dice count as threes."""


@pytest.fixture(params=[2, 3, 6, 10], ids="{}fps".format)
def fps(request):
    return request.param


@pytest.fixture
def sit_and_press(fps):
    """A table that the camera has watched for two seconds. `lost` gives each seat's lost dice, as (face, where).

    Stand-ins read its frames, unless it is given a reader.
    """
    with ExitStack() as tables:

        def sit(hands=HANDS, lost=(), keeps=("middle",), seed=0, reader=None, late_s=0, **habits):
            table = StagedGame(reader, hands=hands, habits=Habits(lost=keeps, **habits), seed=seed, fps=fps)
            tables.enter_context(table).late_s = late_s
            for player, dice in zip(table.players, lost, strict=False):
                for face, where in dice:
                    player.has_lost(face, where)
            table.wait(2)
            return table

        yield sit


@pytest.fixture(params=[0, 2.5], ids=["call-first", "lift-first"])
def sit(request, sit_and_press):
    """The same, where a call is pressed as it is said, and where that is done only once the cups are up."""
    return lambda *hands, **table: sit_and_press(*hands, late_s=request.param, **table)
