"""The peak memory of reading the largest picture of each kind that is allowed, and of refusing one of 99 megapixels.

Run `python -m benchmarks.picture_memory [FILE...]`. The files named, such as a phone's HEIC, are measured in place of
the drawn ones. Linux only.
"""

from __future__ import annotations

import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from PIL import ExifTags, Image

from tabletop.vision.pictures import opened

LIMIT_MB = 500
KINDS: dict[str, tuple[str, dict[str, Any]]] = {
    "plain.jpg": ("RGB", {}),
    "progressive.jpg": ("RGB", {"progressive": True, "subsampling": 0}),
    "progressive-cmyk.jpg": ("CMYK", {"progressive": True}),
    "alpha.png": ("RGBA", {"compress_level": 1}),
    "palette.png": ("P", {"compress_level": 1, "transparency": 0}),
    "deep-grey.png": ("I;16", {"compress_level": 1}),
    "plain.webp": ("RGB", {"method": 0}),
    "one-strip.tif": ("RGBA", {"compression": "packbits", "strip_size": 2**30}),
    "plain.bmp": ("RGB", {}),
}


def draw(path: Path, megapixels: int) -> None:
    """Blank and on its side, since only the size and the turning cost memory."""
    (mode, options), exif = KINDS[path.name], Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    side = math.isqrt(megapixels * 1_000_000)
    Image.new(mode, (side, side)).save(path, exif=exif, **options)


def measure(path: Path) -> int | None:
    """Gives the megapixels that a refusal allows."""
    # A child starts with its parent's peak, so a small process stands between the two.
    command = [sys.executable, "-m", "tabletop", "read", "--die-px", "30", str(path)]
    probe = f"import resource, subprocess; subprocess.run({command!r}, stderr=1)"
    probe += "; used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_maxrss, used.ru_utime)"
    *said, used = subprocess.check_output([sys.executable, "-c", probe], text=True).splitlines()
    peak_mb, seconds = int(used.split()[0]) * 1024 / 1e6, float(used.split()[1])
    allowed = re.search(r"make it (\d+) megapixels", said[-1])
    outcome = "refused" if allowed else said[-1].rpartition(": ")[2]
    with path.open("rb") as file, opened(file, path.name) as image:
        megapixels = image.width * image.height / 1e6
    over = " OVER THE LIMIT" if peak_mb > LIMIT_MB else ""
    print(f"{path.name:22}{megapixels:4.0f} MP {peak_mb:5.0f} MB {seconds:5.1f} s of CPU  {outcome}{over}", flush=True)
    return int(allowed[1]) if allowed else None


def main() -> None:
    for name in sys.argv[1:]:
        measure(Path(name))
    with tempfile.TemporaryDirectory() as folder:
        for path in (Path(folder, kind) for kind in KINDS if not sys.argv[1:]):
            draw(path, 99)
            while allowed := measure(path):
                draw(path, allowed)
            path.unlink()


if __name__ == "__main__":
    main()
