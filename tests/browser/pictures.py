"""Saving pictures, and looking into the files."""

import io
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageSequence

SVG = "{http://www.w3.org/2000/svg}"


def save_picture(tab, kind):
    tab.within.locator('[popovertarget="pictures"]').click()
    with tab.page.expect_download(timeout=120_000) as started:
        tab.within.locator(f'[data-format="{kind}"]').click()
    assert started.value.suggested_filename.endswith(f".{kind}")
    return started.value.path().read_bytes()


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def size(svg):
    root = ElementTree.fromstring(svg)
    return int(root.get("width")), int(root.get("height"))


def frames(data):
    return [frame.convert("RGB") for frame in ImageSequence.Iterator(Image.open(io.BytesIO(data)))]


def unpainted(svg, image):
    """The texts outside the plots that have left no ink where the SVG puts them."""
    root, pixels = ElementTree.fromstring(svg), np.asarray(image.convert("L"), int)
    scale, drawing = image.width / size(svg)[0], root.find(f"{SVG}g")
    dx, dy = map(float, drawing.get("transform").removeprefix("translate(")[:-1].split())

    def has_ink(text):
        x, y = (float(text.get("x")) + dx) * scale, (float(text.get("y")) + dy) * scale
        em = float(text.get("font-size")) * scale
        x -= em / 2 * (text.get("text-anchor") == "middle")
        return np.ptp(pixels[int(y - 0.7 * em) : int(y + 1), int(x) : int(x + em)]) > 40

    own = [text for text in drawing.iter(f"{SVG}text") if text.get("direction")]
    assert own
    return [text.text for text in own if not has_ink(text)]
