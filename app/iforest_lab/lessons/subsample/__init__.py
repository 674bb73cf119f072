"""Swamping and masking."""
