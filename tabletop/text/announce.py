"""What to say between two views. They may be several steps apart, so this compares them and knows of no moves."""

from __future__ import annotations

from tabletop.referee.view import Ruling, View
from tabletop.rules import Game, Note, note
from tabletop.text import verdicts

TAKEN_BACK = note("voice-taken-back")


def announcements(before: View | None, after: View) -> list[Note]:
    """With no `before`, this is how the game stands. Pass None whenever `before` is known to be of another game."""
    if after.game is None:
        return []
    if before is None or before.game is None or _another_game(before.game, after.game):
        return [*_arrival(after, after.game), *_asked(after)]
    repeated = _asked(before) == _asked(after) and before.question == after.question
    return [*_changes(before, before.game, after, after.game), *([] if repeated else _asked(after))]


def _asked(view: View) -> list[Note]:
    return [view.question.note] if view.question else [view.prompt] if view.prompt else []


def _names(game: Game) -> tuple[str, ...]:
    return tuple(player.name for player in game.players)


def _unplayed(game: Game) -> bool:
    return game.roll == 1 and not game.bids


def _another_game(old: Game, new: Game) -> bool:
    """A view does not name its game, so: one that a few undos or a change of seats do not explain."""
    strangers = len(set(_names(old)) ^ set(_names(new))) > 2
    return strangers or (_unplayed(new) and (old.roll > 2 or old.winner is not None))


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
    if ruling := after.ruling:
        if before.ruling and before.ruling.before.roll == ruling.before.roll:
            return _table(old, new) if before.ruling == ruling else _correction(before.ruling, ruling, new)
        if new.roll > old.roll:
            heard = old.roll == ruling.before.roll and _latest(old) == _latest(ruling.before)
            return _verdict(ruling, new, call_heard=heard)
    if new.roll < old.roll:
        return [TAKEN_BACK, *_standing(new)]
    if new.roll > old.roll:
        void = [] if new.bids or new.winner else [note("voice-reroll")]
        return [*_table(old, new), *void, _latest(new)]
    if len(new.bids) < len(old.bids) or (old.call and not new.call):
        return [TAKEN_BACK, *_standing(new)]
    moved = _latest(new) != _latest(old) or len(new.bids) > len(old.bids)
    return [*_table(old, new), *([_latest(new)] if moved and not _renamed(old, new) else [])]


def _verdict(ruling: Ruling, game: Game, call_heard: bool) -> list[Note]:
    call = verdicts.call_note(ruling)
    cups = [note("voice-cup", name=name, total=total) for name, total in ruling.tally]
    return [
        Note("voice-verdict-on", call.details) if call_heard else call,
        *cups,
        *verdicts.verdict_notes(ruling, game),
    ]


def _correction(was: Ruling, now: Ruling, game: Game) -> list[Note]:
    """Only what differs. A die that changes neither the count nor the verdict passes in silence."""
    parts = (verdicts.call_note, verdicts.count_note, verdicts.outcome_note)
    changed = [part(now) for part in parts if part(now) != part(was)]
    if verdicts.change_note(now) == verdicts.change_note(was):
        return [note("voice-corrected"), *changed, note("voice-stands")] if changed else []
    return [note("voice-corrected"), *changed, verdicts.change_note(now), *verdicts.sequel_notes(now, game)]


def _renamed(old: Game, new: Game) -> list[Note]:
    if len(old.players) != len(new.players):
        return []
    differing = [(was, now) for was, now in zip(_names(old), _names(new), strict=True) if was != now]
    return [note("voice-renamed", name=was, new_name=now) for was, now in differing] if len(differing) == 1 else []


def _table(old: Game, new: Game) -> list[Note]:
    """Changes of players, hands, seats and rules."""
    was, now = ({player.name: player.dice for player in game.players} for game in (old, new))
    notes = _renamed(old, new) or [
        *(note("voice-leaves", name=name) for name in was if name not in now),
        *(note("voice-joins", name=name) for name in now if name not in was),
    ]
    for name, dice in now.items():
        if was.get(name, dice) != dice:
            notes.append(note("voice-hand", name=name, dice=dice) if dice else note("is-out", name=name))
    if was.keys() == now.keys() and _names(old) != _names(new):
        notes.append(note("voice-seats", names=_names(new)))
    if (new.next_rules or new.rules) != (old.next_rules or old.rules):
        notes.append(note("voice-next-rules" if new.next_rules else "voice-rules"))
    return notes
