"""What to say of the numbered events between two snapshots, for the box's voice and the page's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tabletop.referee.view import Ruling, View
from tabletop.rules import Game, Note, note
from tabletop.session.happenings import Happening
from tabletop.session.snapshot import Snapshot
from tabletop.text import announce, verdicts

_MOVES = ("bid", "pass", "call")
_ARRANGEMENTS = ("table", "rules", "direction", "start")
_TAKEN_BACK = note("happened-taken-back")


def events_between(before: Snapshot, after: Snapshot) -> tuple[Happening, ...]:
    return after.since((before.happenings[-1].number or 0) if before.happenings else 0)


@dataclass(frozen=True)
class _News:
    """An event that is taken back before anybody has heard of it is in neither list."""

    fresh: Sequence[Happening]
    retracted: Sequence[Happening]

    @classmethod
    def of(cls, events: Sequence[Happening]) -> _News:
        gone = [event.takes_back for event in events if event.takes_back]
        numbers, numbers_gone = {event.number for event in events}, {event.number for event in gone}
        fresh = [event for event in events if not event.takes_back and event.number not in numbers_gone]
        return cls(fresh, [event for event in gone if event.number not in numbers])

    def has(self, *kinds: str) -> bool:
        return any(event.kind in kinds for event in self.fresh)

    @property
    def ruling(self) -> Ruling | None:
        return next((event.ruling for event in reversed(self.fresh) if event.ruling), None)

    def replaced_by(self, ruling: Ruling) -> Ruling | None:
        """The verdict that the table had heard on the same roll."""
        return next((was.ruling for was in self.retracted if was.ruling and was.roll == ruling.before.roll), None)


def narration(before: Snapshot | None, after: Snapshot) -> list[Note]:
    """`before` is the last that the table has heard of, if any."""
    view = after.view
    if view.game is None:
        return []
    if before is None or before.view.game is None or before.game_id != after.game_id:
        return [*filter(None, [view.undone]), *announce.arrival(view, view.game), *announce.asked(view)]
    news = _News.of(events_between(before, after))
    if view.undone and view.revision != before.view.revision:
        told = [view.undone, *_after_undo(news, view, view.game)]
    elif ruling := news.ruling:
        told = _ruled(ruling, news, before.view, view, view.game)
    else:
        told = _played(news, before.view, before.view.game, view, view.game)
    tally = verdicts.tally_notes(view.uncalled) if view.uncalled and news.has("tally") else []
    asked_already = announce.asked(before.view) == announce.asked(view) and before.view.question == view.question
    return [*told, *tally, *([] if asked_already else announce.asked(view))]


def takes_back(notes: Sequence[Note]) -> bool:
    return any(said.key in (_TAKEN_BACK.key, "took-back") for said in notes)


def tells_a_verdict(before: Snapshot | None, after: Snapshot) -> bool:
    return bool(_News.of(events_between(before, after)).ruling if before else after.view.ruling)


def _after_undo(news: _News, view: View, game: Game) -> list[Note]:
    if view.ruling and news.ruling:
        return announce.outcome(view.ruling, view, game)
    return announce.standing(game)


def _ruled(ruling: Ruling, news: _News, before: View, view: View, game: Game) -> list[Note]:
    """The camera may place a round's ending before bids that the table has heard, which pass to other bidders."""
    if was := news.replaced_by(ruling):
        told = announce.correction(was, ruling, view, game)
    elif any(event.kind == "call" and event.roll == ruling.before.roll for event in news.fresh):
        told = announce.verdict(ruling, view, game)
    else:
        told = announce.verdict(ruling, view, game, heard=before)
    earlier = [event.ruling for event in news.fresh if event.ruling][:-1]
    worked_out = [announce.camera_saw(other) for other in earlier if other.by_camera]
    return [*worked_out, *told, *([announce.latest(game)] if game.under_way else [])]


def _played(news: _News, before: View, old: Game, view: View, game: Game) -> list[Note]:
    """Of several bids only the last is worth the time."""
    arranged = any(event.kind in _ARRANGEMENTS for event in (*news.fresh, *news.retracted))
    arranged |= old.rules != game.rules  # before a game's first move, the change is made in its start
    table = announce.table_changes(old, game) if arranged else []
    if any(event.kind in (*_MOVES, "verdict", "reroll") for event in news.retracted) and not news.has(*_MOVES):
        return [_TAKEN_BACK, *table, *announce.standing(game)]
    if news.has("win"):
        return [*table, *([note("voice-ended")] if game.ended else []), verdicts.win_note(game)]
    voided = news.has("reroll") or (arranged and game.roll > old.roll)
    reroll = [note("happened-reroll")] if voided and not game.under_way else []
    moved = [announce.latest(game)] if voided or news.has(*_MOVES) else []
    cups = [] if arranged else announce.running_total(None if moved else before, view)
    return [*table, *reroll, *moved, *cups]
