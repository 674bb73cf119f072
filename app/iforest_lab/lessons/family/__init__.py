"""Other ways to cut."""
