"""How the profile of a table's dice cuts the questions over a night. The exit status is 1 after any wrong verdict.

    python -m benchmarks.learning [NIGHTS] [--first SEED] [--only-misread]

Each simulated night is three games of four players with hard dice, and starts with no profile and no emblem set.
Every call is a dudo that one misread die would turn, and the table answers truly.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.hard_tables import DIE_PX, HardTable
from benchmarks.knife_edge import claims, is_right
from tabletop.referee.count import Claim, Count, weigh
from tabletop.reveal.report import Reading
from tabletop.sim.paint import Rng, pick
from tabletop.vision.die import Die, certainly
from tabletop.vision.look import EMBLEM
from tabletop.vision.parts import whole
from tabletop.vision.profile import DiceProfile
from tabletop.vision.pyramid import Pyramid
from tabletop.vision.reader import Reader

GAMES, PLAYERS = 3, 4
_MISREAD = 0.9
_ROWS = (
    "rounds",
    "questions",
    "about an emblem",
    "counted by eye",
    "wrong and sure",
    "wrong verdicts",
    "of those, by an emblem",
)


@dataclass(frozen=True)
class Round:
    claim: Claim
    faces: list[int]
    dice: list[Die]
    owners: list[str]
    truth: list[int | None]
    """What the table would say of each of `dice`."""
    pictured: list[bool]
    """Whether each of them really shows an emblem."""


def read_round(reader: Reader, table: HardTable, rng: Rng, held: Sequence[int]) -> Round:
    faces: list[int] = []
    dice, owners, truth, pictured = [], [], [], []
    for seat in np.flatnonzero(held).tolist():
        hand = table.hand(rng, seat, rng.integers(1, 7, held[seat]).tolist())
        found = reader.in_parts(hand.picture, [whole(hand.picture)], DIE_PX, None)
        faces += hand.faces
        dice += found
        owners += [str(seat)] * len(found)
        truth += (shown := [hand.face_at(die.x, die.y) for die in found])
        pictured += [face is not None and face == table.emblem_faces[seat % 2] for face in shown]
    hands = tuple((str(seat), count) for seat, count in enumerate(held) if count)
    claim = replace(pick(rng, claims(faces, int(rng.integers(2, 7)))), hands=hands)
    return Round(claim, faces, dice, owners, truth, pictured)


def read_game(reader: Reader, table: HardTable, rng: Rng) -> Iterator[Round]:
    held = [5] * PLAYERS
    while np.count_nonzero(held) > 1:
        yield read_round(reader, table, rng, held)
        held[pick(rng, np.flatnonzero(held).tolist())] -= 1


def settle(played: Round, profile: DiceProfile) -> tuple[Counter[str], DiceProfile]:
    """Ask until the call can be ruled on, as a game does. A question about a whole hand ends in a count by eye."""
    counts, dice = Counter(rounds=1), profile.judged(played.dice)
    counts["wrong and sure"] = sum(die.sure and die.face != face for die, face in zip(dice, played.truth, strict=True))
    while True:
        outcome = weigh([Reading(n, die, played.owners[n]) for n, die in enumerate(dice)], played.claim)
        if isinstance(outcome, Count):
            if not is_right(outcome, played.faces, played.claim):
                misread = [n for n, die in enumerate(dice) if die.probable and die.face != played.truth[n]]
                counts["wrong verdicts"] += 1
                counts["of those, by an emblem"] += any(played.pictured[n] or dice[n].emblem for n in misread)
            break
        counts["questions"] += 1
        if outcome.die is None or not (asked := dice[outcome.die]).look:
            counts["counted by eye"] += 1
            break
        face = played.truth[outcome.die]
        counts["about an emblem"] += asked.open_emblem
        profile = profile.after_answer(asked, face)
        dice[outcome.die] = replace(asked, chances=certainly(face or 1), real=float(bool(face)), look=None)
        dice = profile.judged(dice)
    return counts, profile.after_reveal(dice)


def night(reader: Reader, seed: int) -> Iterator[Counter[str]]:
    """The counts of each game."""
    table, rng, profile = HardTable(seed), np.random.default_rng(seed), DiceProfile()
    for _ in range(GAMES):
        game: Counter[str] = Counter()
        for played in read_game(reader, table, rng):
            counts, profile = settle(played, profile)
            game.update(counts)
        yield game


def misreads_an_emblem(reader: Reader, seed: int) -> bool:
    """Whether the networks take an emblem of that night for the pips of another face, in a trial of two dice."""
    table, rng = HardTable(seed), np.random.default_rng(seed)
    for seat, face in enumerate(table.emblem_faces):
        if face:
            hand = table.hand(rng, seat, [face, face])
            marks = np.array([(x, y, DIE_PX, 0.9) for x, y in hand.places])
            looks = [die.look for die in reader.judge(Pyramid(hand.picture), marks, None) if die.probable and die.look]
            if any(look.kind not in (EMBLEM, face) and look.kinds.max() > _MISREAD for look in looks):
                return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("nights", type=int, nargs="?", default=16)
    parser.add_argument("--first", type=int, default=0, help="the first night's seed")
    parser.add_argument("--only-misread", action="store_true", help="skip nights on which no emblem passes for pips")
    args = parser.parse_args()
    reader, games = Reader(), [Counter[str]() for _ in range(GAMES)]
    for seed in range(args.first, args.first + args.nights):
        if args.only_misread and not misreads_an_emblem(reader, seed):
            continue
        played = list(night(reader, seed))
        print(f"night {seed}:", *(f"{row} {sum(game[row] for game in played)}," for row in _ROWS), flush=True)
        for total, game in zip(games, played, strict=True):
            total.update(game)
    print(f"{'game':28}", *(f"{number:6}" for number in range(1, GAMES + 1)))
    for row in _ROWS:
        print(f"{row:28}", *(f"{game[row]:6}" for game in games))
    sys.exit(int(any(game["wrong verdicts"] for game in games)))


if __name__ == "__main__":
    main()
