"""One test for each thing that static/page/bokeh_internals.js assumes.

That for `onConnectionLost` is test_shell.py's test of a dropped connection.
"""

import pytest
from bokeh.document import Document
from bokeh.models import Div
from iforest_lab.bokeh_internals import document_json
from playwright.sync_api import expect

from tests.browser.driver import Tab

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def opened(browser, address):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    yield Tab(page, address).open()
    page.close()


def run(tab, body, argument=None):
    """A script that has the module as `internals`, the page's `view`, and its first `plot`."""
    script = f"""async (argument) => {{
        const internals = await import("./assets/page/bokeh_internals.js")
        const view = [...Bokeh.index.all_views()].find(({{ model }}) => model.class_name === "Page")
        const plot = internals.drawnPlots(view)[0]
        {body}
    }}"""
    return tab.page.evaluate(script, argument)


def test_a_component_lists_its_plots_and_each_has_its_element(opened):
    script = "return internals.drawnPlots(view).map((p) => p.element.parentNode.dataset.plot)"
    assert run(opened, script) == ["plane", "tree", "verdict"]


def test_the_frame_converts_units_and_knows_its_box(opened):
    assert run(opened, "return plot.toPixels(0, 0)") == pytest.approx(
        run(opened, "return plot.centre"), abs=1
    )
    assert run(opened, "return [plot.contains(...plot.centre), plot.contains(0, 0)]") == [
        True,
        False,
    ]


def test_pixels_convert_back_to_units(opened):
    assert run(opened, "return plot.toUnits(...plot.toPixels(3, -2))") == pytest.approx([3, -2])


def test_the_layer_that_takes_the_pointer_has_the_cursor_and_no_tab_stop(opened):
    run(opened, "plot.setCursor('help')")
    layer = opened.page.locator('[data-plot="plane"] .bk-events')
    expect(layer).to_have_css("cursor", "help")
    expect(opened.page.locator('[data-plot] [tabindex="0"]:visible')).to_have_count(0)


def test_each_layer_has_the_unused_glyphs_and_they_have_the_updates_that_are_skipped(opened):
    script = """const layer = plot.view.renderer_views.get(plot.model.renderers[0])
        return internals.UNUSED_GLYPHS.flatMap((name) => internals.GLYPH_UPDATES.map((update) =>
            Object.hasOwn(layer[name], update) && update in Object.getPrototypeOf(layer[name])))"""
    assert run(opened, script) == [True] * 20


def test_a_plot_can_be_repainted_and_exported(opened):
    before = run(opened.ready(), "plot.repaint(); return plot.view._render_count")
    count = "[...Bokeh.index.all_views()].find((view) => view.canvas_view)._render_count"
    opened.page.wait_for_function(f"{count} > {before}")
    assert run(opened, "return plot.ready instanceof Promise")
    assert "<path" in run(opened, "return plot.toSVG().outerHTML")


def test_painting_can_be_held_for_a_moment(opened):
    script = """internals.paintOnce([plot.model])
        const held = () => plot.model.hold_render
        return [held(), await Promise.resolve().then(held)]"""
    assert run(opened, script) == [True, False]


def test_a_document_is_shown_and_patched_without_a_server(opened):
    document = Document()
    document.add_root(note := Div(text="before"))
    script = """const element = document.body.appendChild(document.createElement("div"))
        const { shown, applyPatch } = internals.showDocument(argument.first, element, () => {})
        await shown
        applyPatch(JSON.stringify({ events: [argument.change] }))"""
    change = {"kind": "ModelChanged", "model": {"id": note.id}, "attr": "text", "new": "patched"}
    run(opened, script, {"first": document_json(document), "change": change})
    expect(opened.page.get_by_text("patched", exact=True)).to_be_visible()
