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
from PIL import ExifTags, Image, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from tabletop.arrays import Picture
from tabletop.notes import TabletopError
from tabletop.vision.picture_memory import bytes_for_each_pixel, bytes_for_each_pixel_in_opencv

MOST_MEGAPIXELS, LONGEST_SIDE = 100, 65_535
FILE_MB, UPLOAD_MB = 355, 260
"""What decoding may take, so that `tabletop read` and the running game each stay within 500 MB."""
LARGE_MEGAPIXELS = 26
"""A JPEG with more is worth decoding at half its size."""
SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".bmp", ".tif", ".tiff")
SIDEWAYS, MIRRORED_ACROSS, MIRRORED_DOWN = (5, 6, 7, 8), (2, 3, 6, 7), (3, 4, 7, 8)
"""By EXIF orientation, what makes the stored picture upright: swapping its axes, then mirroring each."""
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "BMP", "TIFF")
_STRIP_PIXELS = 500_000
_DECODING_BYTES = 10
"""For each pixel: Pillow's four, and up to six that a progressive JPEG needs beside them."""

pi_heif.register_heif_opener()


class PictureError(TabletopError, ValueError):
    """A file is not a picture that can be read. The message is one sentence that names the cause."""

    megapixels = MOST_MEGAPIXELS
    """The most that such a file may have."""


class TooLargeError(PictureError):
    def __init__(self, name: str, megapixels: int) -> None:
        super().__init__(f"{name} would take too much memory to read; make it {megapixels} megapixels or less.")
        self.megapixels = megapixels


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


def _strips(image: Image.Image) -> Iterator[tuple[int, Image.Image]]:
    rows = _STRIP_PIXELS // image.width
    for top in range(0, image.height, rows):
        yield top, image.crop((0, top, image.width, min(top + rows, image.height)))


def _as_stored(picture: Picture, orientation: int) -> Picture:
    """A view of an upright picture with its pixels in the order of the file, by the file's EXIF orientation."""
    picture = picture[:: -1 if orientation in MIRRORED_DOWN else 1, :: -1 if orientation in MIRRORED_ACROSS else 1]
    return picture.swapaxes(0, 1) if orientation in SIDEWAYS else picture


def _to_picture(image: Image.Image) -> Picture:
    """A strip at a time, since each step of converting or turning the whole would hold one more copy of it."""
    image.load()  # which turns a TIFF upright by itself
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    picture = np.empty((*(image.size if orientation in SIDEWAYS else image.size[::-1]), 3), np.uint8)
    stored = _as_stored(picture, orientation)
    deep = image.mode.startswith("I") or image.mode == "F"  # Pillow would clip these instead of scaling them
    white = max(1, *(float(np.asarray(strip).max()) for _, strip in _strips(image))) if deep else 255
    for top, strip in _strips(image):
        if deep:
            strip = Image.fromarray(cv2.convertScaleAbs(np.asarray(strip).astype(np.float32), alpha=255 / white))
        elif strip.has_transparency_data:
            strip = Image.alpha_composite(Image.new("RGBA", strip.size, "grey"), strip.convert("RGBA"))
        stored[top : top + strip.height] = cv2.cvtColor(np.asarray(strip.convert("RGB")), cv2.COLOR_RGB2BGR)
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
            if max(image.size) > LONGEST_SIDE:
                raise PictureError(f"{name} has a side longer than the limit of {LONGEST_SIDE:,} pixels.")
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


def _require_room(image: Image.Image, name: str, bytes_each: float, most_mb: int) -> None:
    if image.width * image.height * bytes_each > most_mb * 1_000_000:
        raise TooLargeError(name, int(most_mb / bytes_each))


def require_room_in_opencv(image: Image.Image, file: BinaryIO, name: str) -> None:
    """For a JPEG that has just been opened, and is to be decoded at its full size. Raises PictureError."""
    assert isinstance(image, JpegImageFile)
    _require_room(image, name, bytes_for_each_pixel_in_opencv(image, file), FILE_MB)


def decode(file: BinaryIO, name: str, halve_large: bool = False, most_mb: int = FILE_MB) -> Picture:
    """The upright picture. Raises PictureError, before any decoding if that would take more than `most_mb`."""
    with opened(file, name) as image:
        halved = halve_large and is_large_jpeg(image)
        _require_room(image, name, bytes_for_each_pixel(image, file, halved), most_mb)
        if halved:
            image.draft(None, (image.width // 2, image.height // 2))
        return _to_picture(image)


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
