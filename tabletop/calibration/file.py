"""The calibration file."""

from __future__ import annotations

import base64
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tabletop.arrays import Picture
from tabletop.camera.base import Tuning
from tabletop.reveal.layout import THUMBNAIL, Drift, Layout, Zone
from tabletop.rules import Note, TabletopError, note
from tabletop.storage.textfile import TextFileError, read_text
from tabletop.text import cause_of

VERSION = 2
MOST_KB = 200
_DAMAGED = note("calibration-damaged")


class CalibrationError(TabletopError, ValueError):
    """The message names the file and the cause, and `why` says it briefly in any language."""

    def __init__(self, message: str, why: Note) -> None:
        super().__init__(message)
        self.why = why


@dataclass(frozen=True)
class Calibration:
    """The default is an uncalibrated table."""

    layout: Layout = field(default_factory=Layout)
    tuning: Tuning = field(default_factory=Tuning)
    picture_size: tuple[int, int] | None = None

    def fits(self, picture: Picture) -> bool:
        return self.picture_size in (None, (picture.shape[1], picture.shape[0]))

    def discard_zone_in(self, picture: Picture) -> Zone | None:
        """The same part of the table, though the camera may have been moved since."""
        if (zone := self.layout.discard_zone) is None:
            return None
        drift = self.layout.drift(picture, Drift())
        shift = round(drift.dx, 2), round(drift.dy, 2)  # or the zone would creep at every calibration
        left, top, right, bottom = (
            round(min(max(edge + by, 0), 1), 4) for edge, by in zip(zone, 2 * shift, strict=True)
        )
        return (left, top, right, bottom) if left < right and top < bottom else None


class _Stored(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    version: Literal[1, 2]
    picture_size: tuple[int, int] | None
    die_px: Annotated[float, Field(ge=8, le=5000)] | None
    emblem: Annotated[int, Field(ge=1, le=6)] | None
    """Version 1 always has one, and its 1 was a default and not a choice."""
    play_area: Zone | None
    discard_zone: Zone | None
    lens_position: float | None
    autofocus: bool | None = None
    """Version 1 lacks it, and has no lens position where a webcam was left to focus."""
    exposure_value: Annotated[float, Field(ge=-8, le=8)]
    reference: str | None
    """The table's thumbnail: grey bytes in base 64."""


def load_calibration(path: Path) -> Calibration:
    if not path.exists():
        return Calibration()
    try:
        fields = json.loads(read_text(path, MOST_KB))
        if isinstance(fields, dict) and isinstance(fields.get("version"), int) and fields["version"] > VERSION:
            raise CalibrationError(f"{path} is from a newer Tabletop.", note("calibration-newer"))
        stored = _Stored.model_validate(fields)
        reference = base64.b64decode(stored.reference) if stored.reference else None
        if reference and len(reference) != THUMBNAIL[0] * THUMBNAIL[1]:
            raise ValueError("reference has the wrong length")
    except CalibrationError:
        raise
    except TextFileError as error:
        refused = error.__cause__
        why = note("calibration-unreadable", cause=cause_of(refused)) if isinstance(refused, OSError) else _DAMAGED
        raise CalibrationError(str(error), why) from error
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise CalibrationError(f"{path} is damaged ({where}: {fault['msg']}).", _DAMAGED) from error
    except (ValueError, RecursionError) as error:
        raise CalibrationError(f"{path} is damaged ({error}).", _DAMAGED) from error
    layout = Layout(
        die_px=stored.die_px,
        emblem=None if (stored.version, stored.emblem) == (1, 1) else stored.emblem,
        play_area=stored.play_area,
        discard_zone=stored.discard_zone,
        reference=reference,
    )
    autofocus = stored.lens_position is None if stored.autofocus is None else stored.autofocus
    tuning = Tuning(stored.lens_position, stored.exposure_value, autofocus, stored.picture_size)
    return Calibration(layout, tuning, stored.picture_size)


def save_calibration(path: Path, calibration: Calibration) -> None:
    """Whole or not at all, even if the plug is pulled. The one before is kept beside it."""
    layout, tuning = calibration.layout, calibration.tuning
    stored = _Stored(
        version=2,
        picture_size=calibration.picture_size,
        die_px=layout.die_px,
        emblem=layout.emblem,
        play_area=layout.play_area,
        discard_zone=layout.discard_zone,
        lens_position=tuning.lens_position,
        autofocus=tuning.autofocus,
        exposure_value=tuning.exposure_value,
        reference=base64.b64encode(layout.reference).decode() if layout.reference else None,
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.with_suffix(".new").open("w", encoding="utf-8") as file:
            file.write(stored.model_dump_json(indent=2) + "\n")
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            path.with_suffix(".previous.json").unlink(missing_ok=True)
            path.with_suffix(".previous.json").write_bytes(path.read_bytes())
        path.with_suffix(".new").replace(path)
    except OSError as error:
        why = note("calibration-unwritable", cause=cause_of(error))
        raise CalibrationError(f"{path} cannot be written: {error.strerror}.", why) from error
