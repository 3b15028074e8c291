"""A live game's steps and answers as a film record's statements, which leave the replay's camera its own work."""

from __future__ import annotations

from tabletop.record.export import statement
from tabletop.record.phrase import quoted
from tabletop.referee import commands, moves
from tabletop.referee.events import Step
from tabletop.reveal.layout import Layout
from tabletop.reveal.report import Reading
from tabletop.rules import Game


def film_statement(path: str, layout: Layout, reference: str | None = None) -> str:
    """`reference` names a picture of `layout.reference`, and has no space in it."""
    zones = {"play-area": layout.play_area, "discard-zone": layout.discard_zone}
    options = {"die-px": layout.die_px and f"{layout.die_px:g}", "emblem": layout.emblem or "auto"}
    options |= {name: zone and ",".join(f"{share:.4f}" for share in zone) for name, zone in zones.items()}
    options["reference"] = reference
    return " ".join(["film", path, *(f"{name}={value}" for name, value in options.items() if value)])


def answer_statement(answer: commands.Answer) -> str:
    if isinstance(answer, commands.NameHand):
        return f"hand {quoted(answer.name)}"
    return "yes" if isinstance(answer, commands.TrustCamera) else "no"


def _about_die(word: object, reading: Reading) -> str:
    die, added = reading.die, reading.id < 0
    owner = f" of {quoted(reading.owner)}" if added and reading.owner else ""
    return f"die {word}{owner}" + (f" x={die.x:.0f} y={die.y:.0f}" if min(die.x, die.y) >= 0 else "")


def computers_statements(step: Step) -> list[str]:
    """The computer players' dice that a verdict showed. They belong just before that round's call."""
    dice = step.move.dice if isinstance(step.move, moves.Counted | moves.GiveCount) else ()
    hands: dict[str, list[str]] = {}
    for reading in dice:
        if reading.source == "computer" and reading.owner:
            hands.setdefault(reading.owner, []).append(str(reading.die.face))
    return [" ".join(["holds", quoted(name), *faces]) for name, faces in hands.items()]


def filmed_statements(before: Game, step: Step) -> list[str]:
    """A verdict becomes a recount, which checks the replay's. A round that the camera ended is left for it to find."""
    verdict = step.verdict
    match step.move:
        case moves.EndRound(by_camera=True) | moves.Missed():
            return []
        case _ if verdict and verdict.paso:
            return [f"paso {'true' if verdict.player == verdict.caller else 'false'}"]
        case moves.Counted(count, unseen) | moves.GiveCount(count, unseen) if unseen:
            return [f"recount {count} unseen={unseen}"]
        case _ if verdict and verdict.call:
            return [f"recount {verdict.count}"]
        case moves.InPlay(dice, in_play):
            return [_about_die("in" if in_play else "out", reading) for reading in dice if reading.source != "photo"]
        case moves.Unsettled((*others, told), correction=True) if all(r.source != "photo" for r in others):
            return [_about_die(told.die.face if told.die.real else "none", told)]
        case _:
            return [made] if (made := statement(before, step)) else []
