import pytest

from tabletop.replay.output import story
from tabletop.replay.replayer import Replayer
from tests.referee.records import FOUR, Live
from tests.rules.tables import worded


@pytest.mark.parametrize(
    ("called", "seen", "written", "told"),
    [
        ("3x4", "4 4 1 2", "count 3 unseen=4  # at least 3", "At least three fours. The bid holds."),
        ("5x4", "4 2 2 3 3 5", "count 1 unseen=2  # at most 3", "At most three fours. The bid fails."),
    ],
)
def test_a_count_that_was_partial_stays_so_in_the_record(called, seen, written, told):
    record = Live(f"bid {called}; dudo").see(seen).record
    assert record.splitlines()[-1] == written
    assert told in next(story(Replayer().replay(record)))


@pytest.mark.parametrize(
    ("settling", "why"),
    [
        ("dudo; count 2 unseen=1", "The 1 unseen die could change the verdict."),
        ("calza Cy; count 3 unseen=2", "The 2 unseen dice could change the verdict."),
        ("dudo; count 5 unseen=4", "5 counted and 4 unseen are more than the 8 dice in play."),
        ("dudo; count 9 unseen=1", "9 counted and 1 unseen are more than the 8 dice in play."),
    ],
)
def test_a_partial_count_must_settle_the_call(settling, why):
    assert worded(Replayer().replay(f"{FOUR}; bid 3x4; {settling}".replace(";", "\n")).error) == why


def test_a_partial_count_does_not_settle_a_calza_that_only_some_of_the_unseen_dice_would_make_exact():
    record = f"{FOUR}; bid 3x4; calza Cy; count 2 unseen=2".replace(";", "\n")
    assert Replayer().replay(record).error.key == "unseen-could-matter"
