import numpy as np
import pytest

from iforest_lab.lessons.family.forests import METHODS, forest
from iforest_lab.lessons.family.shapes import FRAME
from iforest_lab.plots.cells import polygons


@pytest.mark.parametrize("method", METHODS)
def test_the_polygons_tile_the_plane_and_each_holds_its_own_leaf(method):
    for tree in forest(method, "ring", 0).trees[:5]:
        cells, area = polygons(tree, FRAME)[0], 0
        for leaf in np.flatnonzero(~tree.is_cut):
            if len(cells[leaf]):
                x, y = cells[leaf].T
                area += (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
                assert tree.leaves(cells[leaf].mean(axis=0)) == leaf
        assert area == pytest.approx(np.prod(np.subtract(FRAME.high, FRAME.low)))
