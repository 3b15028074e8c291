"""Questions as the page draws them. An answer is sent back by a name that only its own question gives it."""

from __future__ import annotations

import hashlib
from typing import Any

from tabletop.referee import commands, moves
from tabletop.referee.commands import Command
from tabletop.referee.questions import Choice, Question, about_pass
from tabletop.referee.view import View
from tabletop.rules import RefusedError, note
from tabletop.text import Wording, say


def _questions(view: View) -> dict[str, Question | None]:
    """What the table is asked, and what it may say unasked: how a round ended, and whether a doubted pass is true."""
    asked, game, by_eye = view.question, view.game, None
    if game and game.doubted and not (asked and asked.yes == "true-pass"):
        yes, no = Choice(note("answer-yes"), moves.JudgePass(True)), Choice(note("answer-no"), moves.JudgePass(False))
        by_eye = Question(about_pass(game).note, choices=(yes, no))
    ending = Question(note("who-lost"), choices=view.endings) if view.endings else None
    return {"question": asked, "ending": ending, "pass_question": by_eye}


def _answers(question: Question) -> dict[str, Choice]:
    """The camera can change its question within one revision, so a name stands for both the question and the answer."""
    strike = (
        [Choice(note("page-not-a-die"), commands.CorrectDie(question.die, None))] if question.die is not None else []
    )
    return {
        hashlib.sha256(repr((question.note, question.marked, choice.command)).encode()).hexdigest()[:12]: choice
        for choice in (*strike, *question.answers)
    }


def answered(view: View, name: str) -> Command:
    for question in _questions(view).values():
        if question and (choice := _answers(question).get(name)):
            return choice.command
    raise RefusedError("stale")


def _drawn(question: Question, wording: Wording) -> dict[str, Any]:
    return {
        "key": question.note.key,
        "text": say(question.note, wording),
        "die": question.die,
        "marked": question.marked,
        "owner": question.owner,
        "wants_die": question.wants_die,
        "answers": [
            {"id": name, "label": say(choice.label, wording), "name": choice.name, "face": choice.face}
            for name, choice in _answers(question).items()
        ],
    }


def questions_of(view: View, wording: Wording) -> dict[str, Any]:
    return {key: question and _drawn(question, wording) for key, question in _questions(view).items()}
