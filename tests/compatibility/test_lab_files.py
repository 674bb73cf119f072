from pathlib import Path

import pytest

from tests.iforest_lab.files import upload
from tests.iforest_lab.visits import status, visit

SAVED = Path(__file__).parent / "lab_files"


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("v1.iflab", ["5030 ranks 2 of 40", "from 0.69 to 0.44"]),
        ("v1-model.iflab", ["Row 17 ranks 1"]),
        ("v2.iflab", ["(row 4) ranks 1 of 60", "reference rows with grade “junior”"]),
        ("v2-pipeline.iflab", ["(row 6) ranks 1 of 30", "pay is 9,000,000", "35,032 to 135,972"]),
    ],
)
def test_a_lab_file_of_any_version_still_opens(name, facts):
    lab = upload(visit("lesson=explain"), name, (SAVED / name).read_bytes())
    assert lab.notices == []
    assert all(fact in status(lab) for fact in facts), status(lab)
