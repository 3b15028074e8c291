"""Picture files, as cameras and editors save them."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import pi_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from tabletop.arrays import Picture
from tabletop.rules import TabletopError

MOST_MEGAPIXELS = 100
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".bmp", ".tif", ".tiff")
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "BMP", "TIFF")

pi_heif.register_heif_opener()


class PictureError(TabletopError, ValueError):
    """A file is not a picture that can be read. The message is one sentence that names the cause."""


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") or image.mode == "F":  # Pillow would clip these instead of scaling them
        levels = np.asarray(image)
        return Image.fromarray(cv2.convertScaleAbs(levels.astype(np.float32), alpha=255 / max(1, float(levels.max()))))
    if "A" in image.getbands() or "transparency" in image.info:
        return Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image.convert("RGBA"))
    return image


def decode(file: BinaryIO, name: str) -> Picture:
    too_large = f"{name} is larger than the limit of {MOST_MEGAPIXELS} megapixels."
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # our own size limit applies, and odd metadata is no concern
            image: Image.Image = Image.open(file, formats=_FORMATS)
            if image.width * image.height > MOST_MEGAPIXELS * 1_000_000:
                raise PictureError(too_large)
            ImageOps.exif_transpose(image, in_place=True)
            image = _eight_bit(image)
            return cv2.cvtColor(np.asarray(image if image.mode == "RGB" else image.convert("RGB")), cv2.COLOR_RGB2BGR)
    except PictureError:
        raise
    except Image.DecompressionBombError:
        raise PictureError(too_large) from None
    except UnidentifiedImageError:
        raise PictureError(f"{name} is not a JPEG, PNG, WebP or HEIC picture, or its start is damaged.") from None
    except Exception as error:  # decoders raise nearly anything on a damaged file
        raise PictureError(f"{name} is truncated or damaged ({' '.join(str(error).split())}).") from error


def require_file(path: Path) -> None:
    if not path.exists():
        raise PictureError(f"{path} does not exist; check its name and folder.")
    if not path.is_file():
        raise PictureError(f"{path} is not a file; name each picture itself.")


def load_picture(path: Path | str) -> Picture:
    """The upright picture in a file. Raises PictureError."""
    path = Path(path)
    try:
        require_file(path)
        if not path.stat().st_size:
            raise PictureError(f"{path} is empty.")
        with path.open("rb") as file:
            return decode(file, str(path))
    except OSError as error:
        raise PictureError(f"{path} cannot be opened: {error.strerror}.") from error


def to_jpeg(picture: Picture, quality: int = 88) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def crop_around(picture: Picture, x: float, y: float, reach: float) -> Picture:
    side = 2 * max(1, round(reach))
    return cv2.getRectSubPix(picture, (side, side), (float(round(x)) - 0.5, float(round(y)) - 0.5))
