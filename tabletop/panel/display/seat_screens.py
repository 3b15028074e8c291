"""The screens that a seat's key answers, the tally of a reveal with no call among them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tabletop.panel.logic.presses import holds_for
from tabletop.panel.output import Lights, Look, Screen, seat_light
from tabletop.referee.questions import Question
from tabletop.referee.sight import Uncalled
from tabletop.rules import FACES, Game, Note, Player, note
from tabletop.session import Snapshot


def hold_hint(numbers: Iterable[int]) -> tuple[Note, ...]:
    """How to press those of `numbers` that have no button, if there are any."""
    holds = holds_for(numbers)
    if not holds:
        return ()
    (first, low), (last, high) = min(holds.items()), max(holds.items())
    digits, meanings = (first, low) if first == last else (f"{first}-{last}", f"{low}-{high}")
    return (note("panel-hold-hint", digits=digits, numbers=meanings),)


def seat_look(
    stage: str,
    head: Note,
    asked: Note,
    game: Game,
    offered: Sequence[Player],
    presumed: str | None,
    *other_keys: Note,
    lit: str | None = None,
) -> Look:
    lights: Lights = {seat_light(game, one.name): "blink" if presumed in (None, one.name) else "on" for one in offered}
    cells = tuple(note("panel-seat", seat=player.seat, name=player.name) for player in offered)
    first = note("panel-presumed", name=presumed) if presumed else note("panel-press-seat")
    foot = first, *hold_hint(player.seat for player in offered), *other_keys
    return Look(stage, Screen(head, cells=cells, foot=foot), lights | ({lit: "on"} if lit else {}), (asked,))


def asks_for_a_seat(question: Question | None) -> bool:
    return question is not None and any(choice.name for choice in question.choices)


def digits_are_seats(snapshot: Snapshot) -> bool:
    """Whether one digit says who lost, or answers the camera. It never does while the table may be logging a bid."""
    view, question = snapshot.view, snapshot.view.question
    if view.uncalled:
        return True
    if not (view.game and question and asks_for_a_seat(question)):
        return False
    with_computers = any(player.computer for player in view.game.playing)
    logs_no_bids = snapshot.preferences.calls_only and not with_computers
    return logs_no_bids or view.game.call is not None or question.note.key == "who-won"


def question_look(game: Game, question: Question) -> Look:
    named = {choice.name for choice in question.choices}
    offered = [player for player in game.players if player.name in named]
    return seat_look("question", question.note, note("panel-press-seat"), game, offered, None)


def tally_look(game: Game, uncalled: Uncalled, question: Question | None) -> Look:
    rows = [
        (note("panel-tally-face"), tuple(map(str, FACES))),
        (note("panel-tally-plain"), tuple(str(count) for _, count, _ in uncalled.rows)),
        (note("panel-tally-wild"), tuple("" if face == 1 else str(count) for face, _, count in uncalled.rows)),
    ]
    lines = (question.note,) if question else (note("panel-tally-keys"),)
    keys = (note("panel-press-seat"),) if question else (note("panel-gained-key"),)
    foot = *keys, *hold_hint(player.seat for player in game.playing)
    screen = Screen(note("panel-cups-up"), lines, foot=foot, grid=tuple(rows[: 2 + uncalled.wild]))
    lights: Lights = {seat_light(game, player.name): "blink" for player in game.playing}
    return Look("tally", screen, lights | {"lose": "blink"})
