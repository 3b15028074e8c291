"""Players' photographs of the open call: of the whole table, or of one hand at a time."""

from __future__ import annotations

import math
import uuid
from dataclasses import replace

import cv2
import numpy as np

from tabletop.arrays import Picture
from tabletop.referee import commands
from tabletop.referee.decide import require_call
from tabletop.reveal.photo import readings_of
from tabletop.reveal.report import Reading
from tabletop.reveal.tracker import DiceReader
from tabletop.rules import RefusedError
from tabletop.session.game_session import GameSession
from tabletop.session.reveal_pictures import BLANK

_TILE = 640
_MARGIN = 1.5  # edges


def _on_sheet(
    earlier: Picture | None, below: int, photo: Picture, readings: tuple[Reading, ...], place: int, places: int
) -> tuple[Picture, tuple[Reading, ...]]:
    """Put the part of a photograph that holds its dice on one hand's tile, so that all hands make one picture.

    `earlier` is that picture so far. The tiles start `below` so many rows, which hold the whole table's photograph.
    """
    columns = math.ceil(math.sqrt(places))
    height, width = below + math.ceil(places / columns) * _TILE, columns * _TILE
    earlier = np.empty((0, 0, 3), np.uint8) if earlier is None else earlier
    sheet = np.full((max(height, earlier.shape[0]), max(width, earlier.shape[1]), 3), BLANK, np.uint8)
    sheet[: earlier.shape[0], : earlier.shape[1]] = earlier
    spots = np.array([(r.die.x, r.die.y, r.die.size) for r in readings if r.die.real > 0.1])
    low, high = spots[:, :2].min(0), spots[:, :2].max(0)
    scale = _TILE / ((high - low).max() + 2 * _MARGIN * spots[:, 2].max())
    dx, dy = (_TILE / 2 - scale * (low + high) / 2).tolist()
    smooth = cv2.GaussianBlur(photo, (0, 0), 0.4 / scale) if scale < 0.7 else photo
    to_tile = np.array([[scale, 0, dx], [0, scale, dy]])
    top, left = below + place // columns * _TILE, place % columns * _TILE
    sheet[top : top + _TILE, left : left + _TILE] = cv2.warpAffine(smooth, to_tile, (_TILE, _TILE), borderValue=BLANK)

    def moved(reading: Reading) -> Reading:
        die = reading.die
        x, y = (min(max(float(scale * at + shift), 0), _TILE - 1) for at, shift in ((die.x, dx), (die.y, dy)))
        return replace(reading, die=replace(die, x=left + x, y=top + y, size=float(die.size * scale)))

    return sheet, tuple(map(moved, readings))


def judge_photo(
    session: GameSession,
    reader: DiceReader,
    photo: Picture,
    revision: int,
    seat: int | None = None,
    die_px: float | None = None,
) -> None:
    """Settle the open call, or ask about it. `seat` is the number of the one player shown. Raises RefusedError."""
    game, context = session.snapshot.view.game, session.context
    if game is None or context is None:
        raise RefusedError("no-game")
    require_call(game)
    if seat is None and game.doubted:
        seat = game.player(game.doubted).seat
    seats = sorted(player.seat for player in game.playing)
    if seat is not None and seat not in seats:
        raise RefusedError("photo-no-such-seat", seat=seat)
    owner = next((player.name for player in game.playing if player.seat == seat), None)
    readings = readings_of(reader, photo, () if owner else context.hands, die_px)
    if seat is not None and any(reading.die.probable for reading in readings):
        photo, readings = _on_sheet(*session.photographs_so_far(), photo, readings, seats.index(seat), len(seats))
    session.do(commands.Judge(readings, owner=owner, evidence=uuid.uuid4().hex), revision, photo)
