"""Words in the reader's language. The words themselves are in `iforest_assets/messages`."""

from iforest_lab.messages.catalogue import label, plain, say
from iforest_lab.messages.numbers import number, percent, score_band, trimmed, with_enough_decimals
from iforest_lab.messages.refusals import Notice, RefusalError

__all__ = [
    "Notice",
    "RefusalError",
    "label",
    "number",
    "percent",
    "plain",
    "say",
    "score_band",
    "trimmed",
    "with_enough_decimals",
]
