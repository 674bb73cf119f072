"""The scored columns: the numbers that the forest sees, what is usual, and how to speak of them."""

from iforest_lab.findings.features.quantity import Feature

__all__ = ["Feature"]
