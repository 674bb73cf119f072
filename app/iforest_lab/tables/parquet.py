"""Parquet files, which open if the optional PyArrow is installed."""

import io
from importlib import import_module

from iforest.utils.progress import Steps
from iforest_lab.messages import RefusalError
from iforest_lab.tables.frames import as_csv, columns_of, csv_source
from iforest_lab.tables.source import Source

_CELLS_AT_ONCE = 10_000
_PANDAS_INDEX = "__index_level_0__"


def read_parquet(source: Source) -> Steps[Source]:
    """As a CSV file. Its size is checked from its own description, before anything is unpacked."""
    limits = source.limits
    limits.check("megabytes", len(source.data) / 1e6)
    try:
        arrow, parquet = import_module("pyarrow"), import_module("pyarrow.parquet")
    except ImportError as error:
        raise RefusalError("file.no_parquet") from error
    try:
        file = parquet.ParquetFile(io.BytesIO(source.data))
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        unpacked = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        limits.check("unpacked_megabytes", unpacked / 1e6)
        header, text, done = columns_of(file.schema_arrow.empty_table()), io.BytesIO(), 0
        names = ["index" if name == _PANDAS_INDEX else name for name in header.names]
        text.write(as_csv([], names))
        for batch in file.iter_batches(_CELLS_AT_ONCE // max(about.num_columns, 1) + 1):
            text.write(as_csv(columns_of(arrow.Table.from_batches([batch])).values))
            limits.check("megabytes", text.tell() / 1e6)
            yield (done := done + len(batch)) / max(about.num_rows, 1)
    except (arrow.ArrowException, OSError) as error:
        raise RefusalError("file.parquet") from error
    return csv_source(text.getvalue(), header.categories)
