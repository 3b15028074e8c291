"""The recipe of the network that sees cups and arms."""
