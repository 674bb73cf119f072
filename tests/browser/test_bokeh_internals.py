"""One test for each thing that static/page/bokeh_internals.js assumes."""

import pytest
from playwright.sync_api import expect

import iforest_assets
from iforest_lab.lessons import CURRICULUM
from iforest_lab.plots.models import with_parts
from tests.browser.driver import Tab

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def opened(browser, address):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    yield Tab(page, address).open()
    page.close()


def run(tab, body, argument=None):
    """A script that has that file's names, and the page's first `plot`."""
    script = f"""async (argument) => {{
        {iforest_assets.read("static/page/bokeh_internals.js")}
        const plot = new DrawnPlot(Bokeh.index.roots[0])
        {body}
    }}"""
    return tab.page.evaluate(script, argument)


def test_a_plot_is_built_in_its_slot_and_forgotten_once_removed(opened):
    slots = "return Bokeh.index.roots.map(({ el }) => el.parentNode.dataset.plot)"
    assert run(opened, slots) == ["plane", "tree", "verdict"]
    script = """const extra = await DrawnPlot.build(new Bokeh.Models.Plot({ width: 80 }))
        extra.moveTo(document.body.appendChild(document.createElement("div")))
        const width = extra.element.offsetWidth
        extra.remove()
        return width"""
    assert run(opened, script) == 80
    assert run(opened, slots) == ["plane", "tree", "verdict"]


def test_bytes_become_an_array_with_a_shape(opened):
    script = """const array = ndarray(new Float32Array([1.5, 2]).buffer, "float32", [2, 1])
        return [[...array], array.shape]"""
    assert run(opened, script) == [[1.5, 2], [2, 1]]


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
        return UNUSED_GLYPHS.flatMap((name) => GLYPH_UPDATES.map((update) =>
            Object.hasOwn(layer[name], update) && update in Object.getPrototypeOf(layer[name])))"""
    assert run(opened, script) == [True] * 20


def test_a_plot_can_be_repainted_and_exported(opened):
    before = run(opened.ready(), "plot.repaint(); return plot.view._render_count")
    count = "[...Bokeh.index.all_views()].find((view) => view.canvas_view)._render_count"
    opened.page.wait_for_function(f"{count} > {before}")
    assert run(opened, "return plot.ready instanceof Promise")
    assert "<path" in run(opened, "return plot.toSVG().outerHTML")


def test_the_trimmed_script_has_what_plots_need_and_little_else(opened):
    kinds = {
        model.kind
        for key in CURRICULUM.keys
        for model in with_parts(CURRICULUM.new_view(key).plots.values())
    }
    known = "(kinds) => kinds.filter((kind) => kind in Bokeh.Models)"
    assert opened.page.evaluate(known, [*kinds, "HoverTool", "TileRenderer"]) == [*kinds]


def test_layers_have_the_lookups_that_are_skipped(opened):
    script = """const layers = [...plot.view.renderer_views.values()].map(({ glyph }) => glyph)
        const dots = layers.find((glyph) => glyph?.model.type === "Scatter")
        const tickLabels = plot.view.axis_views[0].visuals.major_label_text
        return [[dots, "_mask_data"], [tickLabels, "_get_css_value"]].map(
            ([part, name]) => Object.hasOwn(part, name) && name in Object.getPrototypeOf(part))"""
    assert run(opened, script) == [True, True]
