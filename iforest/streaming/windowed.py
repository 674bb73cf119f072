"""iForestASD (Ding and Fei, 2013): an Isolation Forest that is refitted when the stream drifts."""

import numpy as np

from iforest.forest import IsolationForest
from iforest.scoring import score_from_path_length
from iforest.streaming.stream import BlockModel
from iforest.utils.arrays import Bools, Floats
from iforest.utils.validation import MAX_SEED, fraction


class WindowedForest(BlockModel):
    """A forest fitted on one window scores those that follow, until too much of one looks odd.

    threshold: a row that scores this or more counts as an anomaly.
    drift_rate: the paper's u. A window with this share of anomalies becomes the new normal.

    The paper has no rule for a column that was constant in the forest's window, or has just been
    so for a window's length. A row that differs there scores as one that the first cut isolates,
    and always counts as an anomaly.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        window_size: int = 256,
        *,
        threshold: float = 0.6,
        drift_rate: float = 0.25,
        random_state: int | None = None,
    ) -> None:
        super().__init__(n_estimators, window_size, random_state)
        self.threshold = fraction("threshold", threshold)
        self.drift_rate = fraction("drift_rate", drift_rate)
        self.forest: IsolationForest | None = None  # the one that is scoring now
        self.anomaly_rate = float("nan")  # of the last full window
        self.refits = 0

    def _score(self, rows: Floats, jumped: Bools) -> Floats:
        assert self.forest is not None
        scores = self.forest.anomaly_score(rows)
        if (jumped := jumped | self._leave_constants(rows)).any():
            # Counting the row itself keeps this above 0.5 even for a window of two.
            scores[jumped] = score_from_path_length(1, self.window_size + 1)
        return scores

    def _learn(self, window: Floats, jumped: Bools) -> None:
        if self.forest is not None:
            odd = jumped | self._leave_constants(window)
            if self.forest.nodes.height:  # Grown on identical rows, it scores everything 0.5.
                odd |= self.forest.anomaly_score(window) >= self.threshold
            self.anomaly_rate = float(odd.mean())
            if self.anomaly_rate < self.drift_rate:
                return
            self.refits += 1
        seed = (self.seed + self.refits) & MAX_SEED
        self.forest = IsolationForest(self.n_estimators, None, random_state=seed).fit(window)
        self._first_row: Floats = window[0].copy()
        self._is_constant = np.asarray((window == self._first_row).all(axis=0))

    def _leave_constants(self, rows: Floats) -> Bools:
        """Which rows differ in a column that was constant in the forest's window."""
        return np.asarray(((rows != self._first_row) & self._is_constant).any(axis=1))
