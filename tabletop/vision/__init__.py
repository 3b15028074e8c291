"""A picture in, dice out. Knows nothing of Perudo."""
