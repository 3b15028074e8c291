"""The pictures kept with verdicts, and the crops of dice that players corrected. The oldest make way under a cap."""

from __future__ import annotations

import json
import logging
import re
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from tabletop.arrays import Picture
from tabletop.vision.die import Die, without_look
from tabletop.vision.pictures import to_jpeg

DEFAULT_CAP_MB = 500
_NAME = re.compile(r"[0-9a-f]{32}")
_IN_MEMORY = 2
_log = logging.getLogger(__name__)


class Evidence:
    """Encodes and writes on a thread of its own. A picture that cannot be written is lost, and the game is not."""

    def __init__(self, folder: Path, cap_mb: float = DEFAULT_CAP_MB) -> None:
        self._folder, self._cap = folder, cap_mb * 1e6
        self._writer = ThreadPoolExecutor(1, "evidence")
        self._recent: OrderedDict[str, Future[bytes]] = OrderedDict()
        self._sizes: dict[Path, int] | None = None

    def keep(self, name: str, draw: Callable[[], Picture]) -> None:
        """`name` is 32 hex digits."""
        self._recent[name] = self._writer.submit(lambda: self._write(f"{name}.jpg", to_jpeg(draw())))
        while len(self._recent) > _IN_MEMORY:
            self._recent.popitem(last=False)

    def picture(self, name: str) -> bytes | None:
        """A JPEG in the pixels that the verdict's dice are placed in, or None if it has made way."""
        if recent := self._recent.get(name):
            return recent.result()
        try:
            return (self._folder / f"{name}.jpg").read_bytes() if _NAME.fullmatch(name) else None
        except OSError:
            return None

    def keep_correction(self, name: str, crop: Picture, read: Die | None, face: int | None) -> None:
        """`read` is None for a die that was missed, and `face` None for one that was no die."""
        facts = json.dumps({"read": read and asdict(read, dict_factory=without_look), "face": face}).encode()
        self._writer.submit(lambda: self._write(f"corrected-{name}.jpg", to_jpeg(crop, 97)))
        self._writer.submit(self._write, f"corrected-{name}.json", facts)

    def export_corrections(self, report: zipfile.ZipFile) -> int:
        """Add every corrected die's crop and facts to a bug report, and say how many dice that was."""
        files = sorted(self._folder.glob("corrected-*"))
        for path in files:
            report.write(path, path.name)
        return sum(path.suffix == ".jpg" for path in files)

    def _write(self, file: str, data: bytes) -> bytes:
        path = self._folder / file
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            if self._sizes is None:
                stats = sorted(((old.stat(), old) for old in self._folder.iterdir()), key=lambda s: s[0].st_mtime)
                self._sizes = {old: stat.st_size for stat, old in stats}
            self._sizes[path] = len(data)
            total = sum(self._sizes.values())
            # Corrections are tiny and rare, and the only pictures that can improve the reader, so they go last.
            for old in sorted(self._sizes, key=lambda old: old.name.startswith("corrected-")):
                if total <= self._cap:
                    break
                old.unlink(missing_ok=True)
                total -= self._sizes.pop(old)
            if path in self._sizes:
                path.write_bytes(data)
        except OSError as error:
            _log.warning("A verdict's picture was not saved: %s", error)
        return data

    def close(self) -> None:
        self._writer.shutdown()
