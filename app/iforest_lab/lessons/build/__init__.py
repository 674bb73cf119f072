"""Write the algorithm, and then use it."""
