"""Steps that the tests which drive the referee from frames have in common."""


def call_one_too_many(table, face=3):
    """A bid that fails by one die, so that it takes every hand to settle it and one false die to turn it."""
    table.bid(table.matching(face) + 1, face)
    table.call()


def ruled_on(table):
    """The faces that the camera's verdict rests on. The table must not have been asked anything."""
    assert table.ruling, table.asked
    assert not table.asked
    return faces(table.ruling.dice)


def faces(readings):
    return sorted(reading.die.face for reading in readings)


def dealt(table):
    return sorted(face for player in table.players for face in player.faces)


def play_a_round(table, next_hands):
    """The opener loses a die, and by then the camera has seen who sits where."""
    call_one_too_many(table)
    table.people.lift(table.now)
    table.finish()
    assert ruled_on(table) == dealt(table)
    table.pay()
    table.shake(next_hands)
    table.wait(1)
