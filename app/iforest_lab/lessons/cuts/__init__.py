"""Isolation Forest, cut by cut."""
