"""What a check comes to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, Protocol


@dataclass(frozen=True)
class Finding:
    part: str
    level: Literal["ok", "skip", "warn", "fail"]
    said: str
    remedy: str = ""


class Owner(Protocol):
    """Somebody at the table, who can press buttons and say what they see."""

    def tell(self, text: str) -> None: ...

    def confirm(self, question: str) -> bool: ...


def join_group(group: str) -> str:
    return f"Run the installer again, or: sudo usermod -aG {group} $USER. Then log in again."
