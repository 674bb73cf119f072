"""How many trees, how large a sample, how deep."""
