"""What is on show at each moment: the game or a mode, and over it for a while a refusal, an undo or the rest screen."""

from __future__ import annotations

from dataclasses import replace

from tabletop.panel.display.game_screens import game_look, hands_screen
from tabletop.panel.display.invitations import request_look
from tabletop.panel.output import MENU_STAGES, Look, PanelOutput, Screen, on_the_leds
from tabletop.rules import Note, note
from tabletop.session import Snapshot

BEAT_S = 2.0
REFUSAL_S = ASIDE_S = 4.0
REST_AFTER_S = 15 * 60
_VERDICTS = ("lost", "gained", "palifico", "won")
_RECORDING = note("recording")
_TOO_SOON = ("panel-too-soon", "just-changed", "stale")


def _with_undone(screen: Screen, undone: Note, snapshot: Snapshot) -> Screen:
    """What was taken back or put back, above how the game now stands."""
    foot = (note("panel-redo-hint"),) if snapshot.view.redo else ()
    head = note("panel-redone" if undone.key == "put-back" else "panel-undone")
    game = snapshot.view.game
    said = game.standing if game and not (game.call or game.passer) else None
    state = note("panel-bid-by", name=said.bidder, bid=said.bid) if said else screen.head
    return Screen(head, (undone, note("panel-now", state=state)), foot=foot)


class Presenter:
    def __init__(self, snapshot: Snapshot, now: float) -> None:
        self._last = snapshot
        self._refusal: Note | None = None
        self._refused_until = self._aside_until = self._shown_at = self._stirred_at = now
        self._shows_hands = False
        self._shown: tuple[object, ...] | None = None
        self._announced: tuple[str, object, int | None] | None = None
        self._tone = (0, "")

    def pressed(self, now: float) -> None:
        self._stirred_at = self._aside_until = now
        self.clear()

    def clear(self) -> None:
        self._refusal = None

    def refuse(self, why: Note, snapshot: Snapshot, now: float) -> None:
        self._refusal, self._refused_until = why, now + REFUSAL_S
        self.sound("refused", snapshot)

    def sound(self, tune: str, snapshot: Snapshot) -> None:
        if not snapshot.preferences.muted:
            self._tone = self._tone[0] + 1, tune

    def output(self, snapshot: Snapshot, mode_look: Look | None, now: float) -> PanelOutput:
        view, game = snapshot.view, snapshot.view.game
        repeated = self._follow(snapshot, now)
        if now >= self._refused_until:
            self._refusal = None
        over, aside = request_look(snapshot) or mode_look, now < self._aside_until
        news = (
            view.revision,
            view.question,
            view.tally,
            view.prompt,
            view.uncalled,
            over,
            snapshot.hotspot,
            snapshot.repeats,
        )
        if (shown := (news, self._refusal, aside, snapshot.notices)) != self._shown:
            if self._shown is None or news != self._shown[0]:  # a fault that comes and goes must not keep it awake
                self._stirred_at = now
            self._shown, self._shown_at = shown, now
        beat = int(max(0, now - self._shown_at) / BEAT_S)
        look = over or self._game_look(snapshot, beat, aside)
        self._announce(look.stage, snapshot, repeated)

        screen, prompt = self._with_refusal(look.screen), (self._refusal,) if self._refusal else look.prompt
        players = (*(game.players if game else ()), *(view.ruling.before.players if view.ruling else ()))
        names = tuple(dict.fromkeys((*screen.names, *(player.name for player in players))))
        language, recording = snapshot.wording, _RECORDING in snapshot.notices
        in_the_game = game and not game.winner and look.stage not in MENU_STAGES
        in_play = game.dice_in_play if game and in_the_game else None
        screen = replace(screen, names=names, language=language, recording=recording, in_play=in_play)
        figure = (
            (game.standing.bid if game and game.standing and not (view.bids_afresh or game.doubted) else None)
            if look.figure is None
            else look.figure
        )
        resting = now >= self._stirred_at + REST_AFTER_S
        lights = on_the_leds(look.lights)
        return PanelOutput(look.stage, screen, beat, lights, prompt, figure, self._tone, look.lights, resting)

    def _follow(self, snapshot: Snapshot, now: float) -> bool:
        """An undo or a request to repeat, from anywhere, is shown for a moment. Says whether there was a request."""
        was, self._last = self._last, snapshot
        view, repeated = snapshot.view, snapshot.repeats != was.repeats
        if repeated:
            self._shows_hands = True
            nothing_to_add = view.ruling or view.uncalled or (view.game and (view.game.call or view.game.winner))
            self._aside_until = now + (ASIDE_S if view.game and not nothing_to_add else 0)
        elif view.revision != was.view.revision:
            self._shows_hands, self._aside_until = False, now + (ASIDE_S if view.undone else 0)
        return repeated

    def _game_look(self, snapshot: Snapshot, beat: int, aside: bool) -> Look:
        look, view = game_look(snapshot, beat), snapshot.view
        screen = look.screen
        if aside and self._shows_hands and view.game:
            screen = hands_screen(view.game, snapshot)
        elif aside and view.undone:
            return replace(look, screen=_with_undone(screen, view.undone, snapshot))
        # The heading's dot is always there, so these words may give way to a verdict.
        announced = _RECORDING in snapshot.notices and not (screen.qr or screen.closeup)
        foot = (*screen.foot, _RECORDING) if announced else screen.foot
        troubles = (notice for notice in snapshot.notices if notice != _RECORDING)
        return replace(look, screen=replace(screen, foot=foot, notices=(*screen.notices, *troubles)))

    def _with_refusal(self, screen: Screen) -> Screen:
        if self._refusal is None:
            return screen
        if self._refusal.key in _TOO_SOON:  # the player is asked to look, so the screen stays
            return replace(screen, notices=(note("panel-look-first"),), foot=())
        return Screen(note("panel-refused"), (self._refusal,), screen.big)

    def _announce(self, stage: str, snapshot: Snapshot, repeated: bool) -> None:
        """Each mode has its tune, as has each verdict and each die asked about."""
        game, question = snapshot.view.game, snapshot.view.question
        roll = snapshot.game_id, game and game.roll
        news = stage, roll, question.die if question and stage == "question" else None
        if repeated:
            self.sound(stage, snapshot)
        elif self._announced and self._announced != news and not self._refusal:
            old_verdict = stage in _VERDICTS and self._announced[1] == roll
            self.sound("bidding" if old_verdict else stage, snapshot)
        self._announced = news
