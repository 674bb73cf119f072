import pytest

from iforest.utils.progress import finish
from iforest_lab.compute import timing


@pytest.mark.parametrize(("enough", "least", "left"), [(100, 2, []), (4, 5, [2, 9])])
def test_the_quickest_run_counts_and_a_long_one_is_not_repeated(monkeypatch, enough, least, left):
    clock, durations = [0], [5, 2, 9]
    monkeypatch.setattr(timing, "_clock", lambda: clock[0])

    def run():
        clock[0] += durations.pop(0)
        yield 0.5
        return "result"

    assert finish(timing.quickest(run, enough)) == ("result", least)
    assert durations == left
