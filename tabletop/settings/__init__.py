"""The owner's settings.toml."""
