"""Recording real games as film records, so that a failure at a table can be replayed anywhere."""
