"""Exercise sheets, each with numbers of its own, and their key."""
