"""What several lessons have in common: a small set of points, or one of the paper's data sets."""
