"""The one palette, for plots and page alike. Its hues stay apart for colour-blind readers."""

import numpy as np
from numpy.typing import ArrayLike

COLOURS = {
    "ink": "#1d2433",
    "muted": "#596173",
    "faint": "#b4bac6",
    "rule": "#e2e1dc",
    "paper": "#faf9f6",
    "card": "#ffffff",
    "fade": "#eeede8",
    "point": "#55627a",
    "cut": "#6a3fb5",
    "odd": "#c44e00",
    "ordinary": "#1769aa",
    "caught": "#00805e",
}
INK, MUTED, FAINT, RULE, PAPER, CARD, FADE, POINT, CUT, ODD, ORDINARY, CAUGHT = COLOURS.values()
FONT = "Inter, system-ui, sans-serif"

# A score has one colour everywhere: blue is ordinary, pale is 0.5, orange is odd.
SCORE_LOW, SCORE_HIGH, SCORE_BAND = 0.3, 0.8, 0.025
_ANCHORS = {
    0.3: (110, 166, 212),
    0.4: (177, 209, 232),
    0.5: (249, 247, 241),
    0.6: (253, 226, 189),
    0.7: (250, 194, 140),
    0.8: (240, 154, 96),
}


def score_colours(scores: ArrayLike) -> list[str]:
    """The colour of each score, as #rrggbb."""
    channels = [
        np.interp(np.ravel(scores), list(_ANCHORS), c) for c in np.transpose([*_ANCHORS.values()])
    ]
    return [f"#{bytes(rgb).hex()}" for rgb in np.transpose(channels).round().astype(int).tolist()]


def score_colour(score: float) -> str:
    """The colour of one score."""
    return score_colours(score)[0]


SCORE_PALETTE = score_colours(np.arange(SCORE_LOW + SCORE_BAND / 2, SCORE_HIGH, SCORE_BAND))
