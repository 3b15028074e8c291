"""What the panel is told about the box's Wi-Fi."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Hotspot:
    """The box's own network. Its password is for the display alone: it is never served, spoken or logged."""

    name: str
    password: str = field(repr=False)

    @property
    def qr_text(self) -> str:
        """What a phone's camera joins by. Neither part holds a character that would need escaping."""
        return f"WIFI:T:WPA;S:{self.name};P:{self.password};;"
