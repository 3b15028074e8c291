"""Makes the expert computer player's tables and weights: `python -m models.computer`."""
