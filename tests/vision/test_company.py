import pytest

from tabletop.vision.company import in_company
from tabletop.vision.die import Die

BLUE, RED = (40, 20, -60), (50, 65, 50)


def row(*shown):
    """Each a face in pips, or as a string the face that an emblem is said to stand for; a pair gives its colour too."""
    dice = []
    for place, entry in enumerate(shown):
        face, colour = entry if isinstance(entry, tuple) else (entry, BLUE)
        chances = tuple(float(other == int(face)) for other in range(1, 7))
        dice.append(Die(60 * place, 0, 30, chances, 0.999, isinstance(face, str), colour))
    return dice


@pytest.mark.parametrize("shown", [("6", 6, 3), ("1", 1, 1, 4)])
def test_an_emblem_is_unsure_when_its_make_shows_that_face_in_pips(shown):
    emblem, *others = in_company(row(*shown))
    assert (emblem.face, emblem.sure) == (int(shown[0]), False)
    assert emblem.chances[7 - emblem.face - 1] == pytest.approx(0.4)
    assert all(die.sure for die in others)
    assert in_company([emblem, *others])[0].chances == pytest.approx(emblem.chances)


@pytest.mark.parametrize("shown", [("6", 1, 3), ("6", (6, RED), 3), ("6", 6, 1), ("1", 1, 4), ("1", 1, 1, 6)])
def test_an_emblem_stays_sure_without_that_evidence(shown):
    assert all(die.sure for die in in_company(row(*shown)))


def large_six(x):
    return Die(x, 0, 400, (0, 0, 0, 0, 0, 1), 0.99, False, RED)


def test_a_tray_that_passes_for_a_die_takes_nothing_from_the_dice_in_it():
    *dice, tray = in_company([*row(2, 3, "1", 5), large_six(90)])
    assert all(die.sure for die in dice)
    assert tray.real < 0.5


def test_a_pip_of_a_large_die_is_no_die():
    pip, *dice = in_company([*row(1), large_six(90), large_six(700), large_six(1300)])
    assert pip.real < 0.5
    assert all(die.sure for die in dice)
