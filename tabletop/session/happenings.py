"""What happens in the game, as numbered events that lights, the voice and other programs can follow.

They are worked out from the steps that stand, so whatever undo or mending takes away is retracted, the latest first.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from tabletop.referee import moves
from tabletop.referee.events import Log, Step
from tabletop.referee.rewriting import shared_steps
from tabletop.referee.sight import Uncalled
from tabletop.referee.view import Ruling, ruling_at
from tabletop.rules import Bid, Game, Note, note
from tabletop.text import verdicts

MOST_KEPT = 256


@dataclass(frozen=True)
class Happening:
    kind: str
    facts: Mapping[str, object] = field(default_factory=dict)
    """Plain values, with no die that is not in the open."""
    notes: tuple[Note, ...] = ()
    """How to say it."""
    roll: int = 0
    ruling: Ruling | None = None
    """A verdict's."""
    takes_back: Happening | None = None
    number: int | None = None
    """From 1 at each start of the box. None for one from before that, which is only ever met in `takes_back`."""
    game_id: str | None = None

    def json(self) -> dict[str, object]:
        taken_back = {"what": self.takes_back.json()} if self.takes_back else {}
        where = {"number": self.number, "kind": self.kind, "game": self.game_id, "roll": self.roll}
        return {**where, **self.facts, **taken_back}


def _bid(bid: Bid | None) -> list[int] | None:
    return [bid.quantity, bid.face] if bid else None


def _table(game: Game) -> dict[str, object]:
    return {"players": [player.name for player in game.players], "dice": [player.dice for player in game.players]}


def _verdict(ruling: Ruling, game: Game) -> Happening:
    verdict = ruling.verdict
    disputed = {"bid": _bid(verdict.bid), "bidder": verdict.bidder, "call": verdict.call, "caller": verdict.caller}
    found = {"paso": verdict.paso, "count": verdict.count, "unseen": ruling.unseen}
    result = {"player": verdict.player, "change": verdict.change, "spare": verdict.spare, **_table(game)}
    return Happening("verdict", {**disputed, **found, **result}, tuple(verdicts.finding_notes(ruling)), ruling=ruling)


def _of_move(before: Game, step: Step) -> Happening | None:
    game, said = step.game, step.game.standing
    match step.move:
        case moves.Start():
            return Happening(
                "start", {**_table(game), "opener": game.opener}, (note("happened-start", name=game.opener),)
            )
        case moves.PlaceBid() if said:
            facts = {"player": said.bidder, "bid": _bid(said.bid), "turn": game.turn}
            return Happening("bid", facts, (note("said-bid", bidder=said.bidder, bid=said.bid),))
        case moves.Pass():
            return Happening("pass", {"player": game.passer, "turn": game.turn}, (note("said-pass", name=game.passer),))
        case moves.MakeCall() if game.call:
            bid, bidder = (said.bid, said.bidder) if said and not game.doubted else (None, game.doubted)
            call = {"call": game.call.kind, "caller": game.call.caller, "paso": bool(game.doubted)}
            return Happening("call", {**call, "bid": _bid(bid), "bidder": bidder}, (verdicts.open_call_note(game),))
        case moves.Reroll():
            return Happening("reroll", {"opener": game.opener}, (note("happened-reroll"),))
        case moves.SetDirection(direction):
            return Happening("direction", {"direction": direction}, (note(f"happened-{direction}"),))
        case moves.ChangeRules(settings):
            return Happening("rules", {"settings": dict(settings)}, (note("happened-rules"),))
        case _ if isinstance(step.move, moves.Arrangement) and game.players != before.players:
            return _new_table(game)
        case _:
            return None


def _new_table(game: Game) -> Happening:
    return Happening("table", _table(game), (note("happened-table"),), game.roll)


def _of_step(log: Log, index: int) -> Iterator[Happening]:
    before, game = log.steps[max(index - 1, 0)].game, log.steps[index].game
    if ruling := ruling_at(log, index):
        yield _verdict(ruling, game)
    elif happening := _of_move(before, log.steps[index]):
        yield happening
    had_dice = {player.name for player in before.playing}
    for player in game.players:
        if player.name in had_dice and not player.dice:
            yield Happening("out", {"player": player.name}, (note("is-out", name=player.name),))
    if game.winner:
        placings = list(Log(log.steps[: index + 1]).placings or ())
        facts = {"player": game.winner, "winners": list(game.leaders), "placings": placings, "ended": game.ended}
        yield Happening("win", facts, (verdicts.win_note(game),))
    elif game.palifico and ruling:
        yield Happening("palifico", {"player": game.opener}, (note("palifico-round", name=game.opener),))


def _likeness(happening: Happening, game: Game) -> object:
    """Equal for one happening before and after a player is renamed."""
    seats = {player.name: player.seat for player in game.players}

    def by_seat(value: object) -> object:
        return seats.get(value, value) if isinstance(value, str) else value

    facts = {
        key: by_seat(value) for key, value in happening.facts.items() if key not in ("players", "placings", "winners")
    }
    return happening.kind, happening.roll, facts


@dataclass(frozen=True)
class _Standing:
    step: int
    likeness: object
    happening: Happening


class Happenings:
    def __init__(self) -> None:
        self.recent: tuple[Happening, ...] = ()
        """The last `MOST_KEPT`, oldest first."""
        self._count = self._tallies = 0
        self.turn_to(None, Log())

    def turn_to(self, game_id: str | None, log: Log) -> None:
        """Take up a game, of which all in `log` happened earlier."""
        self._game_id, self._log = game_id, log
        self._standing = self._from_step(log, 0)

    def follow(self, log: Log, uncalled: Uncalled | None = None) -> None:
        if log.steps is not self._log.steps:
            self._follow_steps(log)
        if uncalled and uncalled.number != self._tallies:
            self._tallies, facts = uncalled.number, {"faces": list(uncalled.faces), "wild": uncalled.wild}
            self._publish(Happening("tally", facts, tuple(verdicts.tally_notes(uncalled)), log.game.roll))

    def _from_step(self, log: Log, first: int) -> list[_Standing]:
        standing = []
        for index in range(first, len(log.steps)):
            for happening in _of_step(log, index):
                happening = replace(happening, roll=log.steps[max(index - 1, 0)].game.roll, game_id=self._game_id)
                standing.append(_Standing(index, _likeness(happening, log.steps[index].game), happening))
        return standing

    def _follow_steps(self, log: Log) -> None:
        was, self._log = self._log, log
        shared = shared_steps(was.steps, log.steps)
        old, new = [], self._from_step(log, shared)
        while self._standing and self._standing[-1].step >= shared:
            old.append(self._standing.pop())
        while old and new and old[-1].likeness == new[0].likeness:
            same = new.pop(0)
            self._standing.append(replace(same, happening=replace(same.happening, number=old.pop().happening.number)))
        for gone in old:
            taken_back = gone.happening
            self._publish(
                Happening("taken-back", {}, (note("happened-taken-back"),), taken_back.roll, None, taken_back)
            )
        self._standing += [replace(fresh, happening=self._publish(fresh.happening)) for fresh in new]
        if was.steps and log.steps and not (old or new) and _table(was.game) != _table(log.game):  # renamed throughout
            self._publish(_new_table(log.game))

    def _publish(self, happening: Happening) -> Happening:
        self._count += 1
        numbered = replace(happening, number=self._count, game_id=self._game_id)
        self.recent = (*self.recent[1 - MOST_KEPT :], numbered)
        return numbered
