"""Useless columns, and selection by kurtosis."""
