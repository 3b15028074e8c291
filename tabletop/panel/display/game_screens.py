"""How the game itself looks on the panel, when no mode is open over it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tabletop.panel.display.invitations import invitations
from tabletop.panel.logic.presses import holds_for
from tabletop.panel.output import SEAT_LIGHTS, Closeup, Lights, Look, Screen, seat_light, short
from tabletop.referee.questions import Question
from tabletop.referee.view import Ruling, Tally, View
from tabletop.rules import MOST_PLAYERS, Bid, Game, Note, Player, note, open_call
from tabletop.session import Snapshot
from tabletop.text.verdicts import change_note, count_note, outcome_note, sequel_notes

_BEATS_A_TURN = 3
_CUPS_SHOWN = 2


def hold_hint(numbers: Iterable[int]) -> tuple[Note, ...]:
    """How to press those of `numbers` that have no button, if there are any."""
    holds = holds_for(numbers)
    if not holds:
        return ()
    (first, low), (last, high) = min(holds.items()), max(holds.items())
    digits, meanings = (first, low) if first == last else (f"{first}-{last}", f"{low}-{high}")
    return (note("panel-hold-hint", digits=digits, numbers=meanings),)


def seat_cells(players: Iterable[Player]) -> tuple[Note, ...]:
    return tuple(note("panel-seat", seat=player.seat, name=player.name) for player in players)


def may_choose_direction(game: Game) -> bool:
    return game.rules.direction == "opener" and not game.bids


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
    return question.note.key in ("missing", "hand-short")


def asks_only_for_the_count(view: View) -> bool:
    return view.question is not None and view.question.note.key == "give-the-count"


def _running_total(tally: Tally) -> tuple[Note, ...]:
    cups = tuple(note("panel-cup", name=name, total=total) for name, total in tally)
    return (note("panel-run", parts=cups),) if cups else ()


def _in_turn(screens: Sequence[Screen], beat: int) -> Screen:
    return screens[beat // _BEATS_A_TURN % len(screens)]


def _no_game(snapshot: Snapshot, beat: int) -> Look:
    head, asked = note("panel-start"), note("panel-press-players")
    alone = Screen(head, (asked, *hold_hint(range(MOST_PLAYERS + 1))), foot=(note("panel-menu-hint"),))
    screen = _in_turn(invitations(snapshot, head, asked) or (alone,), beat)
    prompt = note("panel-ask-players", most=MOST_PLAYERS)
    return Look("no-game", screen, dict.fromkeys(SEAT_LIGHTS[1:], "blink"), (prompt,))


def _resume(game: Game) -> Look:
    names = tuple(player.name for player in game.playing)
    screen = Screen(note("panel-resume"), (note("panel-resume-keys"), note("panel-text", text=names)))
    lights: Lights = {"seat1": "blink", "seat2": "blink", "palifico": "on", "gain": "on"}
    return Look("resume", screen, lights, (note("panel-resume"), note("panel-resume-keys")))


def _counting(view: View, game: Game) -> Screen:
    """The bid about to be judged, until the first cup is up, and then the running total."""
    foot = (note("panel-count-hint"),)
    if not view.dice:
        return Screen(call_head(game), (note("panel-lift"),), short(open_call(game)[0].bid), foot)
    seen = note("panel-seen", seen=len(view.dice), in_play=game.dice_in_play)
    lines = _running_total(view.tally[-_CUPS_SHOWN:]) or (seen,)
    return Screen(call_head(game), lines, str(view.total), (seen, *foot) if view.tally else foot)


def _answer_keys(view: View, question: Question) -> tuple[Note, ...]:
    if view.offers_no:
        return (note("panel-yes-or-no"),)
    face = [note("panel-missing-keys")] if asks_for_a_missing_die(question) else []
    return *face, note("panel-type-count" if asks_only_for_the_count(view) else "panel-count-hint")


def _called(snapshot: Snapshot, game: Game) -> Look:
    view, head, lights = snapshot.view, call_head(game), call_lights(game)
    if (question := view.question) is None:
        return Look("called", _counting(view, game), lights)
    lights |= {"lose": "blink", "gain": "blink"}
    if question.owner and question.owner in (player.name for player in game.players):
        lights[seat_light(game, question.owner)] = "blink"
    if question.die is None:
        keys = _answer_keys(view, question)
        so_far = Bid(view.total, open_call(game)[0].bid.face)
        total = [note("panel-so-far", count=so_far)] if view.dice and view.wanted and not view.offers_ok else []
        screen = Screen(head, (note("panel-run", parts=(*total, question.note)),), foot=keys)
        if view.offers_no:  # nothing else tells which key is the no, so this row does not give way
            return Look("question", replace(screen, foot=(), notices=keys), lights, keys)
        return Look("question", screen, lights)
    asked = question.note
    if asked.key.startswith("which-face"):  # there is no ring on the panel's picture of it
        asked = note("panel-whose-face" if question.owner else "panel-which-face", name=question.owner)
    screen = Screen(head, (asked,), foot=(note("panel-die-keys"),), closeup=closeup(snapshot, question.die))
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
    opens = () if game.palifico else (note("panel-opens", name=turn),)  # the palifico line has named the opener
    screen = Screen(call_head(ruling.before), lines, foot=opens)
    if direction := _direction_notes(game):  # this one must not give way, since it answers a press
        screen = replace(screen, foot=(), notices=(*direction, *opens))
    return Look("palifico" if game.palifico else "lost" if lost else "gained", screen, lights)


def _won(snapshot: Snapshot, game: Game, winner: str, beat: int) -> Look:
    ruling, rematch = snapshot.view.ruling, note("panel-rematch")
    if ruling:
        result = Screen(call_head(ruling.before), _verdict_lines(ruling, game), foot=(rematch,))
    else:
        result = Screen(note("panel-game-over"), (note("wins", name=winner),), foot=(rematch,))
    screen = _in_turn((result, *invitations(snapshot, note("panel-game-over"), rematch)), beat)
    return Look("won", screen, {seat_light(game, winner): "blink", "gain": "blink"})


def _dice_note(game: Game) -> Note:
    return note("panel-palifico-dice" if game.palifico else "panel-dice", count=game.dice_in_play)


def _direction_notes(game: Game) -> tuple[Note, ...]:
    return (note(f"panel-goes-{game.direction}"),) if may_choose_direction(game) else ()


def _hand_cell(player: Player) -> Note:
    key = "panel-hand-and-spares" if player.spares else "panel-hand"
    return note(key, name=player.name, dice=player.dice, spares=player.spares)


def hands_screen(game: Game, snapshot: Snapshot) -> Screen:
    """Everybody's dice, under the standing bid or who opens."""
    hands = tuple(map(_hand_cell, game.playing))
    said, turn = game.standing, game.in_progress()
    head = note("panel-bid-by", name=said.bidder, bid=said.bid) if said else note("panel-opens", name=turn)
    next_press = note("panel-call-hint" if snapshot.preferences.calls_only else "panel-bid-hint")
    foot = *_direction_notes(game), _dice_note(game), next_press, note("panel-menu-hint")
    return Screen(head, cells=hands, foot=foot)


def _bidding(snapshot: Snapshot, game: Game) -> Look:
    turn = game.in_progress()
    if said := game.standing:
        turn_note = note("panel-turn", name=turn)
        screen = Screen(note("panel-bids", name=said.bidder), (turn_note,), short(said.bid), (_dice_note(game),))
    else:
        screen = hands_screen(game, snapshot)
    return Look("bidding", screen, {seat_light(game, turn): "on"})


def game_look(snapshot: Snapshot, beat: int) -> Look:
    view, game = snapshot.view, snapshot.view.game
    if game is None:
        return _no_game(snapshot, beat)
    if game.winner:
        return _won(snapshot, game, game.winner, beat)
    if snapshot.from_another_day:
        return _resume(game)
    if game.call:
        look = _called(snapshot, game)
    else:
        look = _ruled(view.ruling, game, beat) if view.ruling else _bidding(snapshot, game)
    if game.palifico:
        look = replace(look, lights={**look.lights, "palifico": "on"})
    if view.prompt and view.ruling:  # most likely the last round's dice, so the verdict stays
        return replace(look, screen=replace(look.screen, foot=(view.prompt,)))
    if view.prompt:
        return replace(look, stage="uncalled", screen=replace(look.screen, lines=(view.prompt,)))
    return look
