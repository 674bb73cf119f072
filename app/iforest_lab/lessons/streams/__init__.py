"""A month of web traffic."""
