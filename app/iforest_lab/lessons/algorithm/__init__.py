"""The two stages, line by line."""
