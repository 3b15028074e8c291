"""Filling in the catalogue's templates.

`{count:die|dice}` picks by number, `{count:words}` spells a number, and `{face:faces}` names a face in the plural.
A bid reads "four fives", or "4×5" as `{bid:short}`. A tuple is joined with "and", or with "or" as `{names:or}`.
`{anything:cap}` starts with a capital, and combines as in `{count:words,cap}`.
"""

from __future__ import annotations

import re
import string
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

from tabletop.rules import FACES, Bid, Note, Rules, note

Language = Literal["en", "es"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
Wording = Literal[Language, "es-dudo"]
"""A language, or Spanish with the words of a table that plays Dudo."""

ISOLATE, END_ISOLATE = "\u2068", "\u2069"
REORDERING = (
    "[\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069\ufb1d-\ufdff\ufe70-\ufefe"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
"""The right-to-left scripts and the marks of direction, as a pattern that the page's scripts use too."""


def isolated(text: str) -> str:
    """Somebody's own text, marked so that it cannot reorder the sentence around it. Most text needs no marks."""
    if not re.search(REORDERING, text):
        return text
    # An isolate of its own could close ours early, or swallow our closing mark.
    return ISOLATE + re.sub("[\u2066-\u2069]", "", text) + END_ISOLATE


@cache
def catalogue() -> dict[str, dict[str, str]]:
    """Every key's template in every language."""
    entries: dict[str, dict[str, str]] = {}
    for path in sorted(Path(__file__).with_name("catalogue").glob("*.toml")):
        part = tomllib.loads(path.read_text(encoding="utf-8"))
        if repeated := entries.keys() & part.keys():
            raise ValueError(f"{path.name} repeats the catalogue keys {sorted(repeated)}")
        entries.update(part)
    return entries


def wording_for(language: Language, rules: Rules | None) -> Wording:
    return "es-dudo" if language == "es" and rules and _is_dudo(rules) else language


@cache
def _is_dudo(rules: Rules) -> bool:
    return rules.nearest_preset == "dudo"


@cache
def templates(wording: Wording) -> dict[str, str]:
    if wording != "es-dudo":
        return {key: entry[wording] for key, entry in catalogue().items()}
    own = tomllib.loads(Path(__file__).with_name("dudo_words.toml").read_text(encoding="utf-8"))
    return {key: own.get(key) or _PALIFICO.sub(_obligar, template) for key, template in templates("es").items()}


_PALIFICO = re.compile(r"(?<![\w{=-])palifico(?![\w=-])", re.IGNORECASE)
"""The word, but not a detail or a switch of that name."""
_FEMININE_IN_DUDO = (4, 5, 6)


def _obligar(found: re.Match[str]) -> str:
    return "OBLIGAR" if found[0].isupper() else "Obligar" if found[0].istitle() else "obligar"


class _Wording(string.Formatter):
    def __init__(self, language: Wording) -> None:
        self._language = language

    def _word(self, key: str, index: int) -> str:
        words = templates(self._language)[key].split("|")
        return words[index] if 0 <= index < len(words) else str(index)

    def _face(self, face: int, quantity: int) -> str:
        return self._word("word-face" if quantity == 1 else "word-faces", face) if face in FACES else str(face)

    def _bid(self, bid: Bid) -> str:
        number = self._word("word-numbers", bid.quantity)
        if self._language == "es-dudo" and bid.face in _FEMININE_IN_DUDO:
            number = re.sub("[uú]n$", "una", number)
        return f"{number} {self._face(bid.face, bid.quantity)}"

    def _list(self, items: tuple[object, ...], joint: str) -> str:
        words = [self.format_field(item, "") for item in items]
        if len(words) < 2:
            return "".join(words)
        return say(note(f"word-{joint}", others=", ".join(words[:-1]), last=words[-1]), self._language)

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec.endswith("cap") and "|" not in format_spec:
            words = self.format_field(value, format_spec.removesuffix("cap").removesuffix(","))
            return words[:1].upper() + words[1:]
        match value, format_spec:
            case Note(), _:
                return say(value, self._language)
            case Bid(), "short":
                return f"{value.quantity}×{value.face}"
            case Bid(), _:
                return self._bid(value)
            case tuple(), _:
                return self._list(value, format_spec or "and")
            case int(), "words":
                return self._word("word-numbers", value)
            case int(), "faces":
                return self._face(value, 2)
            case int(), _ if "|" in format_spec:
                return format_spec.split("|")[value != 1]
            case str(), _:
                return isolated(format(value, format_spec))
            case _:
                return format(value, format_spec)


def say(said: Note, language: Wording = "en") -> str:
    """Details are only ever filled in, so braces in a player's name stay braces."""
    return _Wording(language).vformat(templates(language)[said.key], (), dict(said.details))
