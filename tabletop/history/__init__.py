"""Past games: their rounds, the odds of their bids, the players' statistics, and exports."""
