"""A quantity being typed: one or two digits, a held digit for 7 to 12, and `+` and `-` to step it."""

from __future__ import annotations

from dataclasses import dataclass

from tabletop.panel.logic.presses import STEPS


@dataclass(frozen=True)
class Number:
    value: int
    is_first_digit: bool = False

    def next_digits(self, most: int) -> frozenset[str]:
        """The digits that would make a number of two, no larger than `most`."""
        return frozenset(str(digit) for digit in range(10) if self.is_first_digit and 10 * self.value + digit <= most)

    def after(self, key: str, most: int) -> Number:
        """A digit that cannot continue the number starts a new one. The caller checks the range."""
        if key in STEPS:
            return Number(self.value + STEPS[key])
        if key in self.next_digits(most):
            return Number(10 * self.value + int(key))
        return Number(int(key), is_first_digit=len(key) == 1)
