"""Who is who through one game, in which players can leave, come back and be renamed."""

from __future__ import annotations

from dataclasses import dataclass, replace

from tabletop.referee import moves
from tabletop.referee.events import Log
from tabletop.rules import Game
from tabletop.rules.names import folded
from tabletop.rules.placings import places


@dataclass(eq=False)
class _Seated:
    last_name: str


def last_names(log: Log) -> list[dict[str, str]]:
    """For each step, what each of its players is called by the end. No two players end with one name.

    Somebody who joins under the name of a player who left is that player. Somebody who is renamed to it is not, and
    goes by their earlier name.
    """
    everyone: list[_Seated] = []
    table: dict[str, _Seated] = {}
    tables = []

    def bearer(name: str) -> _Seated | None:
        return next((who for who in everyone if folded(who.last_name) == folded(name)), None)

    def arriving(name: str) -> _Seated:
        if (known := bearer(name)) and known not in table.values():
            return known
        everyone.append(_Seated(f"{name} ({len(everyone) + 1})" if known else name))
        return everyone[-1]

    for step in log.steps:
        names = [player.name for player in step.game.players]
        if len(names) != len(table) or (names != [*table] and isinstance(step.move, moves.Reseat)):
            table = {name: table.get(name) or arriving(name) for name in names}
        elif names != [*table]:
            renamed = {now: who for now, (was, who) in zip(names, table.items(), strict=True) if now != was}
            for name in [name for name in renamed if bearer(name) in (None, *renamed.values())]:
                renamed[name].last_name = name
            table = dict(zip(names, table.values(), strict=True))
        tables.append(table)
    return [{name: who.last_name for name, who in each.items()} for each in tables]


def final_places(log: Log, names: list[dict[str, str]]) -> dict[str, int]:
    """Each player's place by their last name, the winner first. Empty until the game is over."""
    if not log.steps or not log.game.winner:
        return {}
    positions: list[Game] = []
    for at, (step, called) in enumerate(zip(log.steps, names, strict=True)):
        if not at or step.game.players != log.steps[at - 1].game.players or step is log.steps[-1]:
            players = tuple(replace(player, name=called[player.name]) for player in step.game.players)
            positions.append(replace(step.game, players=players))
    return places(positions)
