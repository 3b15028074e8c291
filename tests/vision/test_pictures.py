"""Decoding within a bound on memory. `benchmarks/picture_memory.py` measures the peaks."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageFile, ImageOps

from tabletop.vision import pictures
from tabletop.vision.pictures import UPLOAD_MB, PictureError, TooLargeError, decode

PIXELS = np.random.default_rng(0).integers(256, size=(30, 50, 3), dtype=np.uint8)


def saved(kind, **options):
    Image.fromarray(PIXELS).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def png_claiming(width, height):
    data = bytearray(saved("PNG"))
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


def jpeg_claiming(side, **options):
    return saved("JPEG", subsampling=0, **options).replace(struct.pack(">HH", 30, 50), struct.pack(">HH", side, side))


def in_several_scans(jpeg):
    """Not progressive, but with one colour in its first scan, which the decoder must also hold whole."""
    at = jpeg.index(b"\xff\xda")
    return jpeg[:at] + b"\xff\xda\x00\x08\x01\x01\x00\x00\x3f\x00" + jpeg[at + 14 :]


@pytest.mark.parametrize(
    ("data", "most"),
    [
        (png_claiming(9950, 9950), 37),
        (jpeg_claiming(9950, progressive=True), 37),
        (in_several_scans(jpeg_claiming(9950)), 37),
    ],
    ids=["png", "progressive", "several scans"],
)
def test_a_small_file_of_99_megapixels_is_refused_before_it_is_decoded(data, most, monkeypatch):
    monkeypatch.delattr(ImageFile.ImageFile, "load")
    with pytest.raises(TooLargeError, match=f"make it {most} megapixels"):
        decode(io.BytesIO(data), "The photo", halve_large=True, most_mb=UPLOAD_MB)


def test_a_plain_jpeg_is_read_where_a_progressive_one_is_too_large(monkeypatch):
    monkeypatch.setattr(pictures, "LARGE_MEGAPIXELS", 0.1)
    assert decode(io.BytesIO(jpeg_claiming(700)), "It", halve_large=True, most_mb=1).shape == (350, 350, 3)
    with pytest.raises(TooLargeError):
        decode(io.BytesIO(jpeg_claiming(700, progressive=True)), "It", halve_large=True, most_mb=1)


@pytest.mark.parametrize("size", [(1, 30_000_000), (30_000_000, 1)])
def test_a_picture_that_is_one_long_line_is_refused(size):
    with pytest.raises(PictureError, match="side longer than"):
        decode(io.BytesIO(png_claiming(*size)), "The photo")


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_turning_strip_by_strip_is_turning_the_whole(kind, orientation, monkeypatch):
    monkeypatch.setattr(pictures, "_STRIP_PIXELS", 350)
    (exif := Image.Exif())[ExifTags.Base.Orientation] = orientation
    data = saved(kind, exif=exif)
    upright = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))
    assert np.array_equal(decode(io.BytesIO(data), "It"), upright[..., ::-1])
