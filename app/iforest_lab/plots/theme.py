"""The palette, as the current visitor's theme has it."""

from numpy.typing import ArrayLike

from iforest_assets import palette
from iforest_lab.messages import preferences

FONT = "Inter, system-ui, sans-serif"
SCORE_LOW, SCORE_HIGH, SCORE_BAND = palette.SCORE_LOW, palette.SCORE_HIGH, palette.SCORE_BAND

# Code names a colour by its light value, and `themed` gives its counterpart.
INK, MUTED, FAINT, RULE, PAPER, CARD, FADE, POINT, CUT, ODD, ORDINARY, CAUGHT = (
    palette.LIGHT.values()
)
_TO_DARK = dict(zip(palette.LIGHT.values(), palette.DARK.values(), strict=True))


def themed(colour: str) -> str:
    """The colour as the visitor's theme has it."""
    return _TO_DARK.get(colour, colour) if preferences.current().theme == "dark" else colour


def score_colours(scores: ArrayLike) -> list[str]:
    """The colour of each score."""
    return palette.score_colours(scores, preferences.current().theme)


def score_colour(score: float) -> str:
    """The colour of one score."""
    return palette.score_colour(score, preferences.current().theme)


def band_colours() -> list[str]:
    """The colour of each band of scores."""
    return palette.band_colours(preferences.current().theme)


def css_variables() -> str:
    """The colours and fonts, as the styles name them."""
    fonts = f'--sans: {FONT}; --serif: "Source Serif", Georgia, serif;'
    return f"{palette.css_variables(preferences.current().theme)} {fonts}"
