"""Players' names, made short enough for the display and still told apart."""

from __future__ import annotations

import re
from functools import lru_cache

from tabletop.panel.display import font
from tabletop.text import isolated

NAME_LENGTHS = (24, 16, 12, 9, 7, 5)
"""The lengths to try, in letters, until a text fits."""
_KEPT_ON_ONE_ROW = 12


def _drawn(name: str) -> str:
    return " ".join(font.spelt(name).split()) or "?"


def _cut(name: str, most: int, others: list[str]) -> str:
    if len(name) <= most + 1:
        return name
    if numbered := re.fullmatch(r"(\D+)(\d{1,2})", name):
        return f"{numbered[1][: max(1, most - 1 - len(numbered[2]))].rstrip()}…{numbered[2]}"
    first = name.split()[0]
    if len(first) <= most and not any(other.startswith(first) for other in others):
        return first
    # Where another name begins alike, the first letter that differs is kept.
    alike = [other for other in others if other.startswith(name[: most - 1])]
    if not alike:
        return f"{name[: most - 1].rstrip()}…"
    differs = next((at for at in range(len(name)) if not any(other.startswith(name[: at + 1]) for other in alike)), -1)
    return f"{name[: most - 2].rstrip()}…{name[differs:].lstrip()[0]}"


@lru_cache(32)
def _short_forms(names: tuple[str, ...], most: int) -> dict[str, str]:
    """The longest name comes first, so that "Ana" is not found inside "Ana María"."""
    drawn = {isolated(name): _drawn(name) for name in sorted(names, key=len, reverse=True)}
    cut = {name: _cut(own, most, [other for other in drawn.values() if other != own]) for name, own in drawn.items()}
    return {name: form.replace(" ", "\u00a0") if len(form) <= _KEPT_ON_ONE_ROW else form for name, form in cut.items()}


def shortened(text: str, names: tuple[str, ...], most: int) -> str:
    """With these names cut to about `most` letters, and the short ones kept on one row."""
    forms = _short_forms(names, most)
    return re.sub("|".join(map(re.escape, forms)), lambda found: forms[found[0]], text) if forms else text
