"""Large JPEGs, and running out of memory."""

import resource
import sys
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from tabletop.vision.die import Die
from tabletop.vision.photos import read_photo
from tabletop.vision.pictures import PictureError, load_picture


def saved(path, side, orientation=1, **options):
    """White squares for dice, at places that no turn or mirroring maps to each other."""
    pixels = np.zeros((400, 600, 3), np.uint8)
    for left, top in ((40, 20), (300, 240)):
        pixels[top : top + side, left : left + side] = 255
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(pixels).save(path, exif=exif, **options)
    return path


def squares(picture):
    *_, stats, centres = cv2.connectedComponentsWithStats((picture[..., 0] > 128).astype(np.uint8))
    return [Die(x, y, stat[2], (1, 0, 0, 0, 0, 0)) for stat, (x, y) in zip(stats[1:], centres[1:], strict=True)]


@pytest.fixture
def _small_is_large(monkeypatch):
    monkeypatch.setattr("tabletop.vision.pictures.LARGE_MEGAPIXELS", 0.1)


@pytest.mark.usefixtures("_small_is_large")
@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(
    ("side", "die_px", "looks"),
    [
        (100, None, [(300, None)]),
        (100, 100, [(300, 50)]),
        (24, None, [(300, None), (600, None)]),
        (24, 24, [(600, 24)]),
        (24, 100, [(300, 50), (600, 100)]),
    ],
)
def test_a_large_jpeg_is_halved_only_if_its_dice_allow_and_they_keep_their_places(
    tmp_path, orientation, side, die_px, looks
):
    path, looked = saved(tmp_path / "a.jpg", side, orientation), []

    def read(picture, edge):
        looked.append((max(picture.shape), edge))
        return squares(picture)

    if orientation != 1 and looks == [(600, 24)]:
        looks = [(300, 12), *looks]  # only the halved picture is upright, as a view from low down must be
    assert (read_photo(path, read, die_px), looked) == (squares(load_picture(path)), looks)


@pytest.mark.usefixtures("_small_is_large")
@pytest.mark.parametrize("name", ["año 骰.jpg", "tab\t.jpg"])
def test_a_large_jpeg_may_have_any_name(tmp_path, name):
    path = saved(tmp_path / name, 24)
    assert read_photo(path, lambda picture, _: squares(picture), 24) == squares(load_picture(path))


@pytest.mark.usefixtures("_small_is_large")
def test_a_large_jpeg_that_is_cut_short_is_refused_whatever_its_dice(tmp_path):
    path = saved(tmp_path / "a.jpg", 24)
    path.write_bytes(path.read_bytes()[:-900])
    with pytest.raises(PictureError, match="truncated"):
        read_photo(path, lambda picture, _: squares(picture), 24)


@contextmanager
def spare_memory(megabytes):
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limits = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (in_use + megabytes * 10**6, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, limits)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
@pytest.mark.parametrize(
    ("spare_mb", "read"),
    [(20, None), (600, lambda picture, _: cv2.resize(picture, None, fx=20, fy=20)), (600, lambda *_: bytes(10**10))],
    ids=["libjpeg", "OpenCV", "Python"],
)
def test_running_out_of_memory_is_named_as_such(tmp_path, spare_mb, read):
    Image.new("L", (6000, 6000)).save(path := tmp_path / "a.jpg", progressive=read is None)
    with spare_memory(spare_mb), pytest.raises(PictureError, match=r"not enough memory to read .*a.jpg"):
        read_photo(path, read, None)
