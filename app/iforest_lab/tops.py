"""The top levels of a forest's trees, as a record of their own."""

from dataclasses import replace
from typing import Any

from iforest.record import Nodes


def tops(nodes: Nodes, height: int) -> Nodes:
    """The nodes down to this depth, where each becomes a leaf."""
    kept: dict[str, Any] = {
        name: array[nodes.depth <= height] for name, array in nodes.arrays().items()
    }
    kept["column"][kept["depth"] == height] = -1
    return replace(nodes, **kept)
