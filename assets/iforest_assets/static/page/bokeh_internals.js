// All that the scripts assume of BokehJS beyond its public interface. Each assumption
// has a test in tests/browser/test_bokeh_internals.py, so look there first after an upgrade.

const UNUSED_GLYPHS = ["decimated_glyph", "selection_glyph", "nonselection_glyph", "muted_glyph"]
const GLYPH_UPDATES = ["set_data", "set_visuals", "after_visuals", "after_lazy_visuals", "map_data"]

// A plot as the browser has drawn it. sx and sy are pixels from its corner; x and y are its own units.
class DrawnPlot {
  static async build(model) {
    const plot = new DrawnPlot(await Bokeh.index.build_view(model))
    plot.skipUnusedGlyphs()
    plot.skipNeedlessLookups()
    return plot
  }

  constructor(view) {
    this.view = view
    this.model = view.model
    this.element = view.el
  }

  moveTo(slot) {
    slot.replaceChildren(this.element)
    if (!this.isRendered) this.view.build(slot)
    this.isRendered = true
  }

  remove() {
    this.view.remove()
  }

  get centre() {
    const { hcenter, vcenter } = this.view.frame.bbox
    return [hcenter, vcenter]
  }

  contains(sx, sy) {
    return this.view.frame.bbox.contains(sx, sy)
  }

  toPixels(x, y) {
    return [this.view.frame.x_scale.compute(x), this.view.frame.y_scale.compute(y)]
  }

  toUnits(sx, sy) {
    return [this.view.frame.x_scale.invert(sx), this.view.frame.y_scale.invert(sy)]
  }

  setCursor(cursor) {
    this.view.canvas_view.events_el.style.cursor = cursor
  }

  // Bokeh makes each canvas a stop for the Tab key, where no key does anything.
  leaveTabOrder() {
    this.view.canvas_view.events_el.removeAttribute("tabindex")
  }

  // Bokeh keeps four more copies of each layer up to date, for states that the lab never enters.
  skipUnusedGlyphs() {
    for (const layer of this.view.renderer_views.values()) {
      for (const glyph of UNUSED_GLYPHS.map((name) => layer[name]).filter(Boolean)) {
        for (const update of GLYPH_UPDATES) glyph[update] = () => {}
      }
    }
  }

  // For each repaint Bokeh works out which marks are in view, and asks the style sheets for
  // colours that the lab never sets there. Each costs more than the painting.
  skipNeedlessLookups() {
    for (const part of [this.view, ...this.view.renderer_views.values()].map((view) => view.glyph ?? view)) {
      if (part._mask_data) part._mask_data = null
      for (const visual of part.visuals) visual._get_css_value = () => ""
    }
  }

  repaint() {
    this.view.request_repaint()
  }

  // Bokeh misses a change of size that comes together with new data, and keeps its old canvas.
  fitSlot() {
    if (Math.abs(this.view.canvas_view.bbox.height - this.element.clientHeight) > 1) this.view.compute_layout()
  }

  // Resolves once new data has been taken in.
  get ready() {
    return this.view.ready
  }

  // The plot painted afresh, as an <svg> element.
  toSVG() {
    return this.view.export("svg").canvas
  }
}

// Numbers in the form that Bokeh needs for an image.
function ndarray(buffer, dtype, shape) {
  return Bokeh.require("core/util/ndarray").ndarray(buffer, { dtype, shape })
}
