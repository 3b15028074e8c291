"""Filmed games with known verdicts, replayed through the live code: how many rounds the camera rules with no help.

    python -m benchmarks.films FOLDER [--fps 2] [--only FILE ...]

FOLDER holds the films and a labels.json: {"films": [{"file": "a.mp4", "record": [LINE, ...], "rounds": [ROUND, ...]}]}.
The record's lines are a film record of that file. Each round gives the truth as "count", "player" and "change", the
time of the call's press as "call_s", and as "seen_s" the time by which every die in play had lain whole and still in
view, or null if one never did. The exit status is 1 after a wrong verdict or a record that fails.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from pydantic import TypeAdapter, ValidationError

from benchmarks.figures import QUESTION_GRACE_S, delay_figures
from tabletop.referee import moves
from tabletop.replay.filmed import Filmed
from tabletop.replay.replayer import Replayed, Replayer
from tabletop.text import say

Outcome = Literal["unaided", "asked", "silent", "wrong"]


@dataclass(frozen=True)
class Truth:
    count: int
    player: str
    change: int
    call_s: float
    seen_s: float | None


@dataclass(frozen=True)
class LabelledFilm:
    file: str
    record: list[str]
    rounds: list[Truth]


@dataclass(frozen=True)
class _Labels:
    films: list[LabelledFilm]


def add_film_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fps", type=float, help="at most so many frames a second, as on a slow Pi")
    parser.add_argument("--only", nargs="+", metavar="FILE", help="just these films")


def labelled_films(folder: Path, only: Sequence[str] | None) -> list[LabelledFilm]:
    """Exits with the cause if the labels cannot be used."""
    try:
        films = TypeAdapter(_Labels).validate_json((folder / "labels.json").read_bytes()).films
    except (OSError, ValidationError) as error:
        sys.exit(f"{folder / 'labels.json'} cannot be used: {error}")
    if unknown := set(only or ()) - {film.file for film in films}:
        sys.exit(f"The labels have no {', '.join(sorted(unknown))}.")
    return [film for film in films if not only or film.file in only]


def replay(replayer: Replayer, folder: Path, film: LabelledFilm, fps: float | None) -> Replayed:
    record = "\n".join(film.record)
    return replayer.replay(re.sub(r"(?m)^film .*", rf"\g<0> fps={fps:g}", record) if fps else record, folder)


def outcome_of(truth: Truth, camera: Filmed) -> Outcome:
    """A question is taken to stand until the verdict. Where a die never showed, asking is all that can be done."""
    verdict, asked = camera.verdict and camera.verdict.verdict, camera.asked_s is not None
    if verdict and (verdict.player, verdict.change) != (truth.player, truth.change):
        return "wrong"
    if truth.seen_s is None:
        return "unaided" if verdict or asked else "silent"
    if camera.decided_s is None:
        return "asked" if asked else "silent"
    return "asked" if asked and camera.decided_s > truth.seen_s + QUESTION_GRACE_S else "unaided"


def miscounted(truth: Truth, camera: Filmed) -> bool:
    """Whether the true count lies outside what the camera counted plus the dice that it had not seen."""
    counted = camera.verdict and camera.verdict.move
    return isinstance(counted, moves.Counted) and not counted.count <= truth.count <= counted.count + counted.unseen


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    add_film_arguments(parser)
    args = parser.parse_args(arguments)
    films, replayer, delays = labelled_films(args.folder, args.only), Replayer(), []
    tally: Counter[str] = Counter(dict.fromkeys((*get_args(Outcome), "miscounted", "failed"), 0))
    for film in films:
        replayed = replay(replayer, args.folder, film, args.fps)
        if replayed.error or len(verdicts := replayed.log.verdicts) != len(film.rounds):
            cause = say(replayed.error) if replayed.error else "its record and its labels differ in their rounds"
            print(f"{film.file} failed: {cause}", file=sys.stderr)
            tally["failed"] += len(film.rounds)
            continue
        for number, (truth, step) in enumerate(zip(film.rounds, verdicts, strict=True), 1):
            camera = replayed.filmed.get(step.game.roll - 1, Filmed())
            tally[outcome := outcome_of(truth, camera)] += 1
            tally["miscounted"] += (off := outcome != "wrong" and miscounted(truth, camera))
            if camera.decided_s is not None and truth.seen_s is not None and outcome != "wrong":
                delays.append(max(0, camera.decided_s - max(truth.seen_s, truth.call_s)))
            if outcome != "unaided" or off:
                times = f"seen at {truth.seen_s}, asked at {camera.asked_s}, ruled at {camera.decided_s}"
                print(f"{film.file}, round {number}: {'miscounted' if off else outcome} ({times})", file=sys.stderr)
    print(json.dumps({"rounds": sum(len(film.rounds) for film in films), **tally, **delay_figures(delays)}))
    return int(bool(tally["wrong"] or tally["failed"]))


if __name__ == "__main__":
    sys.exit(main())
