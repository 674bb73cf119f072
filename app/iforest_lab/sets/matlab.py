"""Just enough of MATLAB's level 5 format for two of the sets, since SciPy is not at hand."""

import struct
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

_HEADER_BYTES, _COMPRESSED = 128, 15
_DTYPES = {1: "i1", 2: "u1", 3: "<i2", 4: "<u2", 5: "<i4", 6: "<u4", 7: "<f4", 9: "<f8"}


def read_matrices(content: bytes) -> dict[str, NDArray[Any]]:
    """The real, dense matrices of a little-endian file, by name."""
    matrices = {}
    for _, matrix in _elements(content[_HEADER_BYTES:]):
        _flags, (_, shape), (_, name), (kind, values) = _elements(matrix)
        flat = np.frombuffer(values, _DTYPES[kind])
        matrices[name.decode()] = flat.reshape(np.frombuffer(shape, "<i4"), order="F")
    return matrices


def _elements(content: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(content):
        kind, size = struct.unpack_from("<II", content, at)
        if kind >> 16:  # Up to four bytes of data share eight with their tag.
            yield kind & 0xFFFF, content[at + 4 : at + 4 + (kind >> 16)]
            at += 8
        elif kind == _COMPRESSED:
            yield from _elements(zlib.decompress(content[at + 8 : at + 8 + size]))
            at += 8 + size
        else:
            yield kind, content[at + 8 : at + 8 + size]
            at += 8 + size + -size % 8
