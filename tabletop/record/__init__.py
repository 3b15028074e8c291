"""The text format of a game: reading it and writing it."""
