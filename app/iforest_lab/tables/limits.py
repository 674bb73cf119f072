"""How large a table may be."""

from typing import NamedTuple
from zipfile import ZipFile

from iforest_lab.messages import RefusalError


class Limits(NamedTuple):
    megabytes: int = 200
    unpacked_megabytes: int = 500  # of a workbook or a lab file, which are zip files
    lines: int = 1_048_576  # as in Excel
    columns: int = 1_024
    cells: int = 50_000_000

    def check(self, limit: str, amount: float) -> None:
        """Refuse an amount that is past the limit of this name."""
        if amount > (most := getattr(self, limit)):
            raise RefusalError(f"file.too_many.{limit}", most=f"{most:,}")

    def check_shape(self, n_rows: int, n_columns: int) -> None:
        self.check("lines", n_rows)
        self.check("columns", n_columns)
        self.check("cells", n_rows * n_columns)

    def check_unpacked(self, archive: ZipFile) -> None:
        """Refuse a zip file that holds too much, without unpacking it."""
        self.check("unpacked_megabytes", sum(part.file_size for part in archive.infolist()) / 1e6)


USUAL_LIMITS = Limits()
