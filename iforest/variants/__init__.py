"""Forests that differ from `IsolationForest` in how they cut."""
