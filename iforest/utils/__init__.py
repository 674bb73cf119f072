"""What all parts use: names for arrays, checks on input, and work that reports its progress."""
