"""How much memory a picture takes to decode, told from its header. `benchmarks/picture_memory.py` checks it."""

from __future__ import annotations

import os
from typing import BinaryIO

from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile
from PIL.TiffImagePlugin import BITSPERSAMPLE, SAMPLESPERPIXEL, TILELENGTH, TILEWIDTH, TiffImageFile

_PICTURE = 3
_WEBP_CANVASES = 12
_PHONE_HEIF_PLANES, _ANY_HEIF_PLANES = 5.5, 16


def _coefficients(image: JpegImageFile, file: BinaryIO) -> float:
    """A JPEG that comes in several scans is held whole, at two bytes a sample, even if it is wanted smaller."""
    first_scan = 6 + 2 * image.layers  # the length of its header, if it has every colour; Pillow has just read it
    file.seek(-first_scan, os.SEEK_CUR)
    if int.from_bytes(file.read(first_scan)[:2]) == first_scan and not image.info.get("progressive"):
        return 0
    samples = [across * down for _, across, down, _ in image.layer]
    return 2 * sum(samples) / max(samples)


def _tiff_buffer(image: TiffImageFile) -> float:
    """One strip or tile, which may be the whole picture, and a tile may be larger still."""
    tags = image.tag_v2
    depth = max(4, tags.get(SAMPLESPERPIXEL, 1) * max(tags.get(BITSPERSAMPLE, (8,))) / 8)
    return float(depth * max(1, tags.get(TILEWIDTH, 0) * tags.get(TILELENGTH, 0) / (image.width * image.height)))


def bytes_for_each_pixel_in_opencv(image: JpegImageFile, file: BinaryIO) -> float:
    """For a JPEG decoded straight into its array. The reader's smaller copies then take one more."""
    return _PICTURE + max(1, _coefficients(image, file))


def bytes_for_each_pixel(image: Image.Image, file: BinaryIO, halved: bool) -> float:
    """At the peak, for an image that has just been opened from `file`."""
    share = 1 / 4 if halved else 1
    pillows = share * (1 if image.mode in ("1", "L", "P") else 4)
    if isinstance(image, JpegImageFile):  # the decoder has let go before the picture is made
        return pillows + max(share * _PICTURE, _coefficients(image, file))
    if image.format in ("PNG", "BMP"):
        return pillows + _PICTURE
    if isinstance(image, TiffImageFile):
        decoders = _tiff_buffer(image) + pillows  # Pillow turns it upright into a copy
    elif image.format == "WEBP":
        decoders = _WEBP_CANVASES
    else:
        usual = (image.mode, image.info.get("chroma"), image.info.get("bit_depth")) == ("RGB", 420, 8)
        decoders = _PHONE_HEIF_PLANES if usual else _ANY_HEIF_PLANES
    whole_file = file.seek(0, os.SEEK_END) / (image.width * image.height)
    return pillows + decoders + whole_file
