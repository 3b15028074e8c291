"""How the game itself looks on the panel, when no mode is open over it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tabletop.panel.display.invitations import invitations
from tabletop.panel.display.seat_screens import asks_for_a_seat, digits_are_seats, hold_hint, question_look, tally_look
from tabletop.panel.output import SEAT_LIGHTS, Closeup, Lights, Look, Screen, seat_light, short
from tabletop.referee.questions import Question
from tabletop.referee.readings import Dice, spelt
from tabletop.referee.view import Ruling, Tally, View
from tabletop.rules import MOST_PLAYERS, Bid, Game, Note, Player, note, open_call, pass_refusal
from tabletop.session import Snapshot
from tabletop.text.verdicts import call_note, change_note, finding_notes, sequel_notes, win_note

_BEATS_A_TURN = 3
_CUPS_SHOWN = 2


def may_choose_direction(game: Game) -> bool:
    return game.rules.direction == "opener" and not game.under_way


def call_head(game: Game) -> Note:
    if game.call and game.doubted:
        return note("panel-doubt", caller=game.call.caller, name=game.doubted)
    said, call = open_call(game)
    return note("panel-call", caller=call.caller, call=call.kind, bidder=said.bidder, bid=said.bid)


def call_lights(game: Game) -> Lights:
    assert game.call
    doubted = game.doubted or open_call(game)[0].bidder
    return {seat_light(game, doubted): "on", seat_light(game, game.call.caller): "on"}


def closeup(snapshot: Snapshot, die_id: int) -> Closeup | None:
    dice = {reading.id: reading.die for reading in snapshot.view.dice if reading.die.x >= 0}
    if snapshot.picture_size is None or die_id not in dice:
        return None
    width, height = snapshot.picture_size
    spots = {other: (round(die.x / width, 2), round(die.y / height, 2)) for other, die in dice.items()}
    return Closeup(spots.pop(die_id), tuple(spots.values()), snapshot.crops.get(die_id))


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


def _computers_hands(dice: Dice) -> tuple[Note, ...]:
    """They have no cups to lift, so this is where the table sees their dice."""
    theirs = [reading for reading in dice if reading.source == "computer"]
    names = dict.fromkeys(reading.owner for reading in theirs)
    hands = ((name, tuple(reading for reading in theirs if reading.owner == name)) for name in names)
    return tuple(note("panel-hand", name=name, dice=spelt(hand)) for name, hand in hands)


def _counting(view: View, game: Game) -> Screen:
    """The bid about to be judged, until the first cup is up, and then the running total."""
    if game.doubted:
        return Screen(call_head(game), (note("panel-lift-one", name=game.doubted),))
    foot = (*_computers_hands(view.dice), note("panel-count-hint"))
    if all(reading.source == "computer" for reading in view.dice):
        return Screen(call_head(game), (note("panel-lift"),), short(open_call(game)[0].bid), foot)
    seen = note("panel-seen", seen=len(view.dice), in_play=game.dice_in_play)
    lines = _running_total(view.tally[-_CUPS_SHOWN:]) or (seen,)
    return Screen(call_head(game), lines, str(view.total), (seen, *foot) if view.tally else foot)


def _answer_keys(view: View, game: Game, question: Question) -> tuple[Note, ...]:
    if view.offers_no:
        return (note("panel-one-or-two" if game.doubted else "panel-yes-or-no"),)
    if asks_for_a_seat(question):
        return note("panel-press-seat"), *hold_hint(player.seat for player in game.players)
    keys = {
        "panel-leave-out-key": question.yes == "leave-them-out",
        "panel-extra-keys": any(choice.face for choice in question.choices),
        "panel-missing-keys": question.wants_die,
        "panel-type-count" if asks_only_for_the_count(view) else "panel-count-hint": not game.doubted,
    }
    return tuple(note(key) for key, offered in keys.items() if offered)


def _about_a_die(question: Question) -> Note:
    """There is no ring on the panel's picture of it."""
    if question.note.key.startswith("cocked"):
        return note("panel-cocked")
    if question.note.key.startswith(("which-face", "hold-the-phone")):
        return note("panel-whose-face" if question.owner else "panel-which-face", name=question.owner)
    return question.note


def _briefly(asked: Note) -> Note:
    """The keys that answer take a row, and say the rest."""
    return Note(f"panel-{asked.key}", asked.details) if asked.key in ("too-many", "hand-long") else asked


def _called(snapshot: Snapshot, game: Game) -> Look:
    view, head, lights = snapshot.view, call_head(game), call_lights(game)
    if (question := view.question) is None:
        return Look("called", _counting(view, game), lights)
    lights |= {"lose": "blink", "gain": "blink"}
    if question.owner and question.owner in (player.name for player in game.players):
        lights[seat_light(game, question.owner)] = "blink"
    if question.die is not None:
        die = closeup(snapshot, question.die)
        return Look(
            "question", Screen(head, (_about_a_die(question),), foot=(note("panel-die-keys"),), closeup=die), lights
        )
    keys, lines = _answer_keys(view, game, question), [_briefly(question.note)]
    if asks_only_for_the_count(view) and view.dice:
        lines = [note("panel-count-the-people", count=Bid(view.computers_total, open_call(game)[0].bid.face))]
    elif view.dice and view.wanted and not (view.offers_ok or question.choices):
        lines.insert(0, note("panel-so-far", count=Bid(view.total, open_call(game)[0].bid.face)))
    screen = Screen(head, (note("panel-run", parts=tuple(lines)),), foot=(*keys, *_computers_hands(view.dice)))
    if view.offers_no or question.choices:  # nothing else tells which keys answer, so this row does not give way
        return Look("question", replace(screen, foot=(), notices=keys), lights, keys)
    return Look("question", screen, lights)


