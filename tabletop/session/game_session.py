"""The running game. One caller at a time decides, commits and publishes; nothing slower happens under its lock."""

from __future__ import annotations

import threading
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tabletop.arrays import Picture
from tabletop.history.roster_store import Regulars, RosterStore
from tabletop.referee import commands, computers, moves
from tabletop.referee.commands import Command
from tabletop.referee.events import Event, Log, Step
from tabletop.referee.known_dice import checked_face
from tabletop.referee.learning import Learning
from tabletop.referee.questions import Question
from tabletop.referee.undo import NEW_GAME, UndoingReferee
from tabletop.referee.view import View
from tabletop.reveal.report import Report, RoundContext
from tabletop.rules import Game, Note, RefusedError, note
from tabletop.session.current_game import CurrentGame
from tabletop.session.guards import ChangeGuard, check_new_names
from tabletop.session.happenings import Happenings
from tabletop.session.live_view import LiveViewPermission
from tabletop.session.network import Hotspot
from tabletop.session.reveal_pictures import RevealPictureStore
from tabletop.session.snapshot import PowerRequest, Snapshot
from tabletop.storage.evidence import Evidence
from tabletop.storage.journal import Journal
from tabletop.text.announce import where_it_stands
from tabletop.vision.dice_sets import SetSummary
from tabletop.vision.die import Die
from tabletop.vision.profile import DiceProfile

Listener = Callable[[Snapshot], None]


def _needs_a_count(view: View) -> bool:
    """With no camera, whether nothing better can be asked about the open call."""
    if not (view.game and view.game.call) or view.game.doubted or view.missed:
        return False
    return not (view.question and any(reading.source != "computer" for reading in view.dice))


