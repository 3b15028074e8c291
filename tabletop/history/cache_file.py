"""A file beside the journal that only saves time. Whatever is wrong with it, it is worked out again."""

from __future__ import annotations

import zlib
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


class CacheFile(Generic[T]):
    """Its first line holds its version and a checksum, since one changed digit would still be JSON."""

    def __init__(self, path: Path, shape: TypeAdapter[T], version: int) -> None:
        self._path, self._shape, self._version = path, shape, version

    def _first_line(self, body: bytes) -> bytes:
        return b"%d %d" % (self._version, zlib.crc32(body))

    def load(self) -> T | None:
        with suppress(OSError, ValueError):
            first_line, _, body = self._path.read_bytes().partition(b"\n")
            if first_line == self._first_line(body):
                return self._shape.validate_json(body)
        return None

    def save(self, contents: T) -> None:
        draft, body = self._path.with_suffix(".new"), self._shape.dump_json(contents)
        try:
            draft.write_bytes(self._first_line(body) + b"\n" + body)
            draft.replace(self._path)
        except OSError:  # a full or read-only disk only makes the next start slower
            with suppress(OSError):
                draft.unlink(missing_ok=True)
