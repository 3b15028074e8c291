from dataclasses import replace

from tabletop.vision.die import Die, certainly
from tabletop.vision.which_are_dice import weighed_together, with_lone_emblems_in_doubt

BLUE, RED = (40, 20, -60), (50, 65, 50)


def row(*shown):
    """Each a face in pips, or as a string the face that an emblem stands for."""
    return [
        Die(60 * n, 0, 30, certainly(int(face)), 0.999, isinstance(face, str), BLUE) for n, face in enumerate(shown)
    ]


def large_six(x):
    return Die(x, 0, 400, (0, 0, 0, 0, 0, 1), 0.99, False, RED)


def test_a_tray_that_passes_for_a_die_takes_nothing_from_the_dice_in_it():
    *dice, tray = weighed_together([*row(2, 3, "1", 5), large_six(90)])
    assert all(die.sure for die in dice)
    assert not tray.probable


def test_a_pip_of_a_large_die_is_no_die():
    pip, *dice = weighed_together([*row(1), large_six(90), large_six(700), large_six(1300)])
    assert not pip.probable
    assert all(die.sure for die in dice)


def test_a_set_vouches_for_a_faint_die_of_its_own_make_alone():
    *others, faint = row(2, 3, 4, 5)
    own, foreign = (weighed_together([*others, replace(faint, real=0.95, colour=colour)])[-1] for colour in (BLUE, RED))
    assert (own.sure, foreign.sure) == (True, False)


def test_a_set_speaks_against_a_faint_thing_of_no_make_that_it_shows():
    *others, stranger = row(2, 3, 4, 5)
    coin, die = (weighed_together([*others, replace(stranger, real=real, colour=RED)])[-1] for real in (0.6, 0.999))
    assert (coin.probable, die.sure) == (False, True)


def test_a_side_face_is_no_second_die():
    top, *others = row(2, 3, 4)
    side = replace(top, x=top.x - 20, real=0.8)
    assert [die.probable for die in weighed_together([side, top, *others])] == [False, True, True, True]


def test_an_emblem_is_sure_only_beside_pips_of_its_make():
    two, *emblems = row(2, "1", "1", "1")
    printed = [replace(die, colour=RED) for die in emblems[1:]]
    assert [die.sure for die in with_lone_emblems_in_doubt([two, emblems[0], *printed])] == [True, True, False, False]
