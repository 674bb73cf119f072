"""Every lesson on a projector, a small laptop and a phone, and in an embed."""

from pathlib import Path

import pytest

from iforest_lab.lessons import CURRICULUM

pytestmark = pytest.mark.slow

LAYOUT_FAULTS, FORMULA_FAULTS = (
    Path(__file__).with_name(f"{name}_faults.js").read_text("utf-8")
    for name in ("layout", "formula")
)
ROOM = (1024, 768), (1024, 640), (1366, 650)
PHONE, EMBED = (390, 700), (760, 700)  # The height is that of the iframe in docs/teaching.md.
# Each lesson's main control, and the picture that it changes.
PAIRS = {
    "start": (".onward button", ".board"),
    "cuts": (".primary", "#plot-plane"),
    "forest": (".primary", "#plot-plane"),
    "score": ('[data-set="depth"]', "#plot-curve"),
    "algorithm": (".primary", "#plot-plane"),
    "subsample": (".primary", ".side .plot"),
    "build": (".options", ".pictures .plot"),
    "distance": ('[data-set="n"]', "#plot-cuts"),
    "benchmark": (".table-card tbody button", ".plot"),
    "settings": ('[type="range"]', "#plot-quality"),
    "noise": ('[type="range"]', "#plot-curve"),
    "pitfalls": ('[data-action="advance"]', "#plot-scene"),
    "family": (".primary", "#plot-plane"),
    "streams": (".primary", "#plot-lanes"),
    "explain": (".ranked button", ".ranking .plot"),
}


def resize(tab, width, height):
    """The plots learn of their new size in one frame, and are laid out in the next."""
    tab.page.set_viewport_size({"width": width, "height": height})
    tab.page.evaluate(
        "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame) }"
    )
    return tab.ready()


def faults(tab, script=LAYOUT_FAULTS):
    return tab.page.locator(".lab").evaluate(script)


def height_needed(tab, key):
    """For the main control, its picture, and the sentence that floats at the window's foot."""
    parts = [tab.page.locator(f".stage {part}:visible").first.bounding_box() for part in PAIRS[key]]
    span = max(part["y"] + part["height"] for part in parts) - min(part["y"] for part in parts)
    return round(span + tab.status.bounding_box()["height"] + 8)


@pytest.mark.parametrize("key", CURRICULUM.keys)
def test_nothing_is_clipped_or_collapsed_on_any_screen(tab, key):
    tab.open(f"lesson={key}&ask=1").finished()
    found = {}
    for moment, lang in ("asking", "en"), ("guessed", "en"), ("guessed", "ar"), ("guessed", "fa"):
        if moment == "guessed":
            tab.ask("predict", "a")
        tab.ask("prefer", "lang", lang)
        for mode in "present", "study":
            tab.ask("prefer", "mode", mode).finished()
            for size in ROOM if lang == "en" else ROOM[1:]:
                found[moment, lang, mode, size] = faults(resize(tab, *size))
        if lang != "en":
            found[lang, "formulas"] = faults(tab, FORMULA_FAULTS)
        for size in (EMBED, PHONE) if lang == "en" else (PHONE,):
            found[moment, lang, size] = faults(resize(tab, *size))
            if moment == "guessed" and (needed := height_needed(tab, key)) > size[1]:
                found[moment, lang, size].append(f"the button and its picture need {needed} px")
        if lang != "en":
            found[lang, "formulas on a phone"] = faults(tab, FORMULA_FAULTS)
        resize(tab, *ROOM[0])
    assert {where: what for where, what in found.items() if what} == {}
