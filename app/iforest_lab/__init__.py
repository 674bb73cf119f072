"""The Isolation Forest Lab: lessons in the browser, on the `iforest` library."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from iforest_lab.showing import Shown


def show(
    table: Any, model: Any = None, *, port: int | None = None, open_browser: bool = True
) -> "Shown":
    """Open the explain lesson on a data frame or an array, with a fitted forest if you have one.

    A script waits here until Ctrl+C. A notebook or a prompt carries on, and a notebook shows the
    lab under the cell.
    """
    from iforest_lab import showing  # Panel takes a second to import.

    return showing.show(table, model, port, open_browser)
