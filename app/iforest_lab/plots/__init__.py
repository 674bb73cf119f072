"""Plots that the lessons share. Each is built once and then only given new data."""
