"""Fitting a finished plot to the visitor's theme and mode, so that no view needs to."""

from collections.abc import Iterable

from iforest_lab.messages import preferences
from iforest_lab.plots import theme
from iforest_lab.plots.models import Model, with_parts

PRESENTER_TYPE = 1.2  # times the usual size


def restyle(plots: Iterable[Model]) -> None:
    """Change the fixed colours and type sizes. `Marks` sees to those that come with the data."""
    wanted = preferences.current()
    if wanted.theme == "light" and wanted.mode != "present":
        return
    for model in with_parts(plots):
        for name, value in vars(model).items():
            if isinstance(value, str) and name.endswith("_color"):
                setattr(model, name, theme.themed(value))
            elif isinstance(value, str) and name.endswith("font_size") and wanted.mode == "present":
                setattr(model, name, f"{float(value.removesuffix('px')) * PRESENTER_TYPE:.0f}px")
