"""The computer under the game: systemd, and which process owns the hardware."""
