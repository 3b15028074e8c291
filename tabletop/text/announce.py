"""What to say between two views. They may be several steps apart, so this compares them and knows of no moves."""

from __future__ import annotations

from collections.abc import Sequence

from tabletop.referee.view import Ruling, Tally, View
from tabletop.rules import Game, Note, note
from tabletop.text import verdicts

_TAKEN_BACK = note("voice-taken-back")


def announcements(before: View | None, after: View) -> list[Note]:
    """Pass None for `before` when there was no view, or it was of another game."""
    if after.game is None:
        return []
    if before is None or before.game is None:
        return [*filter(None, [after.undone]), *_arrival(after, after.game), *_asked(after)]
    repeated = _asked(before) == _asked(after) and before.question == after.question
    return [*_changes(before, before.game, after, after.game), *([] if repeated else _asked(after))]


def where_it_stands(view: View) -> list[Note]:
    """For whoever asks: the standing verdict again, or else the round so far."""
    if (game := view.game) is None:
        return [note("no-game")]
    if view.ruling:
        return _verdict(view.ruling, game, call_heard=False)
    if game.winner:
        return [_opening(game)]
    palifico = [note("voice-palifico")] if game.palifico and game.bids else []
    direction = [_direction(game)] if game.direction == "right" else []
    cups = _running_total(None, view)
    return [
        note("voice-in-play", dice=game.dice_in_play),
        *palifico,
        *direction,
        *_standing(game),
        *cups,
        *_asked(view),
    ]


def takes_back(notes: Sequence[Note]) -> bool:
    return any(said.key in (_TAKEN_BACK.key, "took-back") for said in notes)


def _asked(view: View) -> list[Note]:
    return [view.question.note] if view.question else [view.prompt] if view.prompt else []


def _names(game: Game) -> tuple[str, ...]:
    return tuple(player.name for player in game.players)


def _unplayed(game: Game) -> bool:
    return game.roll == 1 and not game.bids


def _direction(game: Game) -> Note:
    return note(f"voice-runs-{game.direction}")


def _opening(game: Game) -> Note:
    if game.winner:
        return note("wins", name=game.winner)
    return note("palifico-round" if game.palifico else "voice-opens", name=game.turn)


def _latest(game: Game) -> Note:
    """The open call, else the standing bid, else who opens."""
    if (said := game.standing) is None:
        return _opening(game)
    if game.call is None:
        return note("said-bid", bidder=said.bidder, bid=said.bid)
    return note("said-call", caller=game.call.caller, call=game.call.kind, bidder=said.bidder, bid=said.bid)


def _standing(game: Game) -> list[Note]:
    return [_latest(game), *([note("voice-turn", name=game.turn)] if game.bids and not game.call else [])]


def _arrival(view: View, game: Game) -> list[Note]:
    if view.ruling:
        return _verdict(view.ruling, game, call_heard=False)
    return [note("voice-new-game"), _opening(game)] if _unplayed(game) else _standing(game)


def _changes(before: View, old: Game, after: View, new: Game) -> list[Note]:
    ruling = after.ruling
    if after.undone and after.revision != before.revision:
        is_news = ruling != before.ruling and not _renames(old, new) if before.ruling else new.roll > old.roll
        return [after.undone, *(_outcome(ruling, new) if ruling and is_news else _standing(new))]
    if ruling and before.ruling and before.ruling.before.roll == ruling.before.roll:
        unchanged = before.ruling == ruling or _renames(old, new)
        return _table(old, new) if unchanged else _correction(before.ruling, ruling, new)
    if ruling and new.roll > old.roll:
        heard = old.roll == ruling.before.roll and _latest(old) == _latest(ruling.before)
        return _verdict(ruling, new, call_heard=heard, cups_heard=_whole_hands(before) if heard else ())
    if new.roll > old.roll:
        void = [] if new.bids or new.winner else [note("voice-reroll")]
        return [*_table(old, new), *void, _latest(new)]
    if new.roll < old.roll or (not new.call and (old.call or len(new.bids) < len(old.bids))):
        return [_TAKEN_BACK, *_standing(new)]
    moved = (_latest(new) != _latest(old) or len(new.bids) > len(old.bids)) and not _renames(old, new)
    cups = [] if _renames(old, new) else _running_total(None if moved else before, after)
    return [*_table(old, new), *([_latest(new)] if moved else []), *cups]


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


def _running_total(before: View | None, after: View) -> list[Note]:
    """The newest total of an open call, if a cup has come up. It names the cup where hands are told apart."""
    if after.tally or after.question:
        return _cups(_whole_hands(before) if before else (), _whole_hands(after))[-1:]
    more_dice = len(after.dice) > (len(before.dice) if before else 0)
    return [note("voice-so-far", total=after.total)] if more_dice else []


def is_running_total(notes: Sequence[Note]) -> bool:
    return all(said.key in ("voice-cup", "voice-so-far") for said in notes)


def _next_opener(game: Game) -> list[Note]:
    """A win and a palifico round are announced with the verdict itself."""
    return [] if game.winner or game.palifico else [_opening(game)]


def _outcome(ruling: Ruling, game: Game) -> list[Note]:
    return [*verdicts.verdict_notes(ruling, game), *_next_opener(game)]


def _verdict(ruling: Ruling, game: Game, call_heard: bool, cups_heard: Tally = ()) -> list[Note]:
    call = verdicts.call_note(ruling)
    opening = Note("voice-verdict-on", call.details) if call_heard else call
    return [opening, *_cups(cups_heard, _matches(ruling.tally)), *_outcome(ruling, game)]


def _correction(was: Ruling, now: Ruling, game: Game) -> list[Note]:
    """Only what differs. A die that changes neither the count nor the verdict passes in silence."""
    parts = (verdicts.call_note, verdicts.count_note, verdicts.outcome_note)
    changed = [part(now) for part in parts if part(now) != part(was)]
    if verdicts.change_note(now) == verdicts.change_note(was):
        return [note("voice-corrected"), *changed, note("voice-stands")] if changed else []
    sequel = [*verdicts.sequel_notes(now, game), *_next_opener(game)]
    return [note("voice-corrected"), *changed, verdicts.change_note(now), *sequel]


def _renames(old: Game, new: Game) -> dict[str, str]:
    """The new name of each player who has one, known by their seat."""
    if [player.seat for player in old.players] != [player.seat for player in new.players]:
        return {}
    pairs = zip(_names(old), _names(new), strict=True)
    return {was: now for was, now in pairs if was not in _names(new) and now not in _names(old)}


def _table(old: Game, new: Game) -> list[Note]:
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
