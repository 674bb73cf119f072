"""The pictures that are saved for slides."""

import io

import numpy as np
import pytest
from PIL import Image

from iforest_lab.lessons import CURRICULUM
from tests.browser.pictures import frames, save_picture, size, texts, unpainted

pytestmark = pytest.mark.slow


def difference(one, other):
    """The mean, in levels of 255, once both are small."""
    small = [np.asarray(image.resize((200, 100), Image.BOX), float) for image in (one, other)]
    return np.abs(small[0] - small[1]).mean()


@pytest.mark.parametrize("key", CURRICULUM.keys)
def test_each_lesson_saves_shapes_and_text_with_a_legend_and_no_buttons(tab, key):
    page = tab.open(f"lesson={key}").finished().page
    before = page.locator(".screen").inner_text()
    svg = save_picture(tab, "svg")
    assert b"foreignObject" not in svg
    assert svg.count(b"<path") + svg.count(b"<rect") > 15
    keys = page.locator(".stage :is(.key, .scale, figcaption span, .waterfall th):visible")
    legend = {text.strip().partition("\n")[0] for text in keys.all_inner_texts()}
    assert legend & set(texts(svg))
    buttons = page.locator(".stage .primary, .stage button:has(svg)").all_inner_texts()
    assert not {text.strip() for text in buttons} & set(texts(svg))
    assert page.locator(".screen").inner_text() == before


@pytest.mark.parametrize(
    "link", ["lesson=algorithm", "lesson=start&scene=odd_cuts&lang=ar&theme=dark"]
)
def test_the_png_is_drawn_large_with_all_its_text(tab, link):
    svg = save_picture(tab.open(link), "svg")
    (png,) = frames(save_picture(tab, "png"))
    assert png.size == tuple(3 * length for length in size(svg))
    assert unpainted(svg, png) == []
    assert (sum(png.getpixel((1, 1))) < 200) == ("dark" in link)
    # Scaled up, the steepest edge would be spread over three pixels.
    grey = np.asarray(png.convert("L"), int)
    assert np.abs(np.diff(grey)).max() > 0.8 * np.ptp(grey)


def test_the_picture_looks_as_the_page_does(tab):
    page = tab.open("lesson=start&scene=ranking&lang=fa").page
    (png,) = frames(save_picture(tab, "png"))
    shown = Image.open(io.BytesIO(page.locator("#story").screenshot(animations="disabled")))
    card = png.crop((24, 24, png.width - 24, png.height - 24))
    assert difference(card, shown.convert("RGB")) < 2


def test_an_open_question_keeps_its_answer(tab):
    words = texts(save_picture(tab.open("lesson=cuts&ask=1"), "svg"))
    assert "?" in words
    assert "Mean of 100 trees" not in words


def test_the_gif_has_a_frame_for_each_cut_and_leaves_the_lesson_alone(tab):
    before = tab.open("lesson=cuts&cut=2").link(), tab.picture()
    (png,) = frames(save_picture(tab, "png"))
    replay = frames(save_picture(tab, "gif"))
    assert len(replay) == 4
    differences = [difference(frame, png) for frame in replay]
    assert np.argmin(differences) == 2
    assert differences[2] < 1
    assert (tab.link(), tab.picture()) == before


def test_the_formats_are_reached_by_keyboard(tab):
    button = tab.open("lesson=score").button("Save picture")
    button.press("Enter")
    with tab.page.expect_download() as started:
        tab.page.keyboard.press("Enter")
    assert started.value.suggested_filename == "score.svg"
    assert button.evaluate("(button) => button.matches(':focus')")
