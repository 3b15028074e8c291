"""How many cups are seen as the bidding ends in labelled films, and what a look costs.

    python -m benchmarks.cups FOLDER [--only game-00.mp4 ...]

The labels do not say where the cups stand, so a frame's cups are compared with the number of players who have dice.
A false cup can therefore hide a missed one.
"""

from __future__ import annotations

import argparse
import json
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import cv2

from tabletop.replay.frames import Frames
from tabletop.vision.cups import CupFinder

_BEFORE_THE_CALL_S = (3, 1)
_SEEN = 0.3


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="with a labels.json")
    parser.add_argument("--only", nargs="+", help="these films")
    args = parser.parse_args(arguments)
    cv2.setNumThreads(1)
    finder, counts, seconds = CupFinder(), Counter[str](), 0.0
    for film in json.loads((args.folder / "labels.json").read_text(encoding="utf-8"))["films"]:
        if args.only and film["file"] not in args.only:
            continue
        frames = Frames(args.folder / film["file"])
        for played in film["rounds"]:
            for before in _BEFORE_THE_CALL_S:
                while frames.time < played["said_s"] - before:
                    frames.skip()
                if (picture := frames.take()) is not None:
                    began = time.thread_time()
                    seen = sum(cup.chance > _SEEN for cup in finder.look(picture, film["die_px"]).cups)
                    seconds, cups = seconds + time.thread_time() - began, sum(map(bool, played["hands"].values()))
                    counts.update(frames=1, cups=cups, too_few=max(0, cups - seen), too_many=max(0, seen - cups))
    if not counts:
        raise SystemExit(f"{args.folder} has no such films.")
    print(json.dumps({**counts, "cpu_ms_a_frame": round(1000 * seconds / counts["frames"], 1)}))


if __name__ == "__main__":
    main()
