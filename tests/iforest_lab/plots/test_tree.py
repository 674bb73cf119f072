import pytest

from iforest_lab.lessons.cuts.state import Cuts
from iforest_lab.plots.tree import MAX_TIPS, fold, layout


@pytest.mark.parametrize("data", ["blob", "faithful"])
def test_a_drawn_tree_keeps_its_path_open_and_accounts_for_every_point(data):
    for tree in range(1, 20):
        lesson = Cuts(data=data, tree=tree)
        lesson.pick_middle()
        drawn, tips = fold(lesson.shown, lesson.path)
        assert drawn[lesson.path].all()
        assert lesson.shown.size[tips].sum() == len(lesson.points)
        x, _ = layout(lesson.shown, tips)
        assert sorted(x[tips]) == list(range(min(MAX_TIPS, len(lesson.points))))
