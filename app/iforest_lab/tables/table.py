"""A table as it was read."""

from dataclasses import dataclass, replace
from functools import cached_property

from markupsafe import Markup

from iforest.utils.arrays import Ints
from iforest_lab.messages import say, trimmed
from iforest_lab.tables.column import Column, folded
from iforest_lab.tables.lines import Preview
from iforest_lab.tables.source import Source

RESULTS = ["anomaly_score", "rank", "reason", "note"]  # the columns that scoring adds
FURTHER_RESULTS = ["flagged", "main_column", "episode"]  # and those that it adds in some outputs


@dataclass(frozen=True, eq=False)
class Table:
    """No row of the file is missing from it."""

    source: Source
    columns: list[Column]
    lines: Ints  # each row's line in the file, from 1
    set_aside: list[str]  # the text of the lines that are not rows
    too_long: list[int]  # the rows that have more cells than the header
    separator: str
    decimal: str
    preview: Preview
    hidden_rows: int = 0  # of a workbook
    unsaved_formulas: int = 0

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    @property
    def sheet(self) -> str:
        return self.preview.sheet

    @property
    def sheets(self) -> tuple[str, ...]:
        return self.preview.sheets

    @property
    def remarks(self) -> list[Markup]:
        """What the reader of its results should know about how it was read."""
        counts = {"hidden_rows": self.hidden_rows, "unsaved_formulas": self.unsaved_formulas}
        remarks = [say(f"file.{key}", n=trimmed(n)) for key, n in counts.items() if n]
        if coded := [column for column in self.columns if column.codes]:
            codes = sorted({code for column in coded for code in column.codes})
            listed = ", ".join(f"{code:.10g}".replace("-", "−") for code in codes[:5])
            names = ", ".join(column.name for column in coded[:5]) + ", …" * (len(coded) > 5)
            remarks.append(say("file.codes", codes=listed, names=names))
        return remarks

    @property
    def usual_scored(self) -> tuple[int, ...]:
        """The columns that are scored unless the user says otherwise."""
        quantities = [j for j, column in enumerate(self.columns) if column.role == "quantity"]
        numbers, constants = (
            tuple(j for j in quantities if self.columns[j].kind in kinds)
            for kinds in (("number", "identifier"), ("constant",))
        )
        return numbers or constants

    def without_file(self) -> Table:
        """It takes less memory, but can no longer be saved, hashed or read in another way."""
        source = replace(self.source, data=self.source.data[:4] + self.source.data[-4:])  # its kind
        return replace(self, source=source, preview=replace(self.preview, source=source))

    @cached_property
    def too_long_set(self) -> set[int]:
        return set(self.too_long)

    def place_of(self, name: str) -> int | None:
        """Of the column with this name, or else with this name in another case."""
        return self._places.get(name, self._places.get(folded(name)))

    @cached_property
    def _places(self) -> dict[str, int]:
        exact = {column.name: j for j, column in enumerate(self.columns)}
        return {folded(name): j for name, j in exact.items()} | exact


def unique(names: list[str], taken: list[str]) -> list[str]:
    """The second "amount" becomes "amount (2)"."""
    seen, result = set(taken), []
    for name in names:
        tries = (f"{name} ({n})" if n > 1 else name for n in range(1, len(seen) + 2))
        result.append(next(candidate for candidate in tries if candidate not in seen))
        seen.add(result[-1])
    return result
