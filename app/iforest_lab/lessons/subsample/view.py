"""The plots of both scenes. Only those on the page are drawn."""

from iforest_lab.lessons.subsample.one_anomaly_plots import OneAnomalyPlots
from iforest_lab.lessons.subsample.state import Subsample
from iforest_lab.lessons.subsample.whole_data_plots import WholeDataPlots


class SubsampleView:
    def __init__(self) -> None:
        self._one, self._all = OneAnomalyPlots(), WholeDataPlots()
        self.plots = self._one.plots | self._all.plots

    def draw(self, lesson: Subsample) -> None:
        (self._one if lesson.scene == "one" else self._all).draw(lesson)
