"""Where the table overruled the referee: a verdict that it changed, a die that it changed, a hand that it set.

Only outcomes are taken from what was undone, never its dice. A verdict that fell on a wrongly logged bid or call was
a slip, and leaves no trace.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from tabletop.history.seats import last_names
from tabletop.referee import moves
from tabletop.referee.events import Event, Log, Step, fold
from tabletop.rules import Verdict


@dataclass(frozen=True)
class Overruled:
    what: Literal["verdict", "voided", "die", "added", "struck", "hand"]
    was: int | None = None
    """The verdict's count, the die's face or the number of dice in the hand, if it is known."""
    now: int | None = None
    player: str | None = None
    """Whose die or hand it is, or whom the earlier verdict fell on, by the name that they ended the game with."""
    change: int | None = None
    """What the earlier verdict did to that player."""


def _other_outcome(earlier: Verdict, standing: Verdict, same_player: bool) -> bool:
    if earlier.call is None or standing.call is None:
        return not same_player or earlier.change != standing.change
    if (earlier.bid, earlier.call, earlier.paso) != (standing.bid, standing.call, standing.paso):
        return False
    if earlier.paso:
        return (earlier.player == earlier.caller) != (standing.player == standing.caller)
    return earlier.count != standing.count


def _changed_die(correction: moves.Unsettled, names: dict[str, str]) -> Iterator[Overruled]:
    """A die that was only confirmed was not changed. Games of earlier releases do not say what it was read as."""
    word = correction.dice[-1]
    was, owner = correction.was, names.get(word.owner or "")
    if not word.die.probable:
        yield Overruled("struck", was, player=owner)
    elif was is None and word.id < 0:
        yield Overruled("added", now=word.die.face, player=owner)
    elif was != word.die.face:
        yield Overruled("die", was, word.die.face, owner)


def overrulings(events: Sequence[Event]) -> dict[int, list[Overruled]]:
    """By the number of the round. What was done between two rounds belongs to the later one, if there is one."""
    by_roll: dict[int, list[Step]] = defaultdict(list)
    log = Log()
    for event in events:
        if isinstance(event, Step) and log.steps:
            by_roll[log.game.roll].append(event)
        log = fold([event], log)
    marks: dict[int, list[Overruled]] = defaultdict(list)
    number, rounds, called = 1, len(log.verdicts), last_names(log)
    for before, step, names in zip(log.steps, log.steps[1:], called, strict=False):
        game, found = before.game, list[Overruled]()
        if step.game.roll != game.roll or (step.game.winner and not game.winner):
            seats = {player.seat: names[player.name] for player in game.players}
            for earlier in (each for each in by_roll[game.roll] if each.verdict):
                assert earlier.verdict
                player = seats.get(earlier.game.player(earlier.verdict.player).seat)
                count, change, now = earlier.verdict.count, earlier.verdict.change, step.verdict
                if now is None:
                    found.append(Overruled("voided", count, None, player, change))
                elif _other_outcome(earlier.verdict, now, player == names[now.player]):
                    found.append(Overruled("verdict", count, now.count, player, change))
        if isinstance(step.move, moves.SetHand):
            held = game.player(step.move.name)
            found += [Overruled("hand", held.dice, step.move.dice, names[held.name])] * (held.dice != step.move.dice)
        elif isinstance(step.move, moves.Unsettled) and step.move.correction and game.roll < log.game.roll:
            found += _changed_die(step.move, names)
        if number > rounds and not log.game.winner:  # the rest is about the round in progress, which is not shown
            found = [mark for mark in found if mark.what == "hand"]
        marks[min(number, rounds)] += dict.fromkeys(found)
        number += bool(step.verdict)
    return {number: found for number, found in marks.items() if found}
