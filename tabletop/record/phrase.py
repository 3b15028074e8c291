"""A piece of a record's line. Text in double quotes is opaque to every pattern, comma and comment sign."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tabletop.rules import RefusedError

LONGEST_STATEMENT = 1000

# A quote opens only at the start of a word. Word processors curl theirs.
_QUOTED = re.compile(r'"(?:[^"]|"")*+"|“[^”]*+”')
_QUOTE_OR_COMMENT = re.compile(rf'(?<![^\s,;:])(?:({_QUOTED.pattern})|["“])|#')
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff]")
_INVISIBLE = "\ufeff\u200b\u200e\u200f\x1a"
_AS_SPACES = str.maketrans(_INVISIBLE, " " * len(_INVISIBLE))


def quoted(name: str) -> str:
    """A name as a record must spell it, wherever it stands in a statement."""
    return name if name.isalnum() else '"' + name.replace('"', '""') + '"'


@dataclass(frozen=True)
class Phrase:
    typed: str
    masked: str
    """As long as `typed`, with each quotation blotted out."""

    @classmethod
    def of_line(cls, line: str) -> Phrase:
        """The line's statement, without its comment."""
        masked = line[: LONGEST_STATEMENT + 1].translate(_AS_SPACES)
        for mark in _QUOTE_OR_COMMENT.finditer(masked):
            if mark[0] == "#":
                masked = masked[: mark.start()]
                break
            if mark[1]:
                masked = masked[: mark.start()] + "\0" * len(mark[0]) + masked[mark.end() :]
            elif len(line) <= LONGEST_STATEMENT:
                raise RefusedError("record-open-quote")
        if len(masked) > LONGEST_STATEMENT and line.strip():
            raise RefusedError("record-long-statement", most=LONGEST_STATEMENT)
        phrase = cls(line, masked)._part(0, len(masked))
        if control := _CONTROL.search(phrase.typed):
            raise RefusedError("record-control", code=f"U+{ord(control[0]):04X}")
        return phrase

    def _part(self, start: int, end: int) -> Phrase:
        masked = self.masked[start:end].lstrip()
        start, masked = end - len(masked), masked.rstrip()
        return Phrase(self.typed[start : start + len(masked)], masked)

    def __bool__(self) -> bool:
        return bool(self.masked)

    @property
    def text(self) -> str:
        """What it says, without the quotes if it is one quotation."""
        if not _QUOTED.fullmatch(self.typed):
            return self.typed
        return self.typed[1:-1].replace('""', '"') if self.typed[0] == '"' else self.typed[1:-1]

    def match(self, pattern: str) -> list[Phrase] | None:
        """The pattern's groups if it matches the whole phrase, in any letter case. An absent group is empty."""
        found = re.fullmatch(pattern, self.masked, re.IGNORECASE)
        return found and [self._part(*found.span(group)) for group in range(1, found.re.groups + 1)]

    def split(self, separator: str) -> list[Phrase]:
        ends = [at for found in re.finditer(separator, self.masked) for at in found.span()]
        return [self._part(*span) for span in zip([0, *ends[1::2]], [*ends[::2], len(self.masked)], strict=True)]
