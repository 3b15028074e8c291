"""Writing a game as a record that replays to the same state."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from tabletop.record.phrase import quoted
from tabletop.referee import moves
from tabletop.referee.decide import play
from tabletop.referee.events import Log, Step
from tabletop.rules import PRESETS, Game, RefusedError, count_faces


def _names(game: Game) -> str:
    return ", ".join(quoted(player.name) for player in game.players)


def _settings(settings: Iterable[tuple[str, str]]) -> list[str]:
    return [f"{switch}={value}" for switch, value in settings]


def _reveal(faces: Iterable[int]) -> str:
    return " ".join(["reveal", *map(str, sorted(faces))])


def _count(game: Game, count: int, unseen: int) -> str:
    if not unseen or not game.standing:
        return f"count {count}"
    bound = f"at least {count}" if count >= game.standing.bid.quantity else f"at most {count + unseen}"
    return f"count {count} unseen={unseen}  # {bound}"


def heading(game: Game) -> Iterator[str]:
    nearest = game.rules.nearest_preset
    yield f"players {_names(game)}"
    yield " ".join(["rules", nearest, *_settings(game.rules.differences(PRESETS[nearest]))])
    if any(player.dice != game.rules.start_dice for player in game.players):
        yield " ".join(["dice", *(str(player.dice) for player in game.players)])
    if computers := [f"{quoted(player.name)} {player.computer}" for player in game.players if player.computer]:
        yield f"computers {', '.join(computers)}"
    yield f"starter {quoted(game.opener)}"


def _counted(game: Game, counted: moves.Counted) -> str:
    faces = [reading.die.face for reading in counted.dice]
    sure = not counted.unseen and all(r.die.sure and not (r.misfit or r.cocked) for r in counted.dice)
    if game.doubted or (sure and len(faces) == game.dice_in_play and count_faces(game, faces) == counted.count):
        return _reveal(faces)
    return _count(game, counted.count, counted.unseen)


def statement(before: Game, step: Step) -> str | None:
    made = _statement(before, step)
    if isinstance(step.move, moves.PlaceBid | moves.Pass | moves.MakeCall) and step.move.presumed:
        try:
            play(before, replace(step.move, presumed=False))
        except RefusedError:
            return f"presumed {made}"
    return made


def _statement(before: Game, step: Step) -> str | None:
    """Names come from the game and not the move, which holds them as they were typed."""

    def named(name: str) -> str:
        return quoted(before.player(name).name)

    match step.move:
        case moves.SetDirection(direction):
            return f"direction {direction}"
        case moves.PlaceBid(bid, by):
            return f"bid {bid.quantity}x{bid.face}" + ("" if by is None else f" by {named(by)}")
        case moves.Pass(by):
            return "paso" if by is None else f"paso by {named(by)}"
        case moves.JudgePass(true):
            return "paso true" if true else "paso false"
        case moves.EndRound(name, change, by_camera=by_camera):
            return f"{'lost' if change < 0 else 'gained'} {named(name)}" + "  # as the camera saw" * by_camera
        case moves.Missed():
            return "missed"
        case moves.EndNow():
            return "end"
        case moves.MakeCall(kind, caller):
            return "dudo" if kind == "dudo" else f"calza {named(caller or before.in_progress())}"
        case moves.ShowFaces(faces):
            return _reveal(faces)
        case moves.GiveCount(count, unseen):
            return _count(before, count, unseen)
        case moves.Counted():
            return _counted(before, step.move)
        case moves.Reroll():
            return "reroll"
        case moves.SetHand(name, dice):
            return f"set {named(name)} {dice}"
        case moves.Leave(name):
            return f"leave {named(name)}"
        case moves.Join(name, dice, after, computer):
            level = f" computer={computer}" if computer else ""
            return f"join {quoted(step.game.player(name).name)} {dice} after {named(after)}{level}"
        case moves.ChangeRules(settings):
            return " ".join(["change", *_settings(dict(settings).items())])
        case moves.Rename(name, new_name):
            return f"rename {named(name)} to {quoted(step.game.player(new_name).name)}"
        case moves.Reseat():
            return f"seats {_names(step.game)}"
        case moves.Start() | moves.Unsettled() | moves.InPlay():
            return None


def export_record(log: Log) -> str:
    """The steps that stand, with a blank line before each round. The log must hold a game."""
    lines, roll = list(heading(log.steps[0].game)), None
    for before, step in pairwise(log.steps):
        if made := statement(before.game, step):
            lines += [made] if before.game.roll == roll else ["", made]
            roll = before.game.roll
    return "\n".join(lines) + "\n"
