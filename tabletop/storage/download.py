"""A backup to keep off the card. It is written game by game into a fresh file, so that no hidden die lingers in it."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path

from tabletop.referee.events import Event, Kept, Step, fold
from tabletop.referee.rewriting import events_between
from tabletop.storage import codec, contents, database
from tabletop.storage.archive import Archive
from tabletop.storage.contents import GameRows


def _hides_dice(event: Event) -> bool:
    return isinstance(event, Kept) or (isinstance(event, Step) and isinstance(event.move, codec.UNRULED_DICE))


def without_hidden_dice(game: GameRows) -> GameRows:
    """If any die of the roll on the table, or of a later roll that was undone, is stored, that round is left out."""
    events = [codec.decode(kind, body) for _, kind, body in game.rows]
    if not (steps := fold(events).steps):
        return game
    roll = steps[-1].game.roll
    begun = next(at for at, event in enumerate(events, 1) if isinstance(event, Step) and event.game.roll >= roll)
    standing = [step for step in steps if step.verdict]
    overturned = (each for each in events[begun:] if isinstance(each, Step) and each.verdict and each not in standing)
    if not any(map(_hides_dice, events[begun:])) and not any(step.game.roll > roll for step in overturned):
        return game
    settled = next(at for at, step in enumerate(steps, 1) if step.game.roll >= roll)
    ending = [step for step in steps[settled:] if not _hides_dice(step)] if steps[-1].game.winner else []
    mending = events_between(fold(events[:begun]).steps, (*steps[:settled], *ending))
    rows = [*game.rows[:begun], *((game.rows[-1][0], *codec.encode(event)) for event in mending)]
    return GameRows(game.id, brought_in=game.brought_in).then(rows)


def _ends_in_a_verdict(game: GameRows) -> bool:
    return game.rows[-1][1] != "undo" and bool(getattr(codec.decode(*game.rows[-1][1:]), "verdict", None))


def write_backup(archive: Archive, target: Path) -> None:
    """Raises one of FAULTS."""
    with closing(database.writer(target, log=False)) as backup, backup, archive.reading() as stored:
        on_table = [game.id for game in contents.on_table(stored)]
        for heading in reversed([heading for heading in contents.headings(stored) if not heading.void]):
            game = contents.sound_game(stored, heading)
            if game.id in on_table or not _ends_in_a_verdict(game):
                game = without_hidden_dice(game)
            contents.save_game(backup, game)
        contents.save(backup, (), contents.entries(stored))
