from tabletop.referee.events import Kept
from tabletop.reveal.report import numbered
from tabletop.sim.table import photograph
from tabletop.storage.codec import decode, encode


def test_dice_go_into_the_journal_without_their_looks(reader):
    event = Kept(numbered(reader.read(photograph([[1, 2], [5]]), 36)))
    kind, text = encode(event)
    assert all(reading.die.look for reading in event.dice)
    assert len(text) < 500 * len(event.dice)
    assert decode(kind, text) == event
