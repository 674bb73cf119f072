"""Why isolation is cheaper than distance."""
