"""The reader's accuracy on a folder of labelled pictures. The exit status is 1 after any wrong verdict or sure error.

    python -m benchmarks.pictures FOLDER [--hint] [--emblem auto]

The folder holds a labels.json, in which `faces` are in any order and the last three keys may be left out:

    {"images": [{"file": "a.jpg", "faces": [1, 3, 3], "die_px": 34, "setup": "kitchen", "emblem": 6}]}

A picture's errors are the larger of its missing and its extra faces. Where it has 2 to 30 dice, the referee is also
asked to rule on a bid that just holds and on one that just fails, for each face from two to six.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from benchmarks.knife_edge import claims, is_right
from tabletop.arrays import Picture
from tabletop.referee.count import Count, weigh
from tabletop.reveal.report import numbered
from tabletop.vision.die import Die
from tabletop.vision.photos import read_photo
from tabletop.vision.pictures import PictureError
from tabletop.vision.profile import DiceProfile
from tabletop.vision.reader import Reader

_Face = Annotated[int, Field(ge=1, le=6)]
_COLUMNS = ("pictures", "dice", "errors", "unsure", "wrong and sure", "verdicts", "asked", "wrong verdicts")


class _Labelled(BaseModel):
    file: str
    faces: list[_Face]
    die_px: Annotated[float, Field(ge=8)] | None = None
    setup: str = "unnamed"
    emblem: _Face | None = None


class _Labels(BaseModel):
    images: list[_Labelled] = Field(min_length=1)
    emblem: _Face = 1


def tally(candidates: Sequence[Die], faces: Sequence[int]) -> Counter[str]:
    dice, truth = [die for die in candidates if die.probable], Counter(faces)
    seen, sure = Counter(die.face for die in dice), Counter(die.face for die in dice if die.sure)
    counts = Counter(pictures=1, dice=len(faces), unsure=len(dice) - sure.total())
    counts["errors"] = max((truth - seen).total(), (seen - truth).total())
    counts["wrong and sure"] = (sure - truth).total()
    for claim in (claim for face in range(2, 7) if 2 <= len(faces) <= 30 for claim in claims(faces, face)):
        outcome = weigh(numbered(candidates), claim)
        counts["verdicts"] += 1
        if isinstance(outcome, Count):
            counts["wrong verdicts"] += not is_right(outcome, faces, claim)
        else:
            counts["asked"] += 1
    return counts


def measure(folder: Path, reader: Reader, hint: bool, auto: bool) -> dict[str, Counter[str]]:
    """The counts for each setup, and then for them all."""

    def read(emblem: int | None, picture: Picture, die_px: float | None) -> list[Die]:
        return DiceProfile().judged(reader.candidates(picture, die_px, emblem), emblem)  # as the referee does

    labels = _Labels.model_validate_json((folder / "labels.json").read_text(encoding="utf-8-sig"))
    setups: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for image in labels.images:
        emblem = None if auto else image.emblem or labels.emblem
        candidates = read_photo(folder / image.file, partial(read, emblem), image.die_px if hint else None)
        setups[image.setup].update(tally(candidates, image.faces))
    return {**dict(sorted(setups.items())), "all": sum(setups.values(), Counter())}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hint", action="store_true", help="give the reader each picture's die_px")
    parser.add_argument("--emblem", choices=["auto"], help="let each picture's own dice tell, and not the labels")
    parser.add_argument("--weights", type=Path, help="a folder of other weights to measure")
    args = parser.parse_args(arguments)
    try:
        setups = measure(args.folder, Reader(weights=args.weights), args.hint, bool(args.emblem))
    except ValidationError as error:
        fault = error.errors()[0]
        sys.exit(f"{args.folder / 'labels.json'}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}")
    except (OSError, UnicodeDecodeError, PictureError) as error:
        sys.exit(str(error))
    print(f"{'':20}", *_COLUMNS, sep="  ")
    for setup, counts in setups.items():
        print(f"{setup:20}", *(f"{counts[column]:{len(column)}}" for column in _COLUMNS), sep="  ")
    total = setups["all"]
    figures: dict[str, Any] = {
        "right_pct": round(100 * max(0, 1 - total["errors"] / total["dice"]), 2) if total["dice"] else None,
        "asked_pct": round(100 * total["asked"] / total["verdicts"], 2) if total["verdicts"] else None,
    }
    print(json.dumps(figures))
    sys.exit(int(total["wrong and sure"] + total["wrong verdicts"] > 0))


if __name__ == "__main__":
    main()
