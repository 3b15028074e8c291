"""A game record run through the code of a live game."""
