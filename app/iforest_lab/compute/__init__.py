"""What the lessons compute with: long work in slices, sweeps, timing, points and score maps."""
