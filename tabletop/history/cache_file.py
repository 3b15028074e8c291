"""A file beside the journal that only saves time. Whatever is wrong with it, it is worked out again."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter

T = TypeVar("T")


class CacheFile(Generic[T]):
    def __init__(self, path: Path, shape: TypeAdapter[tuple[int, T]], version: int) -> None:
        self._path, self._shape, self._version = path, shape, version

    def load(self) -> T | None:
        try:
            written_as, contents = self._shape.validate_json(self._path.read_bytes())
        except (OSError, ValueError):
            return None
        return contents if written_as == self._version else None

    def save(self, contents: T) -> None:
        draft = self._path.with_suffix(".new")
        try:
            draft.write_bytes(self._shape.dump_json((self._version, contents)))
            draft.replace(self._path)
        except OSError:  # a full or read-only disk only makes the next start slower
            with suppress(OSError):
                draft.unlink(missing_ok=True)


def worth_saving(unsaved: int, games: int) -> bool:
    """A large file is not written again for a few games that take a moment to work out."""
    return unsaved > games // 1000
