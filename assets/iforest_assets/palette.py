"""The one palette, for plots, pages and reports. Its hues stay apart for colour-blind readers."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

LIGHT = {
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
DARK = {
    "ink": "#e9ebf1",
    "muted": "#aab1c0",
    "faint": "#667085",
    "rule": "#363d4d",
    "paper": "#14171f",
    "card": "#1d222d",
    "fade": "#2c3240",
    "point": "#aab6cf",
    "cut": "#b79cf5",
    "odd": "#ff9d57",
    "ordinary": "#6fb7f2",
    "caught": "#4fd1a5",
}

# A score has one colour everywhere: blue is ordinary, the ground's own is 0.5, orange is odd.
SCORE_LOW, SCORE_HIGH, SCORE_BAND = 0.3, 0.8, 0.025
_ANCHORS = {
    "light": ["6ea6d4", "b1d1e8", "f9f7f1", "fde2bd", "fac28c", "f09a60"],
    "dark": ["1d5f9c", "24466b", "2b2f39", "59402a", "7d4a20", "9c5014"],
}


def score_colours(scores: ArrayLike, theme: str) -> list[str]:
    """The colour of each score, as #rrggbb."""
    anchors = [list(bytes.fromhex(rgb)) for rgb in _ANCHORS[theme]]
    at = np.linspace(SCORE_LOW, SCORE_HIGH, len(anchors))
    channels = [np.interp(np.ravel(scores), at, channel) for channel in np.transpose(anchors)]
    return [f"#{bytes(rgb).hex()}" for rgb in np.transpose(channels).round().astype(int).tolist()]


def score_colour(score: float, theme: str) -> str:
    """The colour of one score."""
    return _score_colour(round(float(score), 3), theme)


@cache
def _score_colour(score: float, theme: str) -> str:
    return score_colours(score, theme)[0]


def band_colours(theme: str) -> list[str]:
    """The colour of each band of scores."""
    return score_colours(np.arange(SCORE_LOW + SCORE_BAND / 2, SCORE_HIGH, SCORE_BAND), theme)


@cache
def css_variables(theme: str) -> str:
    """The theme's colours, as the styles name them."""
    named = DARK if theme == "dark" else LIGHT
    colours = "".join(f"--{name}: {colour}; " for name, colour in named.items())
    scale = f"linear-gradient(to right, {', '.join(band_colours(theme))})"
    return f"{colours}--score-scale: {scale}; color-scheme: {theme};"