class GameSession:
    """Safe to use from any thread. A refused request raises RefusedError and changes nothing."""

    def __init__(
        self,
        journal: Journal,
        evidence: Evidence,
        calendar: Callable[[], float] = time.time,
        clock: Callable[[], float] = time.monotonic,
        secret_hands: Callable[[str, Game, bool], Mapping[str, Sequence[int]]] = lambda game_id, game, retracing: {},
    ) -> None:
        self.archive, self.evidence = journal.archive, evidence
        self.calendar = calendar
        """The date that games are filed under, in Unix time. It can be right when the system's is not."""
        self._lock = threading.RLock()
        self.roster_store = RosterStore(journal, self._lock)
        self._current_game = CurrentGame(journal, calendar)
        self._roll_for_computers, self._retracing = secret_hands, False
        self._referee = UndoingReferee(self._current_game.opening_log, self._name_evidence, self._secret_hands)
        self._happenings = Happenings()
        self._happenings.turn_to(self._current_game.game_id, self._referee.log)
        self._guard = ChangeGuard(clock)
        self._listeners: list[Listener] = []
        self._notices: dict[str, Note] = {}
        self._holders: set[str] = set()
        self._blind = False
        self._live_view = LiveViewPermission(clock)
        self._picture_store = RevealPictureStore(evidence)
        self.snapshot = Snapshot(self._referee.view())
        self.context: RoundContext | None = None
        self._publish()

    @property
    def log(self) -> Log:
        return self._referee.log

    @property
    def held(self) -> bool:
        return bool(self._holders)

    @property
    def watching(self) -> bool:
        """Whether the camera's reports are being taken."""
        return self._referee.watching

    @property
    def dice_profile(self) -> DiceProfile:
        with self._lock:
            return self._referee.learning.profile(self._referee.log)

    def know_dice(self, profile: DiceProfile) -> None:
        with self._lock:
            self._referee.learning = Learning(profile, self._referee.learning.emblem, self._referee.log)

    def forget_dice(self) -> None:
        """Clear what has been learnt of the table's dice, their emblems included."""
        self.know_dice(DiceProfile())

    def dice_sets(self) -> tuple[tuple[SetSummary, ...], bool]:
        """The sets of dice that have been met, and whether a showing of their pictures would spare a question."""
        with self._lock:
            profile, stated = self.dice_profile, self._referee.learning.emblem
            return profile.sets_met(stated), profile.wants_showing(stated)

    def set_picture(self, colour: str, face: int | None) -> None:
        """Say which face one set's picture stands for, or with None have that worked out again."""
        with self._lock:
            self.know_dice(self.dice_profile.with_picture(colour, None if face is None else checked_face(face)))

    def show_dice(self, dice: Sequence[Die], face: int) -> None:
        """Learn from dice that all lie picture up."""
        if not any(die.probable for die in dice):
            raise RefusedError("photo-no-dice")
        with self._lock:
            self.know_dice(self.dice_profile.after_showing(dice, checked_face(face)))

    def set_emblem(self, face: int | None) -> None:
        with self._lock:
            self._referee.learning.emblem = face

    def regulars(self) -> Regulars:
        snapshot = self.snapshot
        return self.roster_store.regulars(snapshot.game_id, snapshot.view.game)

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Call `listener` now and at every change, until the function returned is called.

        It runs under the session's lock, so it must only hand the snapshot to its own thread.
        """
        with self._lock:
            self._listeners.append(listener)
            listener(self.snapshot)

        def unsubscribe() -> None:
            with self._lock:
                self._listeners.remove(listener)

        return unsubscribe

    def do(
        self, command: Command, revision: int | None = None, photo: Picture | None = None, source: str | None = None
    ) -> None:
        """On return the command is on disk, unless a notice says otherwise.

        `revision` is the view that it was made on. `source` names the panel or page, where a person made it.
        """
        with self._lock:
            self._check_revision(revision)
            self._guard.check(command, source)
            game = self.snapshot.view.game
            check_new_names(command, game)
            computers.check_by_a_person(command, game)
            if game:
                command = computers.with_their_dice(command, game, self._referee.computer_dice)
            self._retracing = isinstance(command, commands.Undo | commands.Redo)
            try:
                self._do(command, photo, source)
            finally:
                self._retracing = False

    def do_as_computer(self, move: moves.Move, revision: int) -> None:
        """A computer player's move, made on the view with this revision."""
        with self._lock:
            self._check_revision(revision)
            self._do(move)

    def computer_hand(self, name: str, revision: int | None = None) -> tuple[int, ...]:
        """For that computer player's own eyes."""
        with self._lock:
            self._check_revision(revision)
            return tuple(self._secret_hands(self._referee.log.game)[name])

    def _secret_hands(self, game: Game) -> Mapping[str, Sequence[int]]:
        assert self._current_game.game_id
        return self._roll_for_computers(self._current_game.game_id, game, self._retracing)

    def _check_revision(self, revision: int | None) -> None:
        if revision is not None and revision != self.snapshot.view.revision:
            raise RefusedError("stale")

    def _do(self, command: Command, photo: Picture | None = None, source: str | None = None) -> None:
        before, log = self.snapshot.view, self._referee.log
        if isinstance(command, commands.Redo):
            command = self._referee.discarded_start or command
        if isinstance(command, commands.Undo) and before.undo_warning:
            if source and not command.sure:
                raise RefusedError.because(before.undo_warning)
            self._discard_game()
            events = []
        else:
            events = self._referee.do(command)
        if isinstance(command, moves.Start):
            self._current_game.begin(log)
            self._happenings.turn_to(self._current_game.game_id, Log())
            self._picture_store.clear()
        elif isinstance(command, commands.Judge) and command.evidence and photo is not None:
            self._picture_store.keep_photo(command.evidence, photo)
            self._picture_store.follow_photos(log.then(events[0]))
        self._picture_store.follow_command(command, before, self._referee.log)
        if self._referee.revision != before.revision:
            self._guard.changed(source, command)
        self._current_game.resume()
        self._live_view.close()
        made = [event.move for event in events if isinstance(event, Step)]
        in_the_log = any(isinstance(move, moves.InPlay | moves.JudgePass) for move in made)
        answer = command if isinstance(command, commands.Answer) and not in_the_log else None
        self._commit(events, answer=answer and (self._referee.revision, answer))

    def _discard_game(self) -> None:
        self._referee.discard_for(self._current_game.go_back())
        self._happenings.follow(Log())
        self._happenings.turn_to(self._current_game.game_id, self._referee.log)

    def see(self, report: Report, frame: Picture, crops: Mapping[int, Picture]) -> None:
        with self._lock:
            if report.context == self.context and report.readings and self._referee.watching:
                self._picture_store.watched(self._referee.log.game.roll, frame, crops, report.closed)
            self._commit_camera(self._referee.see(report))

    def photographs_so_far(self) -> tuple[Picture | None, int]:
        with self._lock:
            return self._picture_store.photographs_so_far(self._referee.log)

    def hold(self, holder: str, held: bool) -> None:
        """No verdict falls from the camera while anyone holds."""
        with self._lock:
            (self._holders.add if held else self._holders.discard)(holder)
            self._commit_camera(self._referee.hold(bool(self._holders)))

    def resume(self) -> None:
        """The answer "resume" to "resume or new?"."""
        with self._lock:
            self._current_game.resume()
            self.close_live_view()

    def repeat(self) -> list[Note]:
        """Have the voice say the standing verdict again, or where the game stands. Returns what it will say."""
        with self._lock:
            self._publish(repeats=self.snapshot.repeats + 1)
            return where_it_stands(self.snapshot.view)

    def prefer(self, **changes: Any) -> None:
        with self._lock:
            self._current_game.prefer(replace(self._current_game.preferences, **changes))
            self._publish()

    def notify(self, topic: str, notice: Note | None) -> None:
        """Put up a standing notice, or with None take that topic's down."""
        with self._lock:
            if notice is None:
                self._notices.pop(topic, None)
            else:
                self._notices[topic] = notice
            self._publish()

    def set_blind(self, blind: bool) -> None:
        """With no camera to wait for, an open call asks for the count at once."""
        with self._lock:
            self._blind = blind
            if blind:
                self._referee.lose_sight()
            self._publish()

    def advertise(self, address: str | None, code: str | None) -> None:
        with self._lock:
            self._publish(address=address, code=code)

    def show_network(self, hotspot: Hotspot | None) -> None:
        with self._lock:
            self._publish(hotspot=hotspot)

    def ask_to_power_off(self, request: PowerRequest | None) -> None:
        with self._lock:
            self._publish(power_request=request)

    def ask_live_view(self) -> None:
        """Somebody at the box must allow it, unless nothing has been played since the start."""
        with self._lock:
            self._live_view.ask(self.snapshot.view)
            self._publish()

    def allow_live_view(self) -> None:
        with self._lock:
            self._live_view.allow()
            self._publish()

    def close_live_view(self) -> None:
        with self._lock:
            self._live_view.close()
            self._publish()

    def tick(self) -> None:
        """Call about once a second. That it returns shows that the referee is not stuck."""
        with self._lock:
            self._live_view.close_if_expired()
            self._current_game.retry()
            self._publish()

    def close(self) -> None:
        with self._lock:
            self._current_game.close()
            self._picture_store.clear()
        self.evidence.close()

    def _name_evidence(self) -> str | None:
        return uuid.uuid4().hex if self._picture_store.has_picture(self._referee.log) else None

    def _commit_camera(self, events: list[Event]) -> None:
        if any(isinstance(event, Step) for event in events):
            self._guard.changed()
            self._live_view.close()
        self._commit(events)

    def _commit(self, events: list[Event], **changes: Any) -> None:
        for step in events:
            if isinstance(step, Step) and isinstance(step.move, moves.Counted) and step.evidence:
                self._picture_store.keep_verdict(step.game.roll - 1, step.evidence, step.move)
        if events:
            self._current_game.append(events)
            if not (log := self._referee.log).game.call and not log.kept:
                self._picture_store.put(log.game.roll, None)
            if any(player.computer for player in log.game.playing):
                self._secret_hands(log.game)  # so that they are rolled and stored before the first bid
        self._publish(**changes)

    def _publish(self, **changes: Any) -> None:
        view = self._referee.view()
        self._picture_store.follow_photos(self._referee.log)
        notices = [*self._live_view.notices, *self._current_game.notices, *self._notices.values()]
        if self._current_game.preferences.recording and not self._blind and "recording" not in self._notices:
            notices.append(note("recording"))
        self._happenings.follow(self._referee.log, view.uncalled)
        if self._blind and _needs_a_count(view):
            view = replace(view, question=Question(note("give-the-count")))
        if not view.undo and self._current_game.can_go_back:
            view = replace(view, undo=NEW_GAME, undo_warning=note("undo-discards-game"))
        pictures = self._picture_store.get(view.game.roll) if view.game and view.dice else None
        self.context = self._referee.context
        snapshot = replace(
            self.snapshot,
            view=view,
            game_id=self._current_game.game_id,
            preferences=self._current_game.preferences,
            notices=tuple(notices),
            live_view=self._live_view.state,
            from_another_day=self._current_game.from_another_day,
            happenings=self._happenings.recent,
            photo=pictures.photo if pictures else None,
            picture_size=(pictures.frame.shape[1], pictures.frame.shape[0]) if pictures else None,
            crops={r.id: pictures.crops[r.id] for r in view.dice if r.id in pictures.crops} if pictures else {},
            **changes,
        )
        if snapshot != self.snapshot:
            self.snapshot = snapshot
            for listener in self._listeners:
                listener(snapshot)
