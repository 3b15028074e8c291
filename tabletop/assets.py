"""Where the shipped weights and hardware profiles are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def asset(folder: str, name: str) -> Path:
    """A file of `models/` or `calibration/`. A checkout comes first: an editable install keeps a stale copy."""
    checkout = _PACKAGE.parent
    return (checkout if (checkout / "models" / "train.py").is_file() else _PACKAGE / "_assets") / folder / name
