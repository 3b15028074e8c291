"""`tabletop benchmark`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from tabletop.cli.common import fail

_MOST_PICTURES = 12
_FULL_TABLE = ((1, 2, 3, 4, 5), (2, 3, 4, 5, 6), (3, 4, 5, 6, 1), (4, 5, 6, 1, 2), (5, 6, 1, 2, 3), (6, 1, 2, 3, 4))


def benchmark(
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="FOLDER", help=f"Photographs; the first {_MOST_PICTURES} are used. By default, drawn tables."
        ),
    ] = None,
    die_px: Annotated[int, typer.Option(min=8, max=5000, metavar="N", help="A die's rough edge in pixels.")] = 36,
    threads: Annotated[int, typer.Option(min=1, max=64, metavar="N", help="How many cores to use.")] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print the milliseconds as one JSON object.")] = False,
) -> None:
    """Time each stage of reading on this machine. JPEG decoding and a plain pip counter are timed for comparison."""
    from tabletop.doctor.timing import DECODING, time_stages
    from tabletop.sim.table import photograph
    from tabletop.vision.pictures import SUFFIXES, PictureError, load_picture
    from tabletop.vision.reader import Reader

    files = sorted(path for path in folder.glob("*") if path.suffix.lower() in SUFFIXES) if folder else []
    if folder and not files:
        fail(f"{folder} is not a folder with pictures in it.")
    drawn = (photograph(_FULL_TABLE, seed) for seed in range(3))
    try:
        stages = time_stages(Reader(threads), map(load_picture, files[:_MOST_PICTURES]) if files else drawn, die_px, 3)
    except PictureError as error:
        fail(error)
    if as_json:
        typer.echo(json.dumps(stages))
        return
    typer.echo(f"{'':28}{'ms':>8}{'× decoding':>12}")
    for stage, ms in stages.items():
        typer.echo(f"{stage:28}{ms:8.1f}{ms / max(stages[DECODING], 0.1):12.2f}")
