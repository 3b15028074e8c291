"""Reading a game record, as `tabletop export` writes it or as a person types it. See docs/record.md."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tabletop.record.phrase import Phrase
from tabletop.record.statements import AboutDie, At, Film, Heading, Holds, Photo, Recount, Statement, Video, Zone
from tabletop.referee import commands, moves
from tabletop.rules import FACES, LEVELS, MOST_PLAYERS, Bid, Level, RefusedError, TabletopError, preset

MOST_KB, MOST_STATEMENTS = 1000, 10_000

_UNITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TEENS = ["ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"]
_TENS = [f"{ten}-{unit}".removesuffix("-zero") for ten in ("twenty", "thirty", "forty") for unit in _UNITS]
_SPELLED = [*_UNITS, *_TEENS, *_TENS, "fifty"]
_NUMBERS = {word: number for number, word in enumerate(_SPELLED)}
_NUMBER = rf"(?:\d+|{'|'.join(reversed(_SPELLED))})"
_BID = rf"({_NUMBER})(?:\s*[x×✕*]\s*|\s+)({_NUMBER}|ace)(?:['’e]?s)?"
_RANGES = {
    "at": (0, 86_400),
    "die-px": (8, 5000),
    "emblem": (FACES[0], FACES[-1]),
    "fps": (0.2, 240),
    "seat": (1, MOST_PLAYERS),
}
_ZONES = "play-area", "discard-zone"
_OPTION = r"at|die[-_]px|emblem|fps|seat|play[-_]area|discard[-_]zone|reference"
_PIXELS = r"\d{1,6}(?:\.\d+)?"


class _MalformedError(TabletopError):
    """The words after a keyword are not in its form."""


def _parts(phrase: Phrase, pattern: str) -> list[Phrase]:
    if (parts := phrase.match(pattern)) is None:
        raise _MalformedError
    return parts


def _number(phrase: Phrase) -> int:
    word = phrase.typed.lower()
    if word in _NUMBERS:
        return _NUMBERS[word]
    if not re.fullmatch(r"\d{1,9}", word):
        raise _MalformedError
    return int(word)


def _numbers(phrase: Phrase) -> tuple[int, ...]:
    if not (numbers := tuple(_number(word) for word in phrase.split(r"[\s,;/|]+") if word)):
        raise _MalformedError
    return numbers


def _name(phrase: Phrase) -> str:
    if not phrase.text.strip():
        raise _MalformedError
    return phrase.text


def _names(phrase: Phrase) -> tuple[str, ...]:
    if "," not in phrase.masked:
        raise _MalformedError
    *names, last = phrase.split(",")
    return tuple(name.text for name in ([*names, last] if last else names))


def _words(phrase: Phrase) -> list[str]:
    text = "=".join(side.strip() for side in phrase.typed.lower().split("="))
    return re.sub("[_\u2010\u2011–]", "-", text).replace(",", " ").split()


def _settings(words: list[str]) -> tuple[tuple[str, str], ...]:
    if not words or any("=" not in word for word in words):
        raise _MalformedError
    return tuple((switch, value) for switch, _, value in (word.partition("=") for word in words))


def _rules(phrase: Phrase) -> Heading:
    words = _words(phrase)
    rules = preset(words.pop(0) if words and "=" not in words[0] else "perudo")
    return Heading("rules", "rules", rules.switched(_settings(words)) if words or not phrase else rules)


def _bid(phrase: Phrase) -> moves.PlaceBid:
    quantity, face, by = _parts(phrase, rf"{_BID}(?:,?\s+by\s+(.+))?")
    bid = Bid(_number(quantity), 1 if face.typed.lower() == "ace" else _number(face))
    return moves.PlaceBid(bid, _name(by) if by else None)


def _option(name: str, typed: str) -> float:
    if name == "emblem" and typed.lower() == "auto":
        return 0
    least, most = _RANGES[name]
    found = re.fullmatch(
        r"\d+" if name in ("emblem", "seat") else r"(\d+[.,]?\d*|\.\d+)(?:s|px)?", typed, re.IGNORECASE
    )
    if not found or not least <= (value := float(found[found.lastindex or 0].replace(",", "."))) <= most:
        raise RefusedError("record-bad-option", option=name, value=typed[:24], least=least, most=most)
    return value


def _zone(name: str, typed: str) -> Zone:
    if re.fullmatch(r"(?:[01](?:\.\d+)?|\.\d+)(?:,(?:[01](?:\.\d+)?|\.\d+)){3}", typed):
        left, top, right, bottom = map(float, typed.split(","))
        if left < right <= 1 and top < bottom <= 1:
            return left, top, right, bottom
    raise RefusedError("record-bad-zone", option=name, value=typed[:40])


def _footage(phrase: Phrase, *also: str) -> tuple[str, dict[str, Any]]:
    """A path, and the options that trail it."""
    options: dict[str, Any] = {}
    while parts := phrase.match(rf"(.*\S|)(?:^|\s+)({_OPTION})\s*+=\s*+(\S*+)"):
        phrase, (name,) = parts[0], _words(parts[1]) or ("",)
        if name in options or name not in ("die-px", "emblem", *also):
            raise _MalformedError
        read = _zone if name in _ZONES else _option
        options[name] = _name(parts[2]) if name == "reference" else read(name, parts[2].typed)
    return _name(phrase), options


def _emblem(options: dict[str, float]) -> int | None:
    """None if the dice themselves are to tell."""
    return int(options.get("emblem", 1)) or None


def _photo(phrase: Phrase) -> Photo:
    path, options = _footage(phrase, "seat")
    return Photo(path, options.get("die-px"), _emblem(options), int(options.get("seat", 0)) or None)


def _video(phrase: Phrase) -> Video:
    path, options = _footage(phrase, "at")
    if "at" not in options:
        raise _MalformedError
    return Video(path, options["at"], options.get("die-px"), _emblem(options))


def _direction(phrase: Phrase) -> moves.SetDirection:
    (way,) = _parts(phrase, r"(?:to\s+the\s+)?(left|right)")
    return moves.SetDirection("left" if way.typed.lower() == "left" else "right")


def _count(phrase: Phrase) -> moves.GiveCount:
    count, unseen = _parts(phrase, rf"({_NUMBER})(?:,?\s+unseen\s*=\s*({_NUMBER}))?")
    return moves.GiveCount(_number(count), _number(unseen) if unseen else 0)


def _film(phrase: Phrase) -> Film:
    path, options = _footage(phrase, *(own := ("fps", *_ZONES, "reference")))
    return Film(path, options.get("die-px"), _emblem(options), *map(options.get, own))


def _recount(phrase: Phrase) -> Recount:
    count = _count(phrase)
    return Recount(count.count, count.unseen)


def _paso(phrase: Phrase) -> moves.Pass | moves.JudgePass:
    truth, by = _parts(phrase, r"(true|false)|(?:by\s+(.+))?")
    return moves.JudgePass(truth.typed.lower() == "true") if truth else moves.Pass(_name(by) if by else None)


def _die(phrase: Phrase) -> AboutDie:
    place = rf"(?:\s+x\s*=\s*({_PIXELS})\s+y\s*=\s*({_PIXELS}))?"
    word, owner, x, y = _parts(phrase, rf"({_NUMBER}|none|in|out)(?:\s+of\s+(.+?))?{place}")
    told: Any = word.typed.lower()
    if told not in ("none", "in", "out"):
        told = _number(word)
    elif not x:
        raise _MalformedError
    return AboutDie(told, float(x.typed or -1), float(y.typed or -1), _name(owner) if owner else None)


def _holds(phrase: Phrase) -> Holds:
    name, faces = _parts(phrase, r"(.*?\S)((?:\s+[1-6]){1,5})")
    return Holds(_name(name), _numbers(faces))


def _level(phrase: Phrase) -> Level:
    for level in LEVELS:
        if level == phrase.typed.lower():
            return level
    raise RefusedError("unknown-level", level=phrase.typed[:24], known=LEVELS)


def _computers(phrase: Phrase) -> Heading:
    seats = (_parts(part, r"(.*\S)\s+(\S+)") for part in phrase.split(","))
    return Heading("computers", "computers", tuple((_name(name), _level(level)) for name, level in seats))


def _at(phrase: Phrase) -> At:
    time, rest = _parts(phrase, r"([^\s:]++):?\s++(?:s\s++)?(?!at\b)(.+)")
    seconds, statement = _option("at", time.typed), _statement(rest)
    if isinstance(statement, Heading | Film | Video):
        raise _MalformedError
    return At(seconds, statement)


def _presumed(phrase: Phrase) -> Statement:
    (rest,) = _parts(phrase, r"((?:bid|paso|calza)\b.*)")
    if not isinstance(move := _statement(rest), moves.PlaceBid | moves.Pass | moves.MakeCall):
        raise _MalformedError
    return replace(move, presumed=True)


def _set(phrase: Phrase) -> moves.SetHand:
    name, dice = _parts(phrase, rf"(.*\S)\s+({_NUMBER})")
    return moves.SetHand(_name(name), _number(dice))


def _join(phrase: Phrase) -> moves.Join:
    name, dice, after, level = _parts(phrase, rf"(.*?\S)\s+({_NUMBER})\s+after\s+(.+?)(?:\s+computer=(\S+))?")
    return moves.Join(_name(name), _number(dice), _name(after), _level(level) if level else None)


def _rename(phrase: Phrase) -> moves.Rename:
    name, new_name = _parts(phrase, r"(.*?\S)\s+to\s+(.+)")
    return moves.Rename(_name(name), _name(new_name))


def _alone(statement: Statement) -> Callable[[Phrase], Statement]:
    def parse(phrase: Phrase) -> Statement:
        _parts(phrase, "")
        return statement

    return parse


_FORMS: dict[str, tuple[Callable[[Phrase], Statement], str]] = {
    "players": (lambda rest: Heading("players", "names", _names(rest)), "players Ana, Ben, Cy"),
    "rules": (_rules, "rules perudo calza=off"),
    "dice": (lambda rest: Heading("dice", "dice", _numbers(rest)), "dice 5 5 2"),
    "starter": (lambda rest: Heading("starter", "starter", _name(rest)), "starter Ben"),
    "computers": (_computers, "computers Cy expert, Dee beginner"),
    "direction": (_direction, "direction right"),
    "bid": (_bid, "bid 3x4"),
    "paso": (_paso, "paso"),
    "dudo": (lambda rest: moves.MakeCall("dudo", _name(rest) if rest else None), "dudo"),
    "calza": (lambda rest: moves.MakeCall("calza", _name(rest) if rest else None), "calza Cy"),
    "reveal": (lambda rest: moves.ShowFaces(_numbers(rest)), "reveal 1 1 2 5 6"),
    "count": (_count, "count 7"),
    "lost": (lambda rest: moves.EndRound(_name(rest), -1), "lost Cy"),
    "gained": (lambda rest: moves.EndRound(_name(rest), 1), "gained Cy"),
    "missed": (_alone(moves.Missed()), "missed"),
    "presumed": (_presumed, "presumed calza Cy"),
    "end": (_alone(moves.EndNow()), "end"),
    "photo": (_photo, "photo table.jpg die-px=34"),
    "video": (_video, "video clip.mp4 at=2.0 die-px=34"),
    "film": (_film, "film game.mp4 die-px=34"),
    "at": (_at, "at 14.2 bid 4x5"),
    "recount": (_recount, "at 29.8 recount 5"),
    "yes": (_alone(commands.TrustCamera()), "at 24.1 yes"),
    "no": (_alone(commands.Deny()), "at 24.1 no"),
    "hand": (lambda rest: commands.NameHand(_name(rest)), "at 24.1 hand Ben"),
    "die": (_die, "at 24.1 die 4 x=812 y=440"),
    "holds": (_holds, "holds Cy 1 3 3 6"),
    "undo": (_alone(commands.Undo()), "undo"),
    "reroll": (_alone(moves.Reroll()), "reroll"),
    "set": (_set, "set Ben 3"),
    "leave": (lambda rest: moves.Leave(_name(rest)), "leave Cy"),
    "join": (_join, "join Dee 3 after Ana"),
    "change": (lambda rest: moves.ChangeRules(_settings(_words(rest))), "change calza=off"),
    "rename": (_rename, "rename Ben to Benito"),
    "seats": (lambda rest: moves.Reseat(_names(rest)), "seats Ben, Ana, Cy"),
}


def parse_statement(line: str) -> Statement | None:
    """None for a blank line or a comment. Raises RefusedError if the line is malformed."""
    phrase = Phrase.of_line(line)
    return _statement(phrase) if phrase else None


def _statement(phrase: Phrase) -> Statement:
    first, rest = _parts(phrase, r"([^\s:!]*+)[:!]?(.*)")
    if (keyword := first.typed.lower()) not in _FORMS:
        word = (first or phrase).typed[:24]
        if near := difflib.get_close_matches(word.lower(), _FORMS):
            same_letters = [known for known in near if sorted(known) == sorted(word.lower())]
            raise RefusedError("record-misspelt", word=word, near=(same_letters or near)[0])
        raise RefusedError("record-unknown", word=word, known=tuple(_FORMS))
    parse, example = _FORMS[keyword]
    try:
        return parse(rest)
    except _MalformedError:
        raise RefusedError("record-malformed", typed=phrase.typed[:80], example=example) from None
