"""Parquet files, which open if the optional PyArrow is installed."""

import io
from importlib import import_module

from iforest_lab.messages import RefusalError
from iforest_lab.tables.frames import FrameColumns, columns_of
from iforest_lab.tables.source import Source


def read_parquet(source: Source) -> FrameColumns:
    """Its size is checked from its own description, before anything is unpacked."""
    limits = source.limits
    limits.check("megabytes", len(source.data) / 1e6)
    try:
        arrow, parquet = import_module("pyarrow"), import_module("pyarrow.parquet")
    except ImportError as error:
        raise RefusalError("file.no_parquet") from error
    try:
        file = parquet.ParquetFile(io.BytesIO(source.data))
        about = file.metadata
        limits.check("lines", about.num_rows)
        limits.check("columns", about.num_columns)
        limits.check("cells", about.num_rows * about.num_columns)
        unpacked = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        limits.check("unpacked_megabytes", unpacked / 1e6)
        columns = columns_of(file.read())
    except (arrow.ArrowException, OSError) as error:
        raise RefusalError("file.parquet") from error
    names = ["index" if name == "__index_level_0__" else name for name in columns.names]  # pandas's
    return columns._replace(names=names)
