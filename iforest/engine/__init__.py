"""The fast path: all trees grow at once, and many rows go down them together.

It gives the same trees and scores as `iforest.reference`, which is the place to start reading.
"""
