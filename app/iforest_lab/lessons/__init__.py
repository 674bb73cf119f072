"""The lessons, in order. Each is a folder; docs/architecture.md tells how to add one."""

from iforest_lab.ui.curriculum import Curriculum

PARTS = {
    "idea": ["start", "cuts", "forest", "score", "algorithm", "subsample", "build"],
    "practice": ["distance", "benchmark", "settings", "noise", "pitfalls"],
    "family": ["family", "streams"],
    "yours": ["explain"],
}
CURRICULUM = Curriculum(__name__, PARTS, implied="cuts")
