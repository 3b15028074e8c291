"""How the game itself looks on the panel, when no mode is open over it."""

from __future__ import annotations

from dataclasses import replace
from urllib.parse import quote

from tabletop.panel.output import SEAT_LIGHTS, Closeup, Lights, Look, Screen, seat_light, short
from tabletop.referee.questions import Question
from tabletop.referee.view import Ruling, Tally
from tabletop.rules import Game, Note, note, open_call
from tabletop.session import Snapshot
from tabletop.text.verdicts import change_note, count_note, outcome_note, sequel_notes

_BEATS_A_TURN = 3


def join_link(snapshot: Snapshot) -> str | None:
    if snapshot.address and snapshot.code:
        return f"{snapshot.address}/?code={quote(snapshot.code)}"
    return snapshot.address


def join_screen(snapshot: Snapshot, head: Note, *lines: Note) -> Screen:
    """`lines`, and beside them how to reach the page if it is on offer."""
    if not snapshot.address:
        return Screen(head, lines, foot=(note("panel-menu-hint"),))
    address = note("panel-text", text=snapshot.address.removeprefix("http://"))
    code = [note("panel-code", code=snapshot.code)] if snapshot.code else []
    return Screen(head, (*lines, address, *code), qr=join_link(snapshot))


def call_head(game: Game) -> Note:
    said, call = open_call(game)
    return note("panel-call", caller=call.caller, call=call.kind, bidder=said.bidder, bid=said.bid)


def call_lights(game: Game) -> Lights:
    said, call = open_call(game)
    return {seat_light(game, said.bidder): "on", seat_light(game, call.caller): "on"}


def closeup(snapshot: Snapshot, die_id: int) -> Closeup | None:
    dice = {reading.id: reading.die for reading in snapshot.view.dice if reading.die.x >= 0}
    if snapshot.picture_size is None or die_id not in dice:
        return None
    width, height = snapshot.picture_size
    spots = {other: (round(die.x / width, 2), round(die.y / height, 2)) for other, die in dice.items()}
    return Closeup(spots.pop(die_id), tuple(spots.values()), snapshot.crops.get(die_id))


def asks_for_a_missing_die(question: Question) -> bool:
    return question.note.key in ("missing", "missing-whose")


def _running_total(tally: Tally) -> tuple[Note, ...]:
    cups = tuple(note("panel-cup", name=name, total=total) for name, total in tally)
    return (note("panel-run", parts=cups),) if cups else ()


def _no_game(snapshot: Snapshot) -> Look:
    screen = join_screen(snapshot, note("panel-start"), note("panel-press-players"))
    return Look("no-game", screen, dict.fromkeys(SEAT_LIGHTS[1:], "blink"), (note("panel-ask-players"),))


def _resume(game: Game) -> Look:
    names = tuple(player.name for player in game.playing)
    screen = Screen(note("panel-resume"), (note("panel-resume-keys"), note("panel-text", text=names)))
    lights: Lights = {"seat1": "blink", "seat2": "blink", "palifico": "on", "gain": "on"}
    return Look("resume", screen, lights, (note("panel-resume"), note("panel-resume-keys")))


def live_view_look() -> Look:
    screen = Screen(note("panel-live-view"), (note("live-view-asked"), note("panel-live-view-keys")))
    return Look("live-view", screen, dict.fromkeys(("palifico", "lose", "gain"), "blink"))


def _called(snapshot: Snapshot, game: Game) -> Look:
    view, head, lights = snapshot.view, call_head(game), call_lights(game)
    if view.question is None:
        lines = _running_total(view.tally) or (note("panel-lift"),)
        big = "" if view.tally else short(open_call(game)[0].bid)
        return Look("called", Screen(head, lines, big, (note("panel-count-hint"),)), lights)
    lights |= {"lose": "blink", "gain": "blink"}
    if view.question.die is None:
        keys = note("panel-missing-keys" if asks_for_a_missing_die(view.question) else "panel-count-hint")
        return Look("question", Screen(head, (view.question.note,), foot=(keys,)), lights)
    owner = next((reading.owner for reading in view.dice if reading.id == view.question.die), None)
    if owner and any(player.name == owner for player in game.players):
        lights[seat_light(game, owner)] = "blink"
    asked = note("panel-whose-face" if owner else "panel-which-face", name=owner)
    screen = Screen(head, (asked,), foot=(note("panel-die-keys"),), closeup=closeup(snapshot, view.question.die))
    return Look("question", screen, lights)


def _verdict_lines(ruling: Ruling, game: Game) -> tuple[Note, ...]:
    found = note("panel-run", parts=(count_note(ruling), outcome_note(ruling)))
    return found, note("panel-run", parts=(change_note(ruling), *sequel_notes(ruling, game)))


def _ruled(ruling: Ruling, game: Game, beat: int) -> Look:
    turn, lost = game.in_progress(), ruling.verdict.change < 0
    lights: Lights = {seat_light(game, turn): "on", "lose" if lost else "gain": "on"}
    if ruling.verdict.player in (player.name for player in game.players):
        lights[seat_light(game, ruling.verdict.player)] = "blink"
    lines = _verdict_lines(ruling, game)
    if ruling.tally and beat // _BEATS_A_TURN % 2:
        lines = (*_running_total(ruling.tally), change_note(ruling))
    foot = () if game.palifico else (note("panel-opens", name=turn),)  # the palifico line has named the opener
    screen = Screen(call_head(ruling.before), lines, foot=foot)
    return Look("palifico" if game.palifico else "lost" if lost else "gained", screen, lights)


def _won(snapshot: Snapshot, game: Game, winner: str, beat: int) -> Look:
    ruling, rematch = snapshot.view.ruling, note("panel-rematch")
    if snapshot.address and beat // _BEATS_A_TURN % 2:
        screen = join_screen(snapshot, note("panel-game-over"), rematch)
    elif ruling:
        screen = Screen(call_head(ruling.before), _verdict_lines(ruling, game), foot=(rematch,))
    else:
        screen = Screen(note("panel-game-over"), (note("wins", name=winner),), foot=(rematch,))
    return Look("won", screen, {seat_light(game, winner): "blink", "gain": "blink"})


def _bidding(game: Game) -> Look:
    turn = game.in_progress()
    table = note("panel-palifico-dice" if game.palifico else "panel-dice", count=game.dice_in_play)
    if said := game.standing:
        screen = Screen(
            note("panel-bids", name=said.bidder), (note("panel-turn", name=turn),), short(said.bid), (table,)
        )
    else:
        hands = tuple(note("panel-cup", name=player.name, total=player.dice) for player in game.playing)
        lines = note("panel-run", parts=hands), table
        screen = Screen(note("panel-opens", name=turn), lines, foot=(note("panel-bid-hint"), note("panel-menu-hint")))
    return Look("bidding", screen, {seat_light(game, turn): "on"})


def game_look(snapshot: Snapshot, beat: int) -> Look:
    view, game = snapshot.view, snapshot.view.game
    if game is None:
        return _no_game(snapshot)
    if game.winner:
        return _won(snapshot, game, game.winner, beat)
    if snapshot.from_another_day:
        return _resume(game)
    look = _called(snapshot, game) if game.call else _ruled(view.ruling, game, beat) if view.ruling else _bidding(game)
    if game.palifico:
        look = replace(look, lights={**look.lights, "palifico": "on"})
    if view.prompt and view.ruling:  # most likely the last round's dice, so the verdict stays
        return replace(look, screen=replace(look.screen, foot=(view.prompt,)))
    if view.prompt:
        return replace(look, stage="uncalled", screen=replace(look.screen, lines=(view.prompt,)))
    return look
