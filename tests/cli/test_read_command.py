import json
import shutil
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from tabletop.cli import app
from tabletop.sim.table import DieLook, DrawnTable
from tabletop.vision.pictures import PictureError, load_picture


@pytest.fixture(scope="module")
def image():
    table = DrawnTable(2, 5, (300, 200), 40, alike=True)
    picture = table.draw([(DieLook(0, 3, 0.3), np.array([70, 60])), (DieLook(0, 6, 1), np.array([200, 130]))])
    return Image.fromarray(picture[..., ::-1])


def turned(image, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    image.rotate(90, expand=True).save(path, exif=exif)


SAVED = {
    "plain.jpg": lambda image, path: image.save(path),
    "progressive.jpg": lambda image, path: image.save(path, progressive=True),
    "grey.jpg": lambda image, path: image.convert("L").save(path),
    "cmyk.jpg": lambda image, path: image.convert("CMYK").save(path),
    "turned.jpg": turned,
    "turned.webp": turned,
    "alpha.png": lambda image, path: image.convert("RGBA").save(path),
    "palette.png": lambda image, path: image.convert("P", palette=Image.Palette.ADAPTIVE).save(path),
    "deep.png": lambda image, path: cv2.imwrite(str(path), np.asarray(image)[..., ::-1].astype(np.uint16) * 257),
    "deep grey.png": lambda image, path: cv2.imwrite(str(path), np.asarray(image.convert("L")).astype(np.uint16) * 257),
    # The same scene, encoded once: the HEIC library that Tabletop uses can only decode.
    "phone.heic": lambda image, path: shutil.copy(Path(__file__).with_name("three-and-six.heic"), path),
    "misnamed año.png": lambda image, path: image.save(path, "JPEG"),
}


def read(*arguments):
    result = CliRunner().invoke(app, ["read", *map(str, arguments)], catch_exceptions=False)
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines() if line.startswith("{")]


def test_pictures_read_the_same_however_they_were_saved(image, tmp_path):
    for name, save in SAVED.items():
        save(image, tmp_path / name)
    status, results = read("--json", *(tmp_path / name for name in SAVED))
    assert (status, len(results)) == (0, len(SAVED))
    for result in results:
        seen = [(die["face"], die["x"], die["y"]) for die in result["dice"]]
        assert np.ravel(seen) == pytest.approx([3, 70, 60, 6, 200, 130], abs=4), result["image"]
        assert [face for face, _, _ in seen] == [3, 6]


def png_claiming(side):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)) + chunk(b"IDAT", b"")
    )


def test_a_bad_file_names_its_cause_and_does_not_stop_the_next(image, tmp_path):
    image.save(tmp_path / "good.jpg")
    whole = (tmp_path / "good.jpg").read_bytes()
    causes = {
        "is empty": b"",
        "truncated": whole[: len(whole) // 2],
        "not a JPEG": b"players Ana, Ben",
        "100 megapixels": png_claiming(10_001),
        "limit of 100": png_claiming(90_000),
    }
    for number, data in enumerate(causes.values()):
        (tmp_path / f"{number}.jpg").write_bytes(data)
    files = [
        *(tmp_path / f"{n}.jpg" for n in range(len(causes))),
        tmp_path / "gone.jpg",
        tmp_path,
        tmp_path / "good.jpg",
    ]
    status, (*bad, good) = read("--json", *files)
    assert (status, good["error"], len(good["dice"])) == (1, None, 2)
    for result, cause in zip(bad, [*causes, "does not exist", "not a file"], strict=True):
        assert cause in result["error"]
        assert result["dice"] == []


@pytest.mark.parametrize("name", ["a" * 5000, "nul\0"])
def test_an_impossible_name_is_a_picture_error(name):
    with pytest.raises(PictureError):
        load_picture(name)


@pytest.mark.parametrize("options", [["--emblem", "7"], ["--die-px", "0"], ["--die-px", "nan"], ["--threads", "0"]])
def test_a_wrong_call_exits_with_two(options):
    assert read(*options, "a.jpg") == (2, [])


def test_annotating_never_overwrites(image, tmp_path):
    image.save(tmp_path / "a.png")
    _, results = read("--json", "--annotate", "--out", tmp_path, tmp_path / "a.png", tmp_path / "a.png")
    assert [result["annotated"] for result in results] == [str(tmp_path / n) for n in ("a-dice.jpg", "a-dice-2.jpg")]
    assert load_picture(tmp_path / "a-dice.jpg").shape == (200, 300, 3)


def test_the_benchmark_times_every_stage_on_a_folder(image, tmp_path):
    image.save(tmp_path / "a.png")
    stages = json.loads(CliRunner().invoke(app, ["benchmark", "--json", str(tmp_path)]).stdout)
    assert {"JPEG decoding", "finder", "face reader", "blob-and-cluster baseline"} <= stages.keys()


def test_the_baseline_counts_plain_pips(image):
    from tabletop.doctor.timing import count_blobs

    assert sorted(count_blobs(np.asarray(image), 40)) == [3, 6]
