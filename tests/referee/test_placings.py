import pytest

from tabletop.replay.output import facts
from tabletop.replay.replayer import Replayer


def loses(name):
    return f"bid 1x2 by {name}\ndudo\ncount 0\n"


@pytest.mark.parametrize(
    ("record", "placings"),
    [
        (loses("B") + loses("D"), None),
        (loses("B") + loses("D") + loses("A"), "CADB"),
        (loses("B") + loses("D") + loses("A") + "undo\ncount 1", "ACDB"),
        ("leave C\n" + loses("B") + "leave B\n" + loses("A"), "DABC"),
        (loses("B") + "join E 1 after A\n" + loses("C") + loses("E") + loses("D"), "ADECB"),
        (loses("B") + loses("C") + "set B 1\n" + loses("A") + loses("B"), "DBAC"),
        (loses("B") + "rename b to Z\nrename A to B\n" + loses("C") + loses("D"), "BDCZ"),
    ],
)
def test_the_last_to_go_out_is_placed_next_to_the_winner(record, placings):
    after = facts("", Replayer().replay("players A, B, C, D\ndice 1 1 1 1\n" + record))
    assert (after["error"], after["placings"]) == (None, placings and list(placings))


def test_who_started_with_no_dice_comes_last():
    after = facts("", Replayer().replay("players A, B, C\ndice 0 1 1\n" + loses("B")))
    assert after["placings"] == ["C", "B", "A"]
