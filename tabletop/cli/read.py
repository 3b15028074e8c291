"""`tabletop read`."""

from __future__ import annotations

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabletop.cli.common import Json

if TYPE_CHECKING:
    from tabletop.arrays import Picture
    from tabletop.vision.die import Die


def _facts(die: Die) -> dict[str, object]:
    place = {"x": round(die.x, 1), "y": round(die.y, 1), "size": round(die.size, 1)}
    return {**place, "face": die.face, "confidence": round(die.confidence, 5), "sure": die.sure}


def _emblem_face(typed: str) -> int | None:
    if typed.strip().lower() == "auto":
        return None
    with suppress(ValueError):
        if 1 <= (face := int(typed)) <= 6:
            return face
    raise typer.BadParameter("give a face from 1 to 6, or auto.", param_hint="--emblem")


def _summary(dice: list[Die]) -> str:
    faces = " ".join(sorted(f"{die.face}{'' if die.sure else '?'}" for die in dice))
    return f"{len(dice)} {'die' if len(dice) == 1 else 'dice'}: {faces}" if dice else "no dice"


def _write_annotated(image: Path, dice: list[Die], folder: Path) -> Path:
    """Under a name that is not taken, so that nothing is overwritten."""
    from tabletop.vision.annotate import annotate
    from tabletop.vision.pictures import load_picture, naming_lack_of_memory, to_jpeg

    folder.mkdir(parents=True, exist_ok=True)
    path, copy = folder / f"{image.stem}-dice.jpg", 1
    while path.exists():
        path = folder / f"{image.stem}-dice-{(copy := copy + 1)}.jpg"
    with naming_lack_of_memory(str(image)):
        path.write_bytes(to_jpeg(annotate(load_picture(image), dice), 92))
    return path


def read(
    images: Annotated[
        list[str], typer.Argument(metavar="IMAGE...", help="JPEG, PNG, WebP or HEIC, to 100 megapixels.")
    ],
    as_json: Json = False,
    die_px: Annotated[
        float | None, typer.Option(min=8, max=5000, metavar="N", help="A die's rough edge in pixels. Much faster.")
    ] = None,
    emblem: Annotated[
        str, typer.Option(metavar="FACE", help="The face that a picture stands for, or auto to go by the other dice.")
    ] = "1",
    threads: Annotated[int, typer.Option(min=1, max=64, metavar="N", help="How many cores to use.")] = 1,
    annotate: Annotated[
        bool, typer.Option("--annotate", help="Also write each picture, dice ringed and numbered, as NAME-dice.jpg.")
    ] = False,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where --annotate writes.")] = Path(),
) -> None:
    """Read the dice in pictures. A question mark follows a face that the reader is not sure of."""
    from tabletop.vision.photos import read_photo
    from tabletop.vision.pictures import PictureError
    from tabletop.vision.reader import Reader

    if die_px != die_px:  # not a number, which passes the range check
        raise typer.BadParameter("give a size in pixels.", param_hint="--die-px")
    stands_for = _emblem_face(emblem)
    reader, failed, ms = Reader(threads), False, 0.0

    def timed(picture: Picture, edge: float | None) -> list[Die]:
        nonlocal ms
        began = time.perf_counter()
        found = reader.read(picture, edge, stands_for)
        ms = round(ms + 1000 * (time.perf_counter() - began), 1)
        return found

    for image in images:
        dice: list[Die] = []
        ms, error, written = 0.0, None, None
        try:
            dice = read_photo(Path(image), timed, die_px)
            written = _write_annotated(Path(image), dice, out) if annotate else None
        except PictureError as fault:
            dice, error = [], str(fault)
        except OSError as fault:
            dice, error = [], f"The annotated picture cannot be written in {out}: {fault.strerror}."
        failed |= error is not None
        if as_json:
            facts = {"image": image, "ms": ms, "error": error, "dice": [_facts(die) for die in dice]}
            typer.echo(json.dumps({**facts, "annotated": str(written)} if written else facts))
        else:
            typer.echo(error or f"{image}: {_summary(dice)}{f' ({written})' if written else ''}", err=bool(error))
    raise typer.Exit(failed)
