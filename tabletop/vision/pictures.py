"""Picture files, as cameras and editors save them."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import pi_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from tabletop.arrays import Picture
from tabletop.rules import TabletopError

MOST_MEGAPIXELS = 100
LARGE_MEGAPIXELS = 26
"""A JPEG with more is worth decoding at half its size."""
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".bmp", ".tif", ".tiff")
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "BMP", "TIFF")
_STRIP_ROWS = 256
_DECODING_BYTES = 10
"""For each pixel: Pillow's four, and up to six that a progressive JPEG needs beside them."""

pi_heif.register_heif_opener()


class PictureError(TabletopError, ValueError):
    """A file is not a picture that can be read. The message is one sentence that names the cause."""


class OutOfMemoryError(PictureError):
    def __init__(self, name: str) -> None:
        super().__init__(f"There is not enough memory to read {name}; close other programs, or use a smaller picture.")


@contextmanager
def naming_lack_of_memory(name: str) -> Iterator[None]:
    """OpenCV and onnxruntime each have an exception of their own for it."""
    try:
        yield
    except Exception as error:
        said = "" if isinstance(error, TabletopError) else str(error)
        if isinstance(error, MemoryError) or "Failed to allocate" in said or "bad_alloc" in said:
            raise OutOfMemoryError(name) from error
        raise


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") or image.mode == "F":  # Pillow would clip these instead of scaling them
        levels = np.asarray(image)
        return Image.fromarray(cv2.convertScaleAbs(levels.astype(np.float32), alpha=255 / max(1, float(levels.max()))))
    if "A" in image.getbands() or "transparency" in image.info:
        return Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image.convert("RGBA"))
    return image


def _to_picture(image: Image.Image) -> Picture:
    """A strip at a time, since converting the whole would hold three more copies of it."""
    picture = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, _STRIP_ROWS):
        strip = image.crop((0, top, image.width, min(top + _STRIP_ROWS, image.height))).convert("RGB")
        cv2.cvtColor(np.asarray(strip), cv2.COLOR_RGB2BGR, picture[top : top + _STRIP_ROWS])
    return picture


@contextmanager
def opened(file: BinaryIO, name: str) -> Iterator[Image.Image]:
    """The image with only its header read. Raises PictureError, also for a failure to decode it in the block."""
    too_large, pixels = f"{name} is larger than the limit of {MOST_MEGAPIXELS} megapixels.", 0
    try:
        with warnings.catch_warnings(), naming_lack_of_memory(name):
            warnings.simplefilter("ignore")  # our own size limit applies, and odd metadata is no concern
            image = Image.open(file, formats=_FORMATS)
            if (pixels := image.width * image.height) > MOST_MEGAPIXELS * 1_000_000:
                raise PictureError(too_large)
            yield image
    except PictureError:
        raise
    except Image.DecompressionBombError:
        raise PictureError(too_large) from None
    except UnidentifiedImageError:
        raise PictureError(f"{name} is not a JPEG, PNG, WebP or HEIC picture, or its start is damaged.") from None
    except Exception as error:  # decoders raise nearly anything on a damaged file
        if "truncated" not in str(error):
            with naming_lack_of_memory(name):  # libjpeg and others report no memory as they do a broken file
                np.empty(pixels * _DECODING_BYTES, np.uint8)
        raise PictureError(f"{name} is truncated or damaged ({' '.join(str(error).split())}).") from error


def is_large_jpeg(image: Image.Image) -> bool:
    """A phone's JPEG with a depth map or a gain map after it opens as MPO."""
    return image.format in ("JPEG", "MPO") and image.width * image.height > LARGE_MEGAPIXELS * 1_000_000


def decode(file: BinaryIO, name: str, halve_large: bool = False) -> Picture:
    """The upright picture. Raises PictureError."""
    with opened(file, name) as image:
        if halve_large and is_large_jpeg(image):
            image.draft(None, (image.width // 2, image.height // 2))
        ImageOps.exif_transpose(image, in_place=True)
        return _to_picture(_eight_bit(image))


def require_file(path: Path) -> None:
    if not path.exists():
        raise PictureError(f"{path} does not exist; check its name and folder.")
    if not path.is_file():
        raise PictureError(f"{path} is not a file; name each picture itself.")


@contextmanager
def picture_file(path: Path) -> Iterator[BinaryIO]:
    """Raises PictureError."""
    try:
        require_file(path)
        if not path.stat().st_size:
            raise PictureError(f"{path} is empty.")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise PictureError(f"{path} cannot be opened: {error.strerror}.") from error


def load_picture(path: Path | str) -> Picture:
    """The upright picture in a file. Raises PictureError."""
    with picture_file(Path(path)) as file:
        return decode(file, str(Path(path)))


def to_jpeg(picture: Picture, quality: int = 88) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def crop_around(picture: Picture, x: float, y: float, reach: float) -> Picture:
    side = 2 * max(1, round(reach))
    return cv2.getRectSubPix(picture, (side, side), (float(round(x)) - 0.5, float(round(y)) - 0.5))