def _verdict_head(ruling: Ruling) -> Note:
    return call_head(ruling.before) if ruling.verdict.call else call_note(ruling)


def _verdict_lines(ruling: Ruling, game: Game) -> tuple[Note, ...]:
    *found, change = finding_notes(ruling)
    paragraphs = tuple(found), (change, *sequel_notes(ruling, game))
    return tuple(note("panel-run", parts=parts) for parts in paragraphs if parts)


def _ruled(ruling: Ruling, game: Game, beat: int) -> Look:
    turn, lost = game.in_progress(), ruling.verdict.change < 0
    lights: Lights = {seat_light(game, turn): "on", "lose" if lost else "gain": "on"}
    if ruling.verdict.player in (player.name for player in game.players):
        lights[seat_light(game, ruling.verdict.player)] = "blink"
    lines = _verdict_lines(ruling, game)
    if ruling.tally and beat // _BEATS_A_TURN % 2:
        lines = (*_running_total(ruling.tally), change_note(ruling))
    elif (hands := _computers_hands(ruling.dice)) and beat // _BEATS_A_TURN % 2:
        lines = (*hands, change_note(ruling))
    opens = () if game.palifico else (note("panel-opens", name=turn),)  # the palifico line has named the opener
    screen = Screen(_verdict_head(ruling), lines, foot=opens)
    if direction := _direction_notes(game):  # this one must not give way, since it answers a press
        screen = replace(screen, foot=(), notices=(*direction, *opens))
    return Look("palifico" if game.palifico else "lost" if lost else "gained", screen, lights)


def _won(snapshot: Snapshot, game: Game, beat: int) -> Look:
    ruling, rematch = snapshot.view.ruling, note("panel-rematch")
    if ruling and not game.ended:
        result = Screen(_verdict_head(ruling), _verdict_lines(ruling, game), foot=(rematch,))
    else:
        result = Screen(note("panel-game-over"), (win_note(game),), foot=(rematch,))
    screen = _in_turn((result, *invitations(snapshot, note("panel-game-over"), rematch)), beat)
    lights: Lights = {seat_light(game, name): "blink" for name in game.leaders}
    return Look("won", screen, lights | {"gain": "blink"})


def _dice_note(game: Game) -> Note:
    return note("panel-palifico-dice" if game.palifico else "panel-dice", count=game.dice_in_play)


def _direction_notes(game: Game) -> tuple[Note, ...]:
    return (note(f"panel-goes-{game.direction}"),) if may_choose_direction(game) else ()


def _hand_cell(player: Player) -> Note:
    key = "panel-hand-and-spares" if player.spares else "panel-hand"
    return note(key, name=player.name, dice=player.dice, spares=player.spares)


def _next_press(game: Game, snapshot: Snapshot) -> tuple[Note, ...]:
    if not snapshot.preferences.calls_only:
        return (note("panel-bid-hint"),)
    with_computers = any(player.computer for player in game.playing)
    return note("panel-call-hint"), *([note("panel-type-bid-hint")] if with_computers else [])


def hands_screen(game: Game, snapshot: Snapshot) -> Screen:
    """Everybody's dice, under the standing bid or who opens."""
    hands = tuple(map(_hand_cell, game.playing))
    said, turn = game.standing, game.in_progress()
    if snapshot.view.bids_afresh:  # who opens is not known
        head = note("panel-next-round")
    else:
        head = note("panel-bid-by", name=said.bidder, bid=said.bid) if said else note("panel-opens", name=turn)
    foot = *_direction_notes(game), _dice_note(game), *_next_press(game, snapshot), note("panel-menu-hint")
    return Screen(head, cells=hands, foot=foot)


def _bidding(snapshot: Snapshot, game: Game) -> Look:
    turn, said = game.in_progress(), game.standing
    if snapshot.view.bids_afresh or not game.under_way:
        screen = hands_screen(game, snapshot)
    else:
        head = note("panel-passes", name=game.passer) if game.passer else note("panel-bids", name=said and said.bidder)
        may_pass = () if pass_refusal(game) or snapshot.preferences.calls_only else (note("panel-paso-hint"),)
        screen = Screen(
            head, (note("panel-turn", name=turn),), short(said.bid) if said else "", (_dice_note(game), *may_pass)
        )
    return Look("bidding", screen, {seat_light(game, turn): "on"})


def _between_calls(snapshot: Snapshot, game: Game, beat: int) -> Look:
    view = snapshot.view
    if view.uncalled:
        return tally_look(game, view.uncalled, view.question)
    if view.question and digits_are_seats(snapshot):
        return question_look(game, view.question)
    look = _ruled(view.ruling, game, beat) if view.ruling else _bidding(snapshot, game)
    if view.question:
        keys = note("panel-answer-key")
        return replace(look, screen=replace(look.screen, foot=(), notices=(view.question.note, keys)), prompt=(keys,))
    if view.prompt and view.ruling:  # most likely the last round's dice, so the verdict stays
        return replace(look, screen=replace(look.screen, foot=(view.prompt,)))
    if view.prompt:
        return replace(look, stage="uncalled", screen=replace(look.screen, lines=(view.prompt,)))
    return look


def game_look(snapshot: Snapshot, beat: int) -> Look:
    view, game = snapshot.view, snapshot.view.game
    if game is None:
        return _no_game(snapshot, beat)
    if game.winner:
        return _won(snapshot, game, beat)
    if snapshot.from_another_day:
        return _resume(game)
    look = _called(snapshot, game) if game.call else _between_calls(snapshot, game, beat)
    if view.news and not view.ruling:
        look = replace(look, screen=replace(look.screen, notices=(*look.screen.notices, view.news)))
    return replace(look, lights={**look.lights, "palifico": "on"}) if game.palifico else look
