"""The sentences that the voice has for a verdict, a position and a change to the table."""

from __future__ import annotations

from collections.abc import Sequence

from tabletop.referee.view import Ruling, Tally, View
from tabletop.rules import Bid, Game, Note, note
from tabletop.text import verdicts


def where_it_stands(view: View) -> list[Note]:
    """For whoever asks: the standing verdict or the tally again, or else the round so far."""
    if (game := view.game) is None:
        return [note("no-game")]
    if view.ruling and not game.ended:
        return [*verdict(view.ruling, view, game), *asked(view)]
    if game.winner:
        return [_opening(game)]
    if view.uncalled:
        return [*verdicts.tally_notes(view.uncalled), *asked(view)]
    if view.bids_afresh:
        return [note("no-call-logged"), *asked(view)]
    palifico = [note("voice-palifico")] if game.palifico and game.under_way else []
    direction = [_direction(game)] if game.direction == "right" else []
    in_play = note("voice-in-play", dice=game.dice_in_play)
    return [in_play, *palifico, *direction, *standing(game), *running_total(None, view), *asked(view)]


def asked(view: View) -> list[Note]:
    if view.question is None:
        return [view.prompt] if view.prompt else []
    said = view.game.standing if view.game else None
    if said and view.question.note.key == "give-the-count" and any(r.source == "computer" for r in view.dice):
        return [note("voice-count-the-cups", count=Bid(view.computers_total, said.bid.face))]
    return [view.question.note]


def _names(game: Game) -> tuple[str, ...]:
    return tuple(player.name for player in game.players)


def _direction(game: Game) -> Note:
    return note(f"happened-{game.direction}")


def _opening(game: Game) -> Note:
    if game.winner:
        return verdicts.win_note(game)
    return note("palifico-round" if game.palifico else "voice-opens", name=game.turn)


def latest(game: Game) -> Note:
    """The open call, else the pass or the standing bid, else who opens."""
    if game.call:
        return verdicts.open_call_note(game)
    if game.passer:
        return note("said-pass", name=game.passer)
    return note("said-bid", bidder=said.bidder, bid=said.bid) if (said := game.standing) else _opening(game)


def standing(game: Game) -> list[Note]:
    if game.call or not game.under_way:
        return [latest(game)]
    passed_over = (
        [note("said-bid", bidder=said.bidder, bid=said.bid)] if game.passer and (said := game.standing) else []
    )
    return [*passed_over, latest(game), note("voice-turn", name=game.turn)]


def arrival(view: View, game: Game) -> list[Note]:
    """For a game of which nothing has been said yet."""
    if view.ruling:
        return verdict(view.ruling, view, game)
    return (
        [note("happened-start", name=game.turn)]
        if game.roll == 1 and game.turn and not game.under_way
        else standing(game)
    )


def _matches(tally: Tally) -> Tally:
    """Each hand's own share of a running total."""
    return tuple((name, total - (tally[at - 1][1] if at else 0)) for at, (name, total) in enumerate(tally))


def _whole_hands(view: View) -> Tally:
    return tuple((name, matches) for name, matches in _matches(view.tally) if name not in view.wanted)


def _cups(heard: Tally, hands: Tally) -> list[Note]:
    """The running total after each hand not yet heard. It always goes on from the others, whichever came up first."""
    known = dict(heard)
    total, notes = sum(matches for name, matches in hands if name in known), []
    for name, matches in hands:
        if name not in known:
            notes.append(note("voice-cup", name=name, total=(total := total + matches)))
    return notes


def running_total(before: View | None, after: View) -> list[Note]:
    """The newest total of an open call, if a cup has come up. It names the cup where hands are told apart."""
    if all(reading.source == "computer" for reading in after.dice) or (after.game and after.game.doubted):
        return []
    if after.tally or after.question:
        return _cups(_whole_hands(before) if before else (), _whole_hands(after))[-1:]
    more_dice = len(after.dice) > (len(before.dice) if before else 0)
    return [note("voice-so-far", total=after.total)] if more_dice else []


def is_running_total(notes: Sequence[Note]) -> bool:
    return all(said.key in ("voice-cup", "voice-so-far") for said in notes)


def _sequel(ruling: Ruling, view: View, game: Game) -> list[Note]:
    """A win and a palifico round name their player. Nobody opens a round that has been played since."""
    opens = [] if game.winner or game.palifico or game.under_way or view.uncalled else [_opening(game)]
    return [*verdicts.sequel_notes(ruling, game), *opens]


def camera_saw(ruling: Ruling) -> Note:
    return note("camera-saw-loss" if ruling.verdict.change < 0 else "camera-saw-gain", name=ruling.verdict.player)


def outcome(ruling: Ruling, view: View, game: Game) -> list[Note]:
    if ruling.by_camera:
        return [camera_saw(ruling), *_sequel(ruling, view, game)]
    return [*verdicts.finding_notes(ruling), *_sequel(ruling, view, game)]


def verdict(ruling: Ruling, view: View, game: Game, heard: View | None = None) -> list[Note]:
    """`heard` is the open call as the table last heard of it, which then needs only a short reminder."""
    if ruling.verdict.call is None:
        return outcome(ruling, view, game)
    call = verdicts.call_note(ruling)
    reminder = Note("voice-verdict-on-pass" if ruling.verdict.paso else "voice-verdict-on", call.details)
    cups = _cups(_whole_hands(heard) if heard else (), _matches(ruling.tally))
    return [reminder if heard else call, *cups, *outcome(ruling, view, game)]


def is_reminder(said: Note) -> bool:
    return said.key.startswith("voice-verdict-on")


def correction(was: Ruling, now: Ruling, view: View, game: Game) -> list[Note]:
    """Only what differs."""
    parts = (verdicts.call_note, verdicts.count_note, verdicts.outcome_note) if now.verdict.call else ()
    changed = [part(now) for part in parts if part(now) != part(was)]
    if verdicts.change_note(now) == verdicts.change_note(was):
        return [note("voice-corrected"), *changed, note("voice-stands")] if changed else []
    return [note("voice-corrected"), *changed, verdicts.change_note(now), *_sequel(now, view, game)]


def _renames(old: Game, new: Game) -> dict[str, str]:
    """The new name of each player who has one, known by their seat."""
    if [player.seat for player in old.players] != [player.seat for player in new.players]:
        return {}
    pairs = zip(_names(old), _names(new), strict=True)
    return {was: now for was, now in pairs if was not in _names(new) and now not in _names(old)}


def table_changes(old: Game, new: Game) -> list[Note]:
    """Changes of players, hands, seats, rules and direction."""
    renames = _renames(old, new)
    was = {renames.get(player.name, player.name): player.dice for player in old.players}
    now = {player.name: player.dice for player in new.players}
    notes = [
        *(note("voice-renamed", name=name, new_name=new_name) for name, new_name in renames.items()),
        *(note("voice-leaves", name=name) for name in was if name not in now),
        *(note("voice-joins", name=name) for name in now if name not in was),
    ]
    for name, dice in now.items():
        if was.get(name, dice) != dice:
            notes.append(note("voice-hand", name=name, dice=dice) if dice else note("is-out", name=name))
    if was.keys() == now.keys() and list(was) != list(now):
        notes.append(note("voice-seats", names=_names(new)))
    if (new.next_rules or new.rules) != (old.next_rules or old.rules):
        notes.append(note("voice-next-rules" if new.next_rules else "voice-rules"))
    if new.direction != (old.direction if old.roll == new.roll else "left"):
        notes.append(_direction(new))
    return notes
