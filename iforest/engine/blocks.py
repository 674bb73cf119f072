"""A table is scored a block of rows at a time, so that memory does not grow with rows x trees."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from iforest.utils.arrays import IN_BROWSER, Floats

_BLOCK_ROWS = {1: 8192, 2: 16_384}  # Two threads wait less for each other on longer blocks.

# glibc gives freed memory back to the system, and touching it anew for each block can double the
# time. It keeps up to twice the largest allocation that has been freed, so free a large one.
np.empty(30 << 20, dtype=np.uint8)


def in_blocks[T](
    work: Callable[[Floats], T], X: Floats, threads: bool = False
) -> Iterator[tuple[slice, T]]:
    """Each block's rows and what `work` makes of them, in order."""
    workers = 2 if threads and not IN_BROWSER else 1
    blocks_each = -(-len(X) // (workers * _BLOCK_ROWS[workers]))
    blocks = equal_parts(len(X), min(workers * blocks_each, len(X)))
    tables = (X[rows] for rows in blocks)
    if workers > 1:
        with ThreadPoolExecutor(workers) as pool:
            yield from zip(blocks, pool.map(work, tables, buffersize=4), strict=True)
    else:
        yield from zip(blocks, map(work, tables), strict=True)


def equal_parts(total: int, count: int) -> list[slice]:
    """`range(total)` in this many parts, whose lengths differ by one at most."""
    bounds = [0, *(total * i // count for i in range(1, count + 1))]
    return [slice(start, stop) for start, stop in pairwise(bounds)]
