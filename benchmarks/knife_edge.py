"""Calls that one misread die would turn, judged as the referee judges them."""

from __future__ import annotations

from collections.abc import Sequence

from tabletop.referee.count import Claim, Count


def matching(faces: Sequence[int], claim: Claim) -> int:
    return sum(face in claim.faces for face in faces)


def claims(faces: Sequence[int], bid_face: int) -> list[Claim]:
    """A dudo on the bid that just holds, and on the one that just fails. Ones are wild."""
    counted = frozenset((1, bid_face))
    count = sum(face in counted for face in faces)
    hands = (("table", len(faces)),)
    return [Claim(quantity, counted, False, hands) for quantity in (count, count + 1) if 1 <= quantity <= len(faces)]


def is_right(count: Count, faces: Sequence[int], claim: Claim) -> bool:
    return (count.matching >= claim.quantity) == (matching(faces, claim) >= claim.quantity)
