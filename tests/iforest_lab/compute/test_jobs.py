from iforest.utils.progress import finish, part
from tests.iforest_lab.visits import settle, start


def test_a_part_reports_its_share_of_the_whole_and_passes_on_its_result():
    def steps():
        yield from (0, 0.5, 1)
        return "result"

    assert list(part(steps(), 0.5, 1)) == [0.5, 0.75, 1]
    assert finish(part(steps(), 0.5, 1)) == "result"


def test_cancelled_work_waits_until_it_is_resumed():
    lab = start({"lesson": "subsample", "scene": "all"})
    lab.handle("cancel")
    assert settle(lab).lesson.curve == {}
    lab.handle("cancel", False)
    assert len(settle(lab).lesson.curve) == 12
