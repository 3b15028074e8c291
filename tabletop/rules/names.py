"""What a player may be called, and which spellings are one name."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from tabletop.rules.notes import RefusedError

LONGEST_NAME = 24

_BLANK_GLYPHS = "\u115f\u1160\u3164\uffa0\u2800\U0001d159"
"""The Hangul fillers, the empty Braille cell and the null notehead: letters and symbols that draw nothing."""


def tidy_name(name: str) -> str:
    """One spelling for names that look alike: accents composed, and single spaces."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """Equal for the spellings of one name."""
    return tidy_name(tidy_name(name).casefold())


def same_name(one: str, other: str) -> bool:
    return folded(one) == folded(other)


def checked_name(name: str, taken: Iterable[str]) -> str:
    """The tidied name, if a game can hold it. Stored games and records rely on this never growing stricter."""
    name = tidy_name(name)
    if not 1 <= len(name) <= LONGEST_NAME:
        raise RefusedError("name-length", name=name[: LONGEST_NAME + 1], most=LONGEST_NAME)
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise RefusedError("name-control")
    if any(same_name(name, other) for other in taken):
        raise RefusedError("name-taken", name=name)
    return name


def _as_seen(name: str) -> str:
    """The name without the characters that take up no ink."""

    def blank(letter: str) -> bool:
        return letter in _BLANK_GLYPHS or unicodedata.category(letter) == "Cf" or "\ufe00" <= letter <= "\ufe0f"

    return tidy_name("".join(letter for letter in name if not blank(letter)))


def checked_new_name(name: str, taken: Iterable[str] = ()) -> str:
    """The tidied name, if somebody may take it now: it must show on a screen, and look unlike those taken."""
    seen = _as_seen(name := checked_name(name, ()))
    if all(unicodedata.category(letter)[0] in "MZ" for letter in seen):
        raise RefusedError("name-invisible")
    if any(same_name(seen, _as_seen(other)) for other in taken):
        raise RefusedError("name-taken", name=name)
    return name
