"""What the user has brought: a table, and perhaps a model of their own and healthy rows."""

from dataclasses import dataclass
from functools import cached_property

from iforest_lab.findings.models.model import Model
from iforest_lab.messages import RefusalError
from iforest_lab.tables.column import Column
from iforest_lab.tables.table import Table


@dataclass(frozen=True, eq=False)
class Case:
    table: Table
    model: Model | None = None  # in place of a forest fitted here
    reference: Table | None = None  # rows to compare with, whose columns are matched by name

    @property
    def basis(self) -> str:
        """Where "usual" comes from: the "reference", the "table" itself or the model's "record"."""
        if self.reference:
            return "reference"
        return "record" if self.model and not self.model.was_fitted_on_table else "table"

    def reference_column(self, j: int) -> Column | None:
        if not self.reference:
            return None
        place = self.reference.place_of(self.table.columns[j].name)
        return None if place is None else self.reference.columns[place]

    def training_column(self, j: int) -> Column:
        """The reference's if it has one, since a few new rows tell little about a column."""
        return self.reference_column(j) or self.table.columns[j]

    def can_compare(self, j: int) -> bool:
        return not self.reference or self.reference_column(j) is not None

    @cached_property
    def usual_scored(self) -> tuple[int, ...]:
        """The columns that are scored unless the user says otherwise."""
        if self.model:
            return tuple(given.column for given in self.model.inputs if given.column is not None)
        if not self.reference:
            return self.table.usual_scored
        # A column that never changes in the reference is scored too, as any change in it is news.
        known = map(self.reference_column, range(len(self.table.columns)))
        return tuple(
            j
            for j, column in enumerate(known)
            if column and column.role == "quantity" and column.kind in ("number", "constant")
        )

    @property
    def lacking(self) -> list[str]:
        """The reference's quantities that the table does not have."""
        if not self.reference or self.model:
            return []
        names = (self.reference.columns[j].name for j in self.reference.usual_scored)
        return [name for name in names if self.table.place_of(name) is None]

    def require_model_columns(self) -> None:
        """Refuse a table or a reference that cannot give the model what it takes."""
        for j in self.usual_scored if self.model else ():
            name, columns = (
                self.table.columns[j].name,
                (self.table.columns[j], self.training_column(j)),
            )
            if not self.can_compare(j):
                raise RefusalError("file.not_in_reference", name=name)
            has_text = any(c.numbers is None and c.kind != "empty" for c in columns)
            if self.model and has_text and j not in self.model.categories:
                raise RefusalError("file.model_needs_numbers", name=name)

    def require_scored(self) -> None:
        """Refuse a table in which nothing would be scored."""
        if self.usual_scored or self.model:
            return
        if self.reference and self.lacking:
            raise RefusalError("file.unlike_reference", names=", ".join(self.lacking)[:200])
        names = (column.name for column in self.table.columns if column.numbers is not None)
        raise RefusalError("file.nothing_scored", names=", ".join(names)[:200])
